#pragma once

#include "kernels/flip/filters.h"
#include "kernels/math/light.h"

#include <numbers>

// FLIP's map in one kernel. A block walks down a strip of the images at one exposure, eight rows at
// a step. First each thread filters one column of one image into shared memory. Then each filters
// across for four pixels of both images, and raises the map to their errors.

namespace deltascope::kernels::cuda {

using namespace flipping;
using Real = float;

#define DELTASCOPE_LANES __device__ __forceinline__

DELTASCOPE_LANES Real splat(float value)
{
    return value;
}
DELTASCOPE_LANES Real mulAdd(Real a, Real b, Real c)
{
    return __fmaf_rn(a, b, c);
}
DELTASCOPE_LANES Real lesser(Real a, Real b)
{
    return fminf(a, b);
}
DELTASCOPE_LANES Real greater(Real a, Real b)
{
    return fmaxf(a, b);
}
DELTASCOPE_LANES Real magnitude(Real a)
{
    return fabsf(a);
}
DELTASCOPE_LANES Real ifLess(Real a, Real b, Real yes, Real no)
{
    return a < b ? yes : no;
}
DELTASCOPE_LANES Real clipped(Real value)
{
    return __saturatef(value);
}

// One instruction each. CUDA's own functions take several more, for the sake of subnormal numbers.
DELTASCOPE_LANES Real quotient(Real a, Real b)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
    return a * b;
}
DELTASCOPE_LANES Real root(Real a)
{
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
}
DELTASCOPE_LANES Real power(Real base, Real exponent)
{
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(base));
    base *= exponent;
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(base));
    return base;
}
DELTASCOPE_LANES Real cubeRoot(Real a)
{
    return power(a, 1.0F / 3);
}

#include "kernels/flip/pixel-inl.h"

inline constexpr int stripColumns = 128; ///< With those that the filters reach on both sides.
inline constexpr int stripThreads = 2 * stripColumns;
inline constexpr int stepRows = 8;
inline constexpr int quad = 4;

/// The columns of the map that one strip fills.
constexpr int stripWidth(Reach reach)
{
    return (stripColumns - 2 * reach.wide) / quad * quad;
}

/// One image after the pass down the columns. With this padding, a warp whose quads span two rows
/// still reads every bank once.
using HalfFiltered = float[FilterCount][stepRows][stripColumns + stripWidth(usualReach) % 32];

struct StripMemory {
    alignas(16) HalfFiltered sides[2];
    float levels[256];
};

/// One column of one image at one exposure.
template <class T>
struct Column {
    const math::Colours<T, Memory::Device>& colours;
    const ToneCurve& curve;
    const float* levels;
    math::Side side;
    int x;
    float gain;

    DELTASCOPE_LANES int rowAt(int y) const
    {
        return min(max(y, 0), static_cast<int>(colours.size().height) - 1);
    }

    /// Rows from `y` on. All loads are issued before the first is used.
    template <int Count>
    DELTASCOPE_LANES void loadPlain(int y, Triple* rows) const
    {
        const T* top = (side == math::Side::Test ? colours.test.data : colours.reference.data) +
                       x * colours.test.channels;
        const Index step = (side == math::Side::Test ? colours.test.step : colours.reference.step) /
                           Index{sizeof(T)};
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            const T* pixel = top + rowAt(y + i) * step;
#pragma unroll
            for (int c = 0; c < 3; ++c) {
                const T sample = __ldg(pixel + colours.rgb[c]);
                if constexpr (sizeof(T) == 1)
                    rows[i][c] = levels[sample];
                else
                    rows[i][c] = sample;
            }
        }
    }

    __device__ __noinline__ static Triple lightAt(const math::Colours<T, Memory::Device>& colours,
                                                  math::Side side, int x, int y)
    {
        return colours.at(side, x, y);
    }

    DELTASCOPE_LANES bool isPlain() const
    {
        if constexpr (sizeof(T) == 1)
            return !colours.leavesOut && colours.referenceTransfer == Transfer::Srgb &&
                   colours.testTransfer == Transfer::Srgb;
        else
            return colours.isPlain();
    }

    /// The opponent colours of the rows from `y` on.
    template <int Count>
    DELTASCOPE_LANES void load(int y, Triple* rows) const
    {
        if (isPlain()) {
            loadPlain<Count>(y, rows);
        } else {
#pragma unroll
            for (int i = 0; i < Count; ++i)
                rows[i] = lightAt(colours, side, x, rowAt(y + i));
        }
#pragma unroll
        for (int i = 0; i < Count; ++i)
            rows[i] = opponentOf(rows[i], curve, gain);
    }
};

