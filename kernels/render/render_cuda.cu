#include "kernels/render/pane.h"

#include "kernels/cuda/launch.cuh"

namespace deltascope::kernels::render {
namespace {

inline constexpr int blockWidth = 32;
inline constexpr int blockHeight = 8;

/// Blocks are numbered along one grid dimension, as the others end at 65535.
template <class Work>
__global__ void __launch_bounds__(blockWidth* blockHeight)
    eachPixelKernel(const __grid_constant__ Work work, Size size, unsigned blocksAcross)
{
    const Index x = Index{blockIdx.x % blocksAcross} * blockWidth + threadIdx.x;
    const Index y = Index{blockIdx.x / blocksAcross} * blockHeight + threadIdx.y;
    if (x < size.width && y < size.height)
        work(x, y);
}

/// Queues `work(x, y)` for every pixel of an area.
template <class Work>
void eachPixel(CudaContext& context, Size size, const Work& work)
{
    const auto across = static_cast<unsigned>(cuda::divideUp(size.width, blockWidth));
    const auto down = static_cast<unsigned>(cuda::divideUp(size.height, blockHeight));
    if (size.area() > 0)
        cuda::launch(eachPixelKernel<Work>, across * down, dim3(blockWidth, blockHeight),
                     context.stream(), work, size, across);
}

#define SHADING_INLINE __device__ __forceinline__

using Float = float;
using Int = std::int32_t;

template <class V>
SHADING_INLINE V splat(V value)
{
    return value;
}
template <class V>
SHADING_INLINE V select(bool condition, V yes, V no)
{
    return condition ? yes : no;
}
template <class V>
SHADING_INLINE V lookUp(const V* table, Int index)
{
    return table[index];
}
template <int Bits>
SHADING_INLINE Int shiftLeft(Int value)
{
    return value << Bits;
}
template <int Bits>
SHADING_INLINE Int shiftRight(Int value)
{
    return value >> Bits;
}
SHADING_INLINE Float minimum(Float a, Float b)
{
    return fminf(a, b);
}
SHADING_INLINE Float maximum(Float a, Float b)
{
    return fmaxf(a, b);
}
SHADING_INLINE Int toInt(Float value)
{
    return static_cast<Int>(value);
}

SHADING_INLINE bool allOf(bool condition)
{
    return condition;
}

SHADING_INLINE Float toFloat(Int value)
{
    return static_cast<Float>(value);
}

SHADING_INLINE Int bitsOf(Float value)
{
    return __float_as_int(value);
}

#include "kernels/render/shading.h"

template <class T>
struct PixelSource {
    const Pane<T, Memory::Device>& pane;
    Index column;
    Index row;
    Int covered = pane.cover(column, row);

    SHADING_INLINE Float sample(int picture, int channel) const
    {
        const DeviceView<const T>& image = pane.pictures[picture];
        const Taps across = pane.columns.taps(column, pane.pictureLevel, image.width);
        const Taps down = pane.rows.taps(row, pane.pictureLevel, image.height);
        const auto between = [&](Index x) {
            return mixed(static_cast<Float>(__ldg(image.pixel(x, down.first) + channel)),
                         static_cast<Float>(__ldg(image.pixel(x, down.second) + channel)),
                         down.weight);
        };
        return mixed(between(across.first), between(across.second), across.weight);
    }
    SHADING_INLINE Float mark() const { return pane.mark(column, row); }
    SHADING_INLINE Int cover() const { return covered; }
    SHADING_INLINE Int x() const { return static_cast<Int>(pane.frameLeft + column); }
    SHADING_INLINE Int y() const { return static_cast<Int>(row); }
};

template <class T>
struct Draw {
    Pane<T, Memory::Device> pane;
    DeviceView<Colour> target;

    __device__ void operator()(Index x, Index y) const
    {
        target.row(y)[x] = shade(pane.style, PixelSource<T>{pane, x, y});
    }
};

template <class T>
struct Shrink {
    DeviceView<const T> source;
    DeviceView<T> target;

    __device__ void operator()(Index x, Index y) const
    {
        const T* upper = source.pixel(2 * x, 2 * y);
        const T* lower = source.pixel(2 * x, std::min(2 * y + 1, source.height - 1));
        const int right = 2 * x + 1 < source.width ? source.channels : 0;
        for (int c = 0; c < source.channels; ++c)
            target.pixel(x, y)[c] = merged(upper[c], upper[c + right], lower[c], lower[c + right]);
    }
};

template <class T>
struct ShrinkErrors {
    Pair<const T, Memory::Device> source;
    Pair<T, Memory::Device> target;

    __device__ void operator()(Index x, Index y) const { keepWorst(source, target, x, y); }
};

} // namespace

template <class T>
void draw(CudaContext& context, const Pane<T, Memory::Device>& pane, DeviceView<Colour> target)
{
    eachPixel(context, target.size(), Draw<T>{pane, target});
}

DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_DRAW, Memory::Device)

template <class T>
void shrink(CudaContext& context, DeviceView<const T> source, DeviceView<T> target)
{
    eachPixel(context, target.size(), Shrink<T>{source, target});
}

template <class T>
void shrinkErrors(CudaContext& context, Pair<const T, Memory::Device> source,
                  Pair<T, Memory::Device> target)
{
    eachPixel(context, target.test.size(), ShrinkErrors<T>{source, target});
}

template void shrink(CudaContext&, DeviceView<const PixelState>, DeviceView<PixelState>);
template void shrink(CudaContext&, DeviceView<const Peak>, DeviceView<Peak>);
DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_SHRINK, Memory::Device)

} // namespace deltascope::kernels::render
