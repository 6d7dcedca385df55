#include "kernels/cuda/flip_strip.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/flip/pooling.h"

namespace deltascope::kernels {

namespace {

using namespace flipping;

constexpr Memory device = Memory::Device;
constexpr int tallyThreads = 1024;

__device__ void addTo(std::uint64_t& total, std::uint64_t part)
{
    if (part != 0)
        atomicAdd(reinterpret_cast<unsigned long long*>(&total),
                  static_cast<unsigned long long>(part));
}

/// Each warp takes runs of pixels from all over the image. `tally` must start as zeros.
template <class Votes>
__global__ void __launch_bounds__(tallyThreads)
    countVotes(Size size, const __grid_constant__ Votes votes, Tally* tally)
{
    constexpr int atOnce = 4;
    constexpr int run = atOnce * cuda::warpLanes;
    constexpr int warps = tallyThreads / cuda::warpLanes;
    __shared__ unsigned bins[Tally::binCount];
    __shared__ std::uint64_t counts[warps];
    __shared__ std::uint64_t weights[warps];
    __shared__ float maxima[warps];
    for (unsigned bin = threadIdx.x; bin < Tally::binCount; bin += tallyThreads)
        bins[bin] = 0;
    __syncthreads();

    const unsigned lane = threadIdx.x % cuda::warpLanes;
    const unsigned warp = threadIdx.x / cuda::warpLanes;
    const auto runsAcross = static_cast<unsigned>(cuda::divideUp(size.width, run));
    std::uint64_t counted = 0;
    std::uint64_t weight = 0;
    float largest = 0;
    for (unsigned i = blockIdx.x * warps + warp; i < runsAcross * size.height;
         i += gridDim.x * warps) {
        Vote cast[atOnce];
#pragma unroll
        for (int k = 0; k < atOnce; ++k) {
            if (const Index x = i % runsAcross * run + k * cuda::warpLanes + lane; x < size.width)
                cast[k] = votes(x, i / runsAcross);
        }
#pragma unroll
        for (const Vote& vote : cast) {
            counted += vote.counted ? 1 : 0;
            weight += vote.weight;
            largest = fmaxf(largest, vote.value);
            if (vote.bin != Vote::noBin)
                atomicAdd(&bins[vote.bin], 1);
        }
    }
    counted = cuda::warpSum(counted);
    weight = cuda::warpSum(weight);
    largest = cuda::warpMax(largest);
    if (lane == 0) {
        counts[warp] = counted;
        weights[warp] = weight;
        maxima[warp] = largest;
    }
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < Tally::binCount; bin += tallyThreads)
        addTo(tally->bins[bin], bins[bin]);
    if (warp != 0)
        return;
    counted = cuda::warpSum(counts[lane]);
    weight = cuda::warpSum(weights[lane]);
    largest = cuda::warpMax(maxima[lane]);
    if (lane == 0) {
        addTo(tally->counted, counted);
        addTo(tally->weight, weight);
        atomicMax(reinterpret_cast<unsigned*>(&tally->largest), __float_as_uint(largest));
    }
}

template <class Votes>
Tally tallyOf(CudaContext& context, Size size, const Votes& votes)
{
    const DeviceView<Tally> found{reinterpret_cast<Tally*>(context.scratch(sizeof(Tally)).data()),
                                  1, 1, 1, sizeof(Tally)};
    fill(context, detail::bytesOf(found), std::byte{});
    cuda::launch(countVotes<Votes>, context.device().multiprocessors, tallyThreads,
                 context.stream(), size, votes, found.data);
    Tally tally;
    copy(context, found, HostView<Tally>{&tally, 1, 1, 1, sizeof(Tally)});
    return tally;
}

/// Tall strips convert fewer rows twice, but the last wave of blocks must not leave the device
/// idle, and short strips skip more of what is equal.
int stripRowsFor(Index height, Index blocksAcross, int multiprocessors)
{
    constexpr int tallest = 160;
    constexpr int startCost = 10; // In rows.
    constexpr Index mostBlocksDown = 65535;
    const auto cost = [&](int rows) {
        return cuda::divideUp(blocksAcross * cuda::divideUp(height, rows), 2 * multiprocessors) *
               (rows + startCost);
    };
    int best = cuda::stepRows;
    for (int rows = best; rows <= tallest; rows += cuda::stepRows)
        best = cost(rows) <= cost(best) ? rows : best;
    return std::max<int>(best,
                         cuda::divideUp(height, mostBlocksDown * cuda::stepRows) * cuda::stepRows);
}

template <class T>
void fillMap(CudaContext& context, const math::Colours<T, device>& colours, const Plan& plan,
             DeviceView<float> map)
{
    constexpr const char* action = "compute FLIP";
    const auto kernel =
        plan.filters.reach == usualReach ? cuda::fillStrips<T, true> : cuda::fillStrips<T, false>;
    cuda::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     sizeof(cuda::StripMemory)),
                action);
    const Index across =
        cuda::divideUp(map.width, cuda::stripWidth(plan.filters.reach)) * plan.exposures;
    const int rows = stripRowsFor(map.height, across, context.device().multiprocessors);
    fill(context, detail::bytesOf(map), std::byte{});
    const cudaLaunchConfig_t config{dim3(across, cuda::divideUp(map.height, rows)),
                                    cuda::stripThreads,
                                    sizeof(cuda::StripMemory),
                                    context.stream(),
                                    nullptr,
                                    0};
    cuda::check(cudaLaunchKernelEx(&config, kernel, colours, plan, map, rows), action);
}

} // namespace

template <>
std::optional<Exposures> flipExposures(CudaContext& context, const ColourPair<device>& pair,
                                       ToneMapper toneMapper)
{
    return math::withColours(pair, {}, [&](const auto& colours) {
        return findExposures(colours, toneMapper, [&](Size size, const auto& votes) {
            return tallyOf(context, size, votes);
        });
    });
}

template <>
FlipFigures flip(CudaContext& context, const ColourPair<device>& pair, DeviceView<float> map,
                 const std::optional<Exposures>& exposures, double pixelsPerDegree)
{
    const Plan plan = planFor(exposures, pixelsPerDegree);
    math::withColours(pair, map, [&](const auto& colours) {
        if (map.size() != colours.size())
            throw ShapeError("flip: it needs a map");
        if (!map.empty())
            fillMap(context, colours, plan, map);
    });
    return figuresOf(tallyOf(context, map.size(), ErrorVotes<device>{map, pair.mask}));
}

} // namespace deltascope::kernels
