#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/warp.cuh"
#include "kernels/math/delta_e.h"
#include "kernels/math/noise_cell.h"

namespace deltascope::kernels {

namespace {

constexpr Memory device = Memory::Device;
constexpr int blockThreads = 128;

/// The bits of floats that are not negative are ordered as the floats are.
template <class T>
__global__ void findLargestDeltaE(const math::Colours<T, device> colours, DeviceView<float> map,
                                  unsigned* largestBits)
{
    const Index pixel = Index{blockIdx.x} * blockThreads + threadIdx.x;
    const Size size = colours.size();
    const float largest = cuda::warpMax(
        pixel < size.area() ? math::deltaEAt(colours, map, pixel % size.width, pixel / size.width)
                            : 0);
    if (threadIdx.x % cuda::warpLanes == 0 && largest > 0)
        atomicMax(largestBits, __float_as_uint(largest));
}

/// The threads of a block fetch and convert the pixels of one cell, and then take one sum each.
template <class T>
__global__ void sumCells(const math::Colours<T, device> colours, DeviceView<NoiseCell> cells)
{
    __shared__ math::CellPixels<1> pixels;
    const Point place{blockIdx.x % cells.width, blockIdx.x / cells.width};
    constexpr int side = math::CellPixels<1>::rows;
    if (threadIdx.x < side * side)
        pixels.load(colours, place, threadIdx.x / side, threadIdx.x % side);
    __syncthreads();
    if (threadIdx.x % cuda::warpLanes == 0)
        pixels.sumPart(threadIdx.x / cuda::warpLanes, cells.pixel(place.x, place.y));
}

} // namespace

template <>
double largestDeltaE(CudaContext& context, const ColourPair<device>& pair, DeviceView<float> map)
{
    const DeviceView<float> found{reinterpret_cast<float*>(context.scratch(sizeof(float)).data()),
                                  1, 1, 1, sizeof(float)};
    fill(context, detail::bytesOf(found), std::byte{});
    math::withColours(pair, map, [&]<class T>(const math::Colours<T, device>& colours) {
        if (!colours.test.empty())
            cuda::launch(findLargestDeltaE<T>, cuda::divideUp(colours.size().area(), blockThreads),
                         blockThreads, context.stream(), colours, map,
                         reinterpret_cast<unsigned*>(found.data));
    });
    float largest = 0;
    copy(context, found, HostView<float>{&largest, 1, 1, 1, sizeof(float)});
    return largest;
}

template <>
HostBuffer<NoiseCell> noiseCells(CudaContext& context, const ColourPair<device>& pair)
{
    return math::withColours(pair, {}, [&]<class T>(const math::Colours<T, device>& colours) {
        const Size grid = math::cellGrid(colours.size());
        HostBuffer<NoiseCell> cells(grid);
        const Index step = cells.view().step;
        const DeviceView<NoiseCell> found{
            reinterpret_cast<NoiseCell*>(context.scratch(step * grid.height).data()), grid.width,
            grid.height, 1, step};
        if (!found.empty())
            cuda::launch(sumCells<T>, grid.area(), blockThreads, context.stream(), colours, found);
        copy(context, found, cells.view());
        return cells;
    });
}

} // namespace deltascope::kernels
