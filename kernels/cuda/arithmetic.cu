#include "kernels/cuda/enqueue.h"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/unit.cuh"
#include "kernels/math/quotient.h"
#include "kernels/sample_lists.h"

#include <algorithm>

namespace deltascope::kernels::cuda {
namespace {

constexpr unsigned mapThreads = 256;

template <math::Extreme E, class T>
struct Every {
    __device__ T operator()(T source, T target) const { return math::every<E>(source, target); }
};

template <class T>
__device__ bool chunkAligned(const T* address)
{
    return reinterpret_cast<std::uintptr_t>(address) % chunkBytes == 0;
}

/// Puts the alpha samples of `kept` back. The unit starts at sample `phase` of a pixel.
template <class T>
__device__ void restoreAlpha(Unit<T>& unit, const Unit<T>& kept, int phase)
{
    const int alpha = maxChannels - 1 - phase;
#pragma unroll
    for (int i = 0; i < unit.wordCount; ++i) {
        std::uint32_t bits = 0;
        if constexpr (sizeof(T) == 1)
            bits = 0xFFU << 8 * alpha;
        else if constexpr (sizeof(T) == 2)
            bits = i % 2 == alpha / 2 ? 0xFFFFU << 16 * (alpha % 2) : 0;
        else
            bits = i * 4 / sizeof(T) == alpha ? ~0U : 0;
        unit.words[i] = (unit.words[i] & ~bits) | (kept.words[i] & bits);
    }
}

/// Works on `count` samples from sample `x` of row `y` on, which lie in one chunk of the target.
template <class T, class Operation>
__device__ void mapChunk(const DeviceOperands<T>& images, Index x, Index y, int count,
                         Operation operation)
{
    const T* first = images.first.row(y) + x;
    const T* second = images.second.row(y) + x;
    T* target = images.target.row(y) + x;
    const bool whole = count == Unit<T>::pixels;
    const bool readsTarget = images.alpha == Alpha::Keep && target != first && target != second;

    Unit<T> a;
    Unit<T> b;
    Unit<T> kept;
    if (whole && chunkAligned(first) && chunkAligned(second)) {
        a.load(first);
        b.load(second);
        if (readsTarget)
            kept.load(target);
    } else {
        a.loadSome(first, count);
        b.loadSome(second, count);
        if (readsTarget)
            kept.loadSome(target, count);
    }

    Unit<T> result{};
#pragma unroll
    for (int i = 0; i < result.pixels; ++i)
        result.setSample(i, operation(a.sample(i), b.sample(i)));
    if (images.alpha == Alpha::Keep) {
        if (!readsTarget)
            kept = target == first ? Unit<T>(a) : Unit<T>(b);
        restoreAlpha(result, kept, x & (maxChannels - 1));
    }

    if (whole) {
        *reinterpret_cast<uint4*>(target) = {result.words[0], result.words[1], result.words[2],
                                             result.words[3]};
        return;
    }
#pragma unroll
    for (int i = 0; i < result.pixels - 1; ++i) {
        if (i < count)
            target[i] = result.sample(i);
    }
}

/// A thread to each aligned chunk of the target, so that only a row's ends need narrow stores.
/// The views have one channel.
template <class T, class Operation>
__global__ __launch_bounds__(mapThreads) void mapSamples(DeviceOperands<T> images,
                                                         Operation operation)
{
    const Index chunk = Index{blockIdx.x} * blockDim.x + threadIdx.x;
    const Index y = (Index{blockIdx.z} * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
    if (y >= images.target.height)
        return;
    const int skew =
        reinterpret_cast<std::uintptr_t>(images.target.row(y)) % chunkBytes / sizeof(T);
    const Index start = chunk * Unit<T>::pixels - skew;
    const Index begin = max(start, Index{0});
    const Index end = min(start + Unit<T>::pixels, images.target.width);
    if (begin < end)
        mapChunk(images, begin, y, static_cast<int>(end - begin), operation);
}

template <class T, class Operation>
void enqueueMap(Stream stream, const DeviceOperands<T>& images, Operation operation)
{
    if (images.target.empty())
        return;
    constexpr Index mostBlocksDown = 65535;
    const Index chunks =
        divideUp(images.target.rowBytes(), chunkBytes) + (rowsAligned(images.target) ? 0 : 1);
    const unsigned across =
        std::bit_ceil(static_cast<unsigned>(std::min<Index>(chunks, mapThreads)));
    const dim3 block(across, mapThreads / across);
    const Index down = divideUp(images.target.height, block.y);
    const dim3 grid(divideUp(chunks, across), std::min(down, mostBlocksDown),
                    divideUp(down, mostBlocksDown));
    const DeviceOperands<T> samples{flattened(images.first), flattened(images.second),
                                    flattened(images.target), images.alpha};
    launch(mapSamples<T, Operation>, grid, block, stream, samples, operation);
}

} // namespace

template <class T>
void enqueueEvery(Stream stream, const DeviceOperands<T>& images, math::Extreme extreme)
{
    if (extreme == math::Extreme::Min)
        enqueueMap(stream, images, Every<math::Extreme::Min, T>{});
    else
        enqueueMap(stream, images, Every<math::Extreme::Max, T>{});
}

template <class T>
void enqueueDivide(Stream stream, const DeviceOperands<T>& images, Scaling scaling)
{
    enqueueMap(stream, images, math::Quotient<T>(scaling));
}

#define INSTANTIATE(T, M)                                                                          \
    template void enqueueEvery(Stream, const Operands<T, M>&, math::Extreme);                      \
    template void enqueueDivide(Stream, const Operands<T, M>&, Scaling);
DELTASCOPE_EACH_IMAGE_SAMPLE(INSTANTIATE, Memory::Device)

} // namespace deltascope::kernels::cuda
