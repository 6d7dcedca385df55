#include "deltascope/kernels/context.h"

#include "deltascope/kernels/buffer.h"
#include "kernels/cuda/check.h"

namespace deltascope::kernels {

using cuda::check;

DeviceInfo probeDevice()
{
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver)
        throw CudaError("no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) +
                        " is installed");
    check(status, "find a device");

    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "choose a device");
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "describe the device");
    if (!cuda::hasCodeForDevice())
        throw CudaError(std::string("this build has no code for the ") + properties.name +
                        "; build again with -DCMAKE_CUDA_ARCHITECTURES=" +
                        std::to_string(properties.major) + std::to_string(properties.minor));
    return {properties.name,
            ordinal,
            properties.major,
            properties.minor,
            properties.multiProcessorCount,
            properties.totalGlobalMem};
}

struct Context<Memory::Device>::State {
    DeviceInfo device = probeDevice();
    Stream stream = nullptr;
    DeviceBuffer<std::byte> scratch;
};

Context<Memory::Device>::Context() : m_state(std::make_unique<State>())
{
    check(cudaStreamCreateWithFlags(&m_state->stream, cudaStreamNonBlocking), "create a stream");
}

Context<Memory::Device>::~Context()
{
    cudaStreamDestroy(m_state->stream);
}

void Context<Memory::Device>::synchronize()
{
    check(cudaStreamSynchronize(m_state->stream), "finish its work");
}

Stream Context<Memory::Device>::stream() const
{
    return m_state->stream;
}

const DeviceInfo& Context<Memory::Device>::device() const
{
    return m_state->device;
}

std::span<std::byte> Context<Memory::Device>::scratch(std::size_t bytes)
{
    if (static_cast<Index>(bytes) > m_state->scratch.size().width)
        m_state->scratch.reshape({static_cast<Index>(bytes), 1});
    return {m_state->scratch.view().data, bytes};
}

} // namespace deltascope::kernels
