#pragma once

#include "kernels/cuda/check.h"

#include <cuda_runtime.h>

namespace deltascope::kernels::cuda {

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, Stream stream,
            Arguments... arguments)
{
    const cudaLaunchConfig_t config{grid, block, 0, stream, nullptr, 0};
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

/// Launches the small kernel that ends a reduction. A second kernel needs no counter that starts at
/// zero, so scratch memory may hold anything. From Hopper on, its launch overlaps the first kernel,
/// which calls releaseFinisher(); it must call awaitFirstKernel() before it touches memory.
template <class... Parameters, class... Arguments>
void launchFinisher(void (*kernel)(Parameters...), dim3 grid, dim3 block, Stream stream,
                    Arguments... arguments)
{
    // A kernel compiled for a GPU before Hopper lacks the wait, so it must not overlap, even on
    // Hopper.
    cudaFuncAttributes compiled{};
    check(cudaFuncGetAttributes(&compiled, kernel), "load a kernel");
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const unsigned attributes = compiled.ptxVersion >= 90 ? 1 : 0;
    const cudaLaunchConfig_t config{grid, block, 0, stream, &overlap, attributes};
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

__device__ inline void releaseFinisher()
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void awaitFirstKernel()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

constexpr Index divideUp(Index dividend, Index divisor)
{
    return (dividend + divisor - 1) / divisor;
}

} // namespace deltascope::kernels::cuda
