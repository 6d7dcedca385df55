#include "kernels/math/ssim.h"

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/warp.cuh"

namespace deltascope::kernels {

namespace {

constexpr Memory device = Memory::Device;
using Tile = SsimMemo<device>::Tile;
template <class T>
using Strips = math::SsimStrips<T, device>;
constexpr int blockThreads = Strips<float>::tileStrips;

/// All threads of the block get it.
template <class T>
__device__ std::uint64_t maskHashOf(const Strips<T>& strips, Rect windows)
{
    __shared__ std::uint64_t ofWarps[blockThreads / cuda::warpLanes];
    std::uint64_t hash = 0;
    for (Index x = windows.x + threadIdx.x;
         !strips.mask.empty() && x < windows.x + windows.width + ssimWindow - 1;
         x += blockThreads) {
#pragma unroll 10
        for (Index y = windows.y; y < windows.y + windows.height + ssimWindow - 1; ++y) {
            if (*strips.mask.pixel(x, y) == 0)
                hash += strips.hashOfMasked(x, y);
        }
    }
    hash = cuda::warpSum(hash);
    if (threadIdx.x % cuda::warpLanes == 0)
        ofWarps[threadIdx.x / cuda::warpLanes] = hash;
    __syncthreads();
    hash = 0;
    for (const std::uint64_t part : ofWarps)
        hash += part;
    return hash;
}

/// One block a tile, and one thread a strip.
template <class T>
__global__ void sumEachTile(Strips<T> strips, Tile* tiles, bool known)
{
    __shared__ double deficits[blockThreads];
    __shared__ double weights[blockThreads];
    const Rect windows = strips.windowsOf(blockIdx.x);
    const std::uint64_t hash = maskHashOf(strips, windows);
    if (known && tiles[blockIdx.x].maskHash == hash)
        return;
    if (threadIdx.x < windows.width) {
        const math::SsimSums sums =
            strips.forMaskHash(hash).sumStrip(windows.x + threadIdx.x, windows.y, windows.height);
        deficits[threadIdx.x] = sums.deficit;
        weights[threadIdx.x] = sums.weight;
    }
    __syncthreads();
    if (threadIdx.x > 0)
        return;
    Tile tile{0, 0, hash};
    for (int strip = 0; strip < windows.width; ++strip) {
        tile.deficit += deficits[strip];
        tile.weight += weights[strip];
    }
    tiles[blockIdx.x] = tile;
}

} // namespace

template <>
std::optional<double> ssim(CudaContext& context, const AnyView<device>& reference,
                           const AnyView<device>& test, int channel, double range,
                           MaskView<device> mask, DeviceView<float> map,
                           const std::optional<AnyView<device>>& fallback, SsimMemo<device>* memo)
{
    const auto sumTiles = [&]<class T>(const Strips<T>& strips, Tile* tiles, bool known) {
        cuda::launch(sumEachTile<T>, strips.tiles().area(), blockThreads, context.stream(), strips,
                     tiles, known);
    };
    return math::meanSsim(context, reference, test, channel, range, mask, map, fallback, memo,
                          sumTiles);
}

} // namespace deltascope::kernels
