#include "kernels/render/shrink.h"

#include "kernels/render/each_pixel.cuh"

namespace deltascope::kernels::render {
namespace {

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
DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_SHRINK, Memory::Device)

} // namespace deltascope::kernels::render
