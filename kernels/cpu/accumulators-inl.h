// The inner loops of the comparison pass, for segments with differences. Compiled once for each
// SIMD target.
//
// An accumulator works on groups of vectors. A group has one or three planes of equal size, and the
// lanes of a plane hold its channels in turn. measure() reads a segment once: it raises the largest
// error of each lane and the largest references, keeps the sums of all channels, and returns how
// many pixels differ in a channel of interest. `source` is where the segment lies in the images.
// finish() leaves the sums in the tile.
#if defined(DELTASCOPE_CPU_ACCUMULATORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DELTASCOPE_CPU_ACCUMULATORS_INL_H
#undef DELTASCOPE_CPU_ACCUMULATORS_INL_H
#else
#define DELTASCOPE_CPU_ACCUMULATORS_INL_H
#endif

#include "deltascope/kernels/compare.h"
#include "kernels/cpu/segment-inl.h"

#include <bit>
#include <functional>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {

/// Exact sums of errors of one or two bytes, and of their squares, as far as a tile has them. Every
/// fourth lane goes into the same sum, so one, two or four interleaved channels are never mixed.
template <class E>
struct ExactSums {
    using Words = Vector<std::int16_t>;
    using Sum = Vector<std::int32_t>;

    Words lows; ///< `lows` and `highs` would overflow after more than one segment.
    Words highs;
    Sum errors;
    Sum lowSquares;
    Sum highSquares;
    Sum products;

    static HWY_INLINE ExactSums zero()
    {
        const Words word = hn::Zero(Tag<std::int16_t>{});
        const Sum sum = hn::Zero(Tag<std::int32_t>{});
        return {word, word, sum, sum, sum, sum};
    }

    /// Works on bytes, whose products fit the instruction that multiplies words and adds pairs.
    HWY_INLINE void add(Vector<E> more)
    {
        const Words low = spread(more, 0);
        const Words high = spread(more, sizeof(E) == 1 ? 8 : 1);
        if constexpr (sizeof(E) == 1) {
            lows = hn::Add(lows, hn::Add(low, high));
            lowSquares = hn::Add(lowSquares, hn::Add(dot(low, low), dot(high, high)));
        } else {
            lows = hn::Add(lows, low);
            highs = hn::Add(highs, high);
            lowSquares = hn::Add(lowSquares, dot(low, low));
            highSquares = hn::Add(highSquares, dot(high, high));
            products = hn::Add(products, dot(high, low));
        }
    }

    HWY_INLINE void addSegment(const ExactSums& segment)
    {
        const Tag<std::int16_t> d;
        errors = hn::Add(errors, dot(segment.lows, hn::Set(d, 1)));
        lowSquares = hn::Add(lowSquares, segment.lowSquares);
        if constexpr (sizeof(E) == 2) {
            errors = hn::Add(errors, dot(segment.highs, hn::Set(d, 256)));
            highSquares = hn::Add(highSquares, segment.highSquares);
            products = hn::Add(products, segment.products);
        }
    }

    /// The lanes hold the channels of `figures` in turn.
    template <std::size_t Channels>
    HWY_INLINE void addTo(std::span<ChannelFigures, Channels> figures) const
    {
        const auto plain = toArray<std::int32_t>(errors);
        const auto low = toArray<std::int32_t>(lowSquares);
        const auto high = toArray<std::int32_t>(highSquares);
        const auto mixed = toArray<std::int32_t>(products);
        std::array<double, plain.size()> squares;
        for (std::size_t i = 0; i < squares.size(); ++i)
            squares[i] = low[i] + 65536.0 * high[i] + 512.0 * mixed[i];
        const auto sumErrors = folded<Channels>(plain, std::plus());
        const auto sumSquares = folded<Channels>(squares, std::plus());
        for (std::size_t c = 0; c < Channels; ++c) {
            figures[c].sumErrors += sumErrors[c];
            figures[c].sumSquaredErrors += sumSquares[c];
        }
    }

private:
    /// Widens half of the bytes to words. Neighbouring words, which dot() adds up, come from lanes
    /// four places apart, and so from the same channel.
    static HWY_INLINE Words spread(Vector<E> values, std::uint8_t first)
    {
        const Tag<std::uint8_t> d;
        constexpr std::uint8_t s = sizeof(E);
        constexpr std::uint8_t none = 0x80;
        alignas(16) static constexpr std::array<std::uint8_t, 16> from{
            0,     none, 4 * s, none, s,     none, 5 * s, none,
            2 * s, none, 6 * s, none, 3 * s, none, 7 * s, none};
        const auto places = hn::Add(hn::LoadDup128(d, from.data()), hn::Set(d, first));
        return hn::BitCast(Tag<std::int16_t>{},
                           hn::TableLookupBytesOr0(hn::BitCast(d, values), places));
    }

    /// The sum of the products of each pair.
    static HWY_INLINE Sum dot(Words a, Words b)
    {
        const Tag<std::int32_t> d;
        Sum rest = hn::Zero(d);
        const Sum part = hn::ReorderWidenMulAccumulate(d, a, b, hn::Zero(d), rest);
        return hn::RearrangeToOddPlusEven(part, rest);
    }
};

