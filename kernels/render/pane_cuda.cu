#include "kernels/render/pane.h"

#include "kernels/render/each_pixel.cuh"

namespace deltascope::kernels::render {
namespace {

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

} // namespace

template <class T>
void draw(CudaContext& context, const Pane<T, Memory::Device>& pane, DeviceView<Colour> target)
{
    eachPixel(context, target.size(), Draw<T>{pane, target});
}

DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_DRAW, Memory::Device)

} // namespace deltascope::kernels::render
