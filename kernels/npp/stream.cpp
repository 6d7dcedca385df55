#include "deltascope/kernels/npp.h"

#include <cuda_runtime_api.h>

#include <atomic>

namespace deltascope::npp {
namespace {

std::atomic<kernels::Stream> currentStream = nullptr;

} // namespace

kernels::Stream nppGetStream()
{
    return currentStream;
}

NppStatus nppSetStream(kernels::Stream hStream)
{
    currentStream = hStream;
    return NPP_SUCCESS;
}

NppStatus nppGetStreamContext(NppStreamContext* pNppStreamContext)
{
    if (!pNppStreamContext)
        return NPP_NULL_POINTER_ERROR;
    const kernels::Stream stream = nppGetStream();
    int device = 0;
    unsigned flags = 0;
    cudaDeviceProp properties{};
    if (cudaGetDevice(&device) != cudaSuccess ||
        cudaGetDeviceProperties(&properties, device) != cudaSuccess ||
        cudaStreamGetFlags(stream, &flags) != cudaSuccess)
        return NPP_CUDA_KERNEL_EXECUTION_ERROR;
    *pNppStreamContext = {stream,
                          device,
                          properties.multiProcessorCount,
                          properties.maxThreadsPerMultiProcessor,
                          properties.maxThreadsPerBlock,
                          properties.sharedMemPerBlock,
                          properties.major,
                          properties.minor,
                          flags,
                          0};
    return NPP_SUCCESS;
}

} // namespace deltascope::npp