/// Asks for the memory that lies ahead of `Samples` samples.
template <Index Samples, class T>
HWY_INLINE void prefetchGroup(const Segment<T>& source, Index first)
{
    constexpr Index line = 64 / sizeof(T);
#pragma GCC unroll 4
    for (Index i = 0; i < Samples; i += line) {
        prefetchAhead(source.reference + first + i);
        prefetchAhead(source.test + first + i);
    }
}

/// For integers. A group is one vector of whole pixels. With three channels it is three vectors,
/// which exchange lanes so that each holds one channel.
template <class T, int Channels>
class IntegerAccumulator {
public:
    using E = math::Error<T>;
    static constexpr int vectors = Channels == 3 ? 3 : 1;
    using Group = std::array<Vector<E>, vectors>;

    static constexpr int planes = vectors;

    HWY_INLINE Index measure(const Segment<T>& segment, const Segment<T>& source,
                             ChannelSet interest, Group& largest, LaneMaxima<E>& references,
                             Figures& /*tile*/)
    {
        std::array<ExactSums<E>, vectors> sums;
        Group magnitudes;
#pragma GCC unroll 3
        for (int k = 0; k < vectors; ++k) {
            sums[k] = ExactSums<E>::zero();
            magnitudes[k] = hn::Zero(Tag<E>{});
        }
        const auto wanted = wantedBits(interest);
        Index differing = 0;
        for (Index i = 0; i < segmentPixels * Channels; i += unrolled * vectors * lanes<E>) {
            prefetchGroup<unrolled * vectors * lanes<E>>(source, i);
#pragma GCC unroll 4
            for (Index group = 0; group < unrolled; ++group) {
                const Group errors = load(segment, i + group * vectors * lanes<E>, magnitudes);
#pragma GCC unroll 3
                for (int k = 0; k < vectors; ++k) {
                    largest[k] = hn::Max(largest[k], errors[k]);
                    sums[k].add(errors[k]);
                }
                differing += countDiffering(errors, wanted);
            }
        }
#pragma GCC unroll 3
        for (int k = 0; k < vectors; ++k) {
            m_sums[k].addSegment(sums[k]);
            references.raise(k, magnitudes[k]);
        }
        return differing;
    }

    void finish(Figures& tile) const
    {
        for (int k = 0; k < vectors; ++k)
            m_sums[k].addTo(
                std::span(tile.channels).subspan(k).template first<Channels / planes>());
    }

private:
    static constexpr Index unrolled = Channels == 3 ? 1 : 2;
    /// Holds a pixel, or with three channels a bit for each lane.
    using Bits = hwy::UnsignedFromSize<Channels == 3 ? lanes<E> / 8 : Channels * sizeof(E)>;

    static HWY_INLINE Group load(const Segment<T>& segment, Index first, Group& magnitudes)
    {
        Group errors;
#pragma GCC unroll 3
        for (int k = 0; k < vectors; ++k) {
            const Index at = first + k * lanes<E>;
            errors[k] = loadErrors(segment.reference + at, segment.test + at);
            magnitudes[k] = hn::Max(
                magnitudes[k], finiteMagnitudes<T>(hn::LoadU(Tag<T>{}, segment.reference + at)));
        }
        if constexpr (Channels == 3)
            return {plane(errors, 0), plane(errors, 1), plane(errors, 2)};
        else
            return errors;
    }

    /// Of the three vectors, exactly one has this channel in any given lane.
    static HWY_INLINE Vector<E> plane(const Group& group, int channel)
    {
        static constexpr auto thirds = [] {
            std::array<E, lanes<E> + 2> marks{};
            for (std::size_t i = 0; i < marks.size(); i += 3)
                marks[i] = std::numeric_limits<E>::max();
            return marks;
        }();
        const auto inFirst = hn::LoadU(Tag<E>{}, &thirds[(3 - channel) % 3]);
        const auto inSecond = hn::LoadU(Tag<E>{}, &thirds[(lanes<E> + 3 - channel) % 3]);
        return hn::IfVecThenElse(inFirst, group[0],
                                 hn::IfVecThenElse(inSecond, group[1], group[2]));
    }

    /// All ones where a channel is of interest: in a pixel, or in each of the three vectors' bits.
    static HWY_INLINE std::array<Bits, vectors> wantedBits(ChannelSet interest)
    {
        std::array<E, sizeof(Bits) * vectors / sizeof(E)> pixel;
        std::array<Bits, vectors> ofPlanes;
        for (int c = 0; c < Channels; ++c) {
            if constexpr (Channels == 3)
                ofPlanes[c] = interest[c] ? std::numeric_limits<Bits>::max() : 0;
            else
                pixel[c] = interest[c] ? std::numeric_limits<E>::max() : 0;
        }
        if constexpr (Channels == 3)
            return ofPlanes;
        else
            return {std::bit_cast<Bits>(pixel)};
    }

