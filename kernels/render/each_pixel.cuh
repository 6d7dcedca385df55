#pragma once

#include "kernels/cuda/launch.cuh"

namespace deltascope::kernels::render {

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

} // namespace deltascope::kernels::render