/// Filters down for one row. `rowAt(k)` is the opponent colour k rows below it.
template <class RowAt>
DELTASCOPE_LANES void filterDown(const Filters& filters, Reach reach, const RowAt& rowAt,
                                 HalfFiltered& out, int row)
{
    constexpr int channelOf[FilterCount]{0, 1, 2, 2, 0, 0, 0};
    const int reachOf[FilterCount]{reach.sharp,   reach.sharp,   reach.wide,   reach.wide,
                                   reach.feature, reach.feature, reach.feature};
    const Triple centre = rowAt(0);
    float sums[FilterCount];
#pragma unroll
    for (int f = 0; f < FilterCount; ++f)
        sums[f] = centre[channelOf[f]] * filters.taps[f][0];
#pragma unroll
    for (int k = 1; k <= reach.wide; ++k) {
        const Triple below = rowAt(k);
        const Triple above = rowAt(-k);
#pragma unroll
        for (int f = 0; f < FilterCount; ++f) {
            const int c = channelOf[f];
            if (k <= reachOf[f])
                sums[f] = mulAdd(f == Slope ? below[c] - above[c] : below[c] + above[c],
                                 filters.taps[f][k], sums[f]);
        }
    }
#pragma unroll
    for (int f = 0; f < FilterCount; ++f)
        out[f][row][threadIdx.x % stripColumns] = sums[f];
}

using Quad = std::array<float, quad>;

/// Adds a filter's result for four neighbours. `from` is where the widest filter starts.
template <bool Usual, Filter Which>
DELTASCOPE_LANES Quad filterAcross(const Filters& filters, int reach, const float* from,
                                   Quad sums = {})
{
    constexpr int span = quad + 2 * usualReach.wide;
    alignas(16) float held[span];
    const float* centre = from + filters.reach.wide;
    if constexpr (Usual) {
#pragma unroll
        for (int i = 0; i < span; i += quad)
            reinterpret_cast<float4&>(held[i]) = reinterpret_cast<const float4&>(from[i]);
        centre = held + usualReach.wide;
    }
#pragma unroll
    for (int k = -reach; k <= reach; ++k) {
        const float tap = filters.taps[Which][k < 0 ? -k : k];
#pragma unroll
        for (int i = 0; i < quad; ++i)
            sums[i] = mulAdd(centre[i + k], Which == Slope && k < 0 ? -tap : tap, sums[i]);
    }
    return sums;
}

template <bool Usual>
DELTASCOPE_LANES std::array<Seen, quad> seeQuad(const Filters& filters, const HalfFiltered& in,
                                                int row, int x)
{
    const Reach reach = Usual ? Reach{usualReach} : filters.reach;
    const Quad luminance =
        filterAcross<Usual, Luminance>(filters, reach.sharp, &in[Luminance][row][x]);
    const Quad redGreen =
        filterAcross<Usual, RedGreen>(filters, reach.sharp, &in[RedGreen][row][x]);
    const Quad blueYellow = filterAcross<Usual, BlueYellow>(
        filters, reach.wide, &in[BlueYellow][row][x],
        filterAcross<Usual, BlueYellowCore>(filters, reach.wide, &in[BlueYellowCore][row][x]));
    const Quad edgeAcross = filterAcross<Usual, Slope>(filters, reach.feature, &in[Smooth][row][x]);
    const Quad pointAcross =
        filterAcross<Usual, Curvature>(filters, reach.feature, &in[Smooth][row][x]);
    const Quad edgeDown = filterAcross<Usual, Smooth>(filters, reach.feature, &in[Slope][row][x]);
    const Quad pointDown =
        filterAcross<Usual, Smooth>(filters, reach.feature, &in[Curvature][row][x]);
    std::array<Seen, quad> seen;
#pragma unroll
    for (int i = 0; i < quad; ++i)
        seen[i] = seenOf({{luminance[i], redGreen[i], blueYellow[i]},
                          edgeAcross[i],
                          edgeDown[i],
                          pointAcross[i],
                          pointDown[i]});
    return seen;
}

