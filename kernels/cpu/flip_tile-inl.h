// FLIP's filters and arithmetic over one tile. Compiled once for each SIMD target.
#if defined(DELTASCOPE_CPU_FLIP_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DELTASCOPE_CPU_FLIP_TILE_INL_H
#undef DELTASCOPE_CPU_FLIP_TILE_INL_H
#else
#define DELTASCOPE_CPU_FLIP_TILE_INL_H
#endif

#include "kernels/cpu/flip_tile.h"
#include "kernels/cpu/lanes-inl.h"

#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {

using namespace flipping;
using Real = Vector<float>;

HWY_INLINE Real splat(float value)
{
    return hn::Set(Tag<float>{}, value);
}
HWY_INLINE Real mulAdd(Real a, Real b, Real c)
{
    return hn::MulAdd(a, b, c);
}
HWY_INLINE Real lesser(Real a, Real b)
{
    return hn::Min(a, b);
}
HWY_INLINE Real greater(Real a, Real b)
{
    return hn::Max(a, b);
}
HWY_INLINE Real magnitude(Real a)
{
    return hn::Abs(a);
}
HWY_INLINE Real quotient(Real a, Real b)
{
    return hn::Div(a, b);
}
HWY_INLINE Real root(Real a)
{
    return hn::Sqrt(a);
}
HWY_INLINE Real ifLess(Real a, Real b, Real yes, Real no)
{
    return hn::IfThenElse(hn::Lt(a, b), yes, no);
}

HWY_INLINE Real clipped(Real a)
{
    return ifLess(splat(0), a, lesser(a, splat(1)), splat(0));
}

/// Right from 0.001 to 1.
HWY_INLINE Real cubeRoot(Real value)
{
    // A float's bits are nearly its logarithm, which gives a guess at the inverse cube root.
    // Newton's steps toward that need no division.
    constexpr float bitsOfGuessAtZero = 0x54A2'1D00;
    const Tag<std::int32_t> whole;
    value = greater(value, splat(0.001F));
    const Real bits = hn::ConvertTo(Tag<float>{}, hn::BitCast(whole, value));
    Real inverse =
        hn::BitCast(Tag<float>{},
                    hn::ConvertTo(whole, mulAdd(bits, splat(-1.0F / 3), splat(bitsOfGuessAtZero))));
    const Real third = value * splat(-1.0F / 3);
#pragma GCC unroll 3
    for (int step = 0; step < 3; ++step)
        inverse =
            mulAdd(mulAdd(third * inverse, inverse * inverse, splat(1.0F / 3)), inverse, inverse);
    return value * inverse * inverse;
}

/// For a base that is not negative, and an exponent of at most 1 in magnitude. Right to 1e-5.
HWY_INLINE Real power(Real base, Real exponent)
{
    constexpr int fractionBits = 23;
    constexpr std::int32_t bitsOfRootHalf = 0x3F35'04F3;
    constexpr float ln2 = std::numbers::ln2_v<float>;
    const Tag<float> real;
    const Tag<std::int32_t> whole;
    // base = 2^octave * near, with near close to 1, where the series of the logarithm is short.
    const auto bits = hn::BitCast(whole, greater(base, splat(1e-20F)));
    const auto octave = hn::ShiftRight<fractionBits>(bits - hn::Set(whole, bitsOfRootHalf));
    const Real near = hn::BitCast(real, bits - hn::ShiftLeft<fractionBits>(octave));
    const Real s = quotient(near - splat(1), near + splat(1));
    const Real series =
        mulAdd(mulAdd(s * s, splat(0.4F / ln2), splat(2 / (3 * ln2))), s * s, splat(2 / ln2));
    const Real stops = exponent * mulAdd(series, s, hn::ConvertTo(real, octave));

    const auto wholeStops = hn::NearestInt(stops);
    const Real rest = (stops - hn::ConvertTo(real, wholeStops)) * splat(ln2);
    Real sum = mulAdd(rest, splat(1.0F / 120), splat(1.0F / 24));
    sum = mulAdd(mulAdd(sum, rest, splat(1.0F / 6)), rest, splat(0.5F));
    sum = mulAdd(mulAdd(sum, rest, splat(1)), rest, splat(1));
    return hn::BitCast(real, hn::BitCast(whole, sum) + hn::ShiftLeft<fractionBits>(wholeStops));
}

#define DELTASCOPE_LANES HWY_INLINE
#include "kernels/flip/pixel-inl.h"
#undef DELTASCOPE_LANES

HWY_INLINE Real load(const float* from)
{
    return hn::LoadU(Tag<float>{}, from);
}
HWY_INLINE void store(Real value, float* to)
{
    hn::StoreU(value, Tag<float>{}, to);
}

/// Applies `Which` filters to the samples around `centre` that lie `stride` apart.
template <Filter... Which>
HWY_INLINE std::array<Real, sizeof...(Which)> filtered(const Filters& filters, int reach,
                                                       const float* centre, Index stride)
{
    std::array<Real, sizeof...(Which)> sums{(load(centre) * splat(filters.taps[Which][0]))...};
#pragma GCC unroll 10
    for (int k = 1; k <= reach; ++k) {
        const Real after = load(centre + k * stride);
        const Real before = load(centre - k * stride);
        std::size_t i = 0;
        ((sums[i] = mulAdd(Which == Slope ? after - before : after + before,
                           splat(filters.taps[Which][k]), sums[i]),
          ++i),
         ...);
    }
    return sums;
}

