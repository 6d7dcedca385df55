#include "kernels/cuda/check.h"

#include <cuda_runtime.h>

namespace deltascope::kernels::cuda {

namespace {

__global__ void nothing() {}

} // namespace

bool hasCodeForDevice()
{
    cudaFuncAttributes attributes{};
    const cudaError_t status = cudaFuncGetAttributes(&attributes, nothing);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
        cudaGetLastError();
        return false;
    }
    check(status, "load a kernel");
    return true;
}

} // namespace deltascope::kernels::cuda