    static HWY_INLINE Index countDiffering(const Group& errors,
                                           const std::array<Bits, vectors>& wanted)
    {
        if constexpr (Channels == 3) {
            // A pixel's next channel is in the next lane.
            Bits differing = 0;
#pragma GCC unroll 3
            for (int k = 0; k < 3; ++k) {
                const auto equal = bitsOf<E>(hn::Eq(errors[k], hn::Zero(Tag<E>{})));
                differing |= std::rotr(static_cast<Bits>(~equal & wanted[k]), k);
            }
            return static_cast<Index>(hwy::PopCount(differing));
        } else {
            const Tag<Bits> d;
            const auto pixels = hn::And(hn::BitCast(d, errors[0]), hn::Set(d, wanted[0]));
            return static_cast<Index>(hn::CountTrue(d, hn::Not(hn::Eq(pixels, hn::Zero(d)))));
        }
    }

    std::array<ExactSums<E>, vectors> m_sums;
};

/// For floats, whose errors are doubles. A group has as many pixels as a vector has lanes.
template <class T, int Channels>
class FloatAccumulator {
public:
    using E = double;
    static constexpr int vectors = Channels;
    using Group = std::array<Vector<E>, vectors>;

    static constexpr int planes = 1;

    HWY_INLINE Index measure(const Segment<T>& segment, const Segment<T>& source,
                             ChannelSet interest, Group& largest, LaneMaxima<T>& references,
                             Figures& tile)
    {
        references.raise(Channels, segmentPixels * Channels, [&](Index i) HWY_ATTR {
            return finiteMagnitudes<T>(hn::LoadU(Tag<T>{}, segment.reference + i));
        });
        Pass pass = passOver<false>(segment, source, interest, largest);
        if (HWY_UNLIKELY(metNaN(pass)))
            pass = passOver<true>(segment, source, interest, largest);
        largest = pass.largest;
        using Lanes = std::array<double, vectors * lanes<E>>;
        const auto errors = folded<Channels>(std::bit_cast<Lanes>(pass.errors), std::plus());
        const auto squares = folded<Channels>(std::bit_cast<Lanes>(pass.squares), std::plus());
#pragma GCC unroll 4
        for (int channel = 0; channel < Channels; ++channel) {
            tile.channels[channel].sumErrors += errors[channel];
            tile.channels[channel].sumSquaredErrors += squares[channel];
        }
        return pass.differing;
    }

    void finish(Figures& /*tile*/) const {}

private:
    struct Pass {
        Group largest;
        Group errors;
        Group squares;
        Index differing;
    };

    /// Without `Careful`, NaN is not handled: it ends up in the sums, and the pass must be
    /// repeated.
    template <bool Careful>
    static HWY_INLINE Pass passOver(const Segment<T>& segment, const Segment<T>& source,
                                    ChannelSet interest, const Group& largest)
    {
        constexpr Index samples = vectors * lanes<E>;
        constexpr std::uint64_t firsts = ((1ULL << samples) - 1) / ((1U << Channels) - 1);
        const std::uint64_t wanted = firsts * (interest.to_ulong() & ((1U << Channels) - 1));
        Pass pass{largest, Group(), Group(), 0};
        for (Index i = 0; i < segmentPixels * Channels; i += samples) {
            prefetchGroup<samples>(source, i);
            std::uint64_t equal = 0;
#pragma GCC unroll 4
            for (int k = 0; k < vectors; ++k) {
                const T* reference = segment.reference + i + k * lanes<E>;
                const T* test = segment.test + i + k * lanes<E>;
                const auto errors =
                    Careful ? loadErrors(reference, test)
                            : hn::Abs(hn::Sub(loadAsDoubles(reference), loadAsDoubles(test)));
                pass.largest[k] = hn::Max(pass.largest[k], errors);
                pass.errors[k] = hn::Add(pass.errors[k], errors);
                pass.squares[k] = hn::Add(pass.squares[k], hn::Mul(errors, errors));
                equal |= bitsOf<E>(hn::Eq(errors, hn::Zero(Tag<E>{}))) << (k * lanes<E>);
            }
            std::uint64_t differing = ~equal & wanted;
            if constexpr (Channels > 1)
                differing |= differing >> 1;
            if constexpr (Channels > 2)
                differing |= differing >> (Channels - 2);
            pass.differing += static_cast<Index>(hwy::PopCount(differing & firsts));
        }
        return pass;
    }

    static HWY_INLINE bool metNaN(const Pass& pass)
    {
        auto sum = pass.errors[0];
#pragma GCC unroll 3
        for (int k = 1; k < vectors; ++k)
            sum = hn::Add(sum, pass.errors[k]);
        return !hn::AllFalse(Tag<E>{}, hn::IsNaN(sum));
    }
};

template <class T, int Channels>
using Accumulator = std::conditional_t<std::is_integral_v<T>, IntegerAccumulator<T, Channels>,
                                       FloatAccumulator<T, Channels>>;

} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