/// For the step whose first pixel is at `left` and `top`.
template <bool Usual>
DELTASCOPE_LANES void raiseMap(const Plan& plan, const StripMemory& memory, DeviceView<float> map,
                               int left, int top)
{
    const int quads = stripWidth(Usual ? Reach{usualReach} : plan.filters.reach) / quad;
    const int row = threadIdx.x / quads;
    const int x = threadIdx.x % quads * quad;
    if (row >= stepRows || top + row >= map.height || left + x >= map.width)
        return;
    // One copy of the code serves both images, so that more of it stays in the instruction cache.
    std::array<Seen, quad> before{};
    std::array<Seen, quad> after{};
#pragma unroll 1
    for (const HalfFiltered& side : memory.sides) {
        before = after;
        after = seeQuad<Usual>(plan.filters, side, row, x);
    }
    float* errors = map.row(top + row) + left + x;
#pragma unroll
    for (int i = 0; i < quad; ++i) {
        // The bits of floats that are not negative are ordered as the floats are.
        if (left + x + i < map.width)
            atomicMax(reinterpret_cast<unsigned*>(errors + i),
                      __float_as_uint(errorOf(before[i], after[i])));
    }
}

/// Whether the block's columns are the same in both images, from row `top` up to `bottom`.
template <class T>
DELTASCOPE_LANES bool isStripSame(const Column<T>& column, int top, int bottom)
{
    for (int y = top; y < bottom; y += stepRows) {
        bool same = true;
#pragma unroll
        for (int i = 0; i < stepRows; i += 2)
            same &= column.colours.isSame(column.x,
                                          column.rowAt(y + i + static_cast<int>(column.side)));
        if (!__syncthreads_and(same))
            return false;
    }
    return true;
}

/// The grid is strips across by strips down, with a block for each exposure side by side, since
/// they read the same pixels. `map` must start as zeros. With the `Usual` reach, each thread keeps
/// its column's last rows in registers, and so converts every pixel only once.
template <class T, bool Usual>
__global__ void __launch_bounds__(stripThreads, 2)
    fillStrips(const __grid_constant__ math::Colours<T, Memory::Device> colours,
               const __grid_constant__ Plan plan, DeviceView<float> map, int stripRows)
{
    extern __shared__ StripMemory shared[];
    StripMemory& memory = shared[0];
    const Reach reach = Usual ? Reach{usualReach} : plan.filters.reach;
    const int left = blockIdx.x / plan.exposures * stripWidth(reach);
    const int top = blockIdx.y * stripRows;
    const int bottom = min(top + stripRows, static_cast<int>(map.height));
    const int side = threadIdx.x / stripColumns;
    const int x = left - reach.wide + static_cast<int>(threadIdx.x % stripColumns);
    const Column<T> column{
        colours,
        plan.curve,
        memory.levels,
        static_cast<math::Side>(side),
        min(max(x, 0), static_cast<int>(map.width) - 1),
        exp2f(plan.firstStop + static_cast<float>(blockIdx.x % plan.exposures) * plan.stopStep)};
    if constexpr (sizeof(T) == 1)
        memory.levels[threadIdx.x] = math::decodeSrgb(static_cast<float>(threadIdx.x) / 255);
    if (isStripSame(column, top - reach.wide, bottom + reach.wide))
        return;

    constexpr int kept = 2 * usualReach.wide;
    Triple window[kept + stepRows];
    if constexpr (Usual)
        column.template load<kept>(top - reach.wide, window);
    for (int y = top; y < bottom; y += stepRows) {
        if constexpr (Usual)
            column.template load<stepRows>(y + reach.wide, window + kept);
        __syncthreads();
        if constexpr (Usual) {
#pragma unroll
            for (int row = 0; row < stepRows; ++row)
                filterDown(
                    plan.filters, reach, [&](int k) { return window[row + kept / 2 + k]; },
                    memory.sides[side], row);
#pragma unroll
            for (int i = 0; i < kept; ++i)
                window[i] = window[i + stepRows];
        } else {
#pragma unroll 1
            for (int row = 0; row < stepRows; ++row) {
                const auto rowAt = [&](int k) {
                    column.template load<1>(y + row + k, window);
                    return window[0];
                };
                filterDown(plan.filters, reach, rowAt, memory.sides[side], row);
            }
        }
        __syncthreads();
        raiseMap<Usual>(plan, memory, map, left, y);
    }
}

#undef DELTASCOPE_LANES

} // namespace deltascope::kernels::cuda
