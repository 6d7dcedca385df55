#pragma once

#include "deltascope/kernels/context.h"

#include <cuda_runtime_api.h>

#include <string>

namespace deltascope::kernels::cuda {

/// Throws CudaError unless `status` is success. `action` completes "CUDA could not ...".
inline void check(cudaError_t status, const char* action)
{
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // Clears the error, so that the next launch is not blamed for this error.
    throw CudaError(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(status));
}

/// Whether the current device can run this build's kernels.
[[nodiscard]] bool hasCodeForDevice();

} // namespace deltascope::kernels::cuda