/// Fills the tile's halfFiltered() rows for its row `y`.
template <bool Usual>
HWY_NOINLINE void filterDown(const Filters& filters, FlipTile& tile, math::Side side, Index y,
                             Index width)
{
    const Reach reach = Usual ? usualReach : filters.reach;
    const Index step = tile.step();
    const std::array in{tile.opponent(side, 0, y), tile.opponent(side, 1, y),
                        tile.opponent(side, 2, y)};
    float* const out = tile.halfFiltered();
    for (Index x = 0; x < width; x += lanes<float>) {
        const auto luminance = filtered<Luminance>(filters, reach.sharp, in[0] + x, step);
        const auto features =
            filtered<Smooth, Slope, Curvature>(filters, reach.feature, in[0] + x, step);
        store(luminance[0], out + Luminance * step + x);
        store(features[0], out + Smooth * step + x);
        store(features[1], out + Slope * step + x);
        store(features[2], out + Curvature * step + x);
        store(filtered<RedGreen>(filters, reach.sharp, in[1] + x, step)[0],
              out + RedGreen * step + x);
        const auto blues =
            filtered<BlueYellow, BlueYellowCore>(filters, reach.wide, in[2] + x, step);
        store(blues[0], out + BlueYellow * step + x);
        store(blues[1], out + BlueYellowCore * step + x);
    }
}

template <bool Usual>
HWY_NOINLINE void filterAcross(const Filters& filters, FlipTile& tile, std::span<Filtered> row)
{
    const Reach reach = Usual ? usualReach : filters.reach;
    const Index step = tile.step();
    const float* in = tile.halfFiltered() + reach.wide;
    for (Filtered& pixel : row) {
        const auto across =
            filtered<Slope, Curvature>(filters, reach.feature, in + Smooth * step, 1);
        pixel = {
            {filtered<Luminance>(filters, reach.sharp, in + Luminance * step, 1)[0],
             filtered<RedGreen>(filters, reach.sharp, in + RedGreen * step, 1)[0],
             filtered<BlueYellow>(filters, reach.wide, in + BlueYellow * step, 1)[0] +
                 filtered<BlueYellowCore>(filters, reach.wide, in + BlueYellowCore * step, 1)[0]},
            across[0],
            filtered<Smooth>(filters, reach.feature, in + Slope * step, 1)[0],
            across[1],
            filtered<Smooth>(filters, reach.feature, in + Curvature * step, 1)[0]};
        in += lanes<float>;
    }
}

inline void expose(const ToneCurve curve, float gain, FlipTile& tile, math::Side side, Index rows)
{
    const std::array in{tile.light(side, 0, 0), tile.light(side, 1, 0), tile.light(side, 2, 0)};
    const std::array out{tile.opponent(side, 0, 0), tile.opponent(side, 1, 0),
                         tile.opponent(side, 2, 0)};
    for (Index i = 0, end = rows * tile.step(); i < end; i += lanes<float>) {
        const Triple colour =
            opponentOf({load(in[0] + i), load(in[1] + i), load(in[2] + i)}, curve, gain);
        store(colour[0], out[0] + i);
        store(colour[1], out[1] + i);
        store(colour[2], out[2] + i);
    }
}

/// Each step is a loop of its own, whose short body lets the processor overlap several vectors.
template <bool Usual>
void raiseRow(const Filters& filters, FlipTile& tile, Index y, std::span<float> errors)
{
    constexpr Index mostVectors = FlipTile::largest.width / lanes<float>;
    const Index reach = filters.reach.wide;
    const Index vectors = (std::ssize(errors) + lanes<float> - 1) / lanes<float>;
    std::array<Filtered, mostVectors> pixels;
    std::array<std::array<Seen, mostVectors>, 2> seen;
    for (const math::Side side : {math::Side::Reference, math::Side::Test}) {
        filterDown<Usual>(filters, tile, side, y + reach, std::ssize(errors) + 2 * reach);
        filterAcross<Usual>(filters, tile, std::span(pixels).first(vectors));
        for (Index i = 0; i < vectors; ++i)
            seen[static_cast<int>(side)][i] = seenOf(pixels[i]);
    }
    std::array<float, FlipTile::largest.width> row{};
    std::ranges::copy(errors, row.begin());
    for (Index i = 0; i < vectors; ++i) {
        float* place = row.data() + i * lanes<float>;
        store(greater(load(place), errorOf(seen[0][i], seen[1][i])), place);
    }
    std::copy_n(row.begin(), errors.size(), errors.begin());
}

/// Raises `map` to the errors at every exposure of the light that the tile holds.
inline void fillTile(const Plan& plan, FlipTile& tile, HostView<float> map)
{
    const auto raise = plan.filters.reach == usualReach ? raiseRow<true> : raiseRow<false>;
    for (int exposure = 0; exposure < plan.exposures; ++exposure) {
        const float gain = std::exp2(plan.firstStop + static_cast<float>(exposure) * plan.stopStep);
        for (const math::Side side : {math::Side::Reference, math::Side::Test})
            expose(plan.curve, gain, tile, side, map.height + Index{2} * plan.filters.reach.wide);
        for (Index y = 0; y < map.height; ++y)
            raise(plan.filters, tile, y, std::span(map.row(y), map.width));
    }
}

} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
