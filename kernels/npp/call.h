#pragma once

#include "deltascope/kernels/npp.h"
#include "kernels/cuda/enqueue.h"

namespace deltascope::npp {

/// Checks the arguments of one call as they are named, and keeps the first fault.
class Call {
public:
    Call(NppiSize region, kernels::Stream stream)
        : m_size{region.width, region.height}, m_queue{stream}
    {
        require(region.width >= 0 && region.height >= 0, NPP_SIZE_ERROR);
    }

    Call(Length length, kernels::Stream stream) : m_size{length, 1}, m_queue{stream}
    {
        require(length >= 0, NPP_SIZE_ERROR);
    }

    void require(bool holds, NppStatus otherwise)
    {
        if (!holds && m_status == NPP_SUCCESS)
            m_status = otherwise;
    }

    template <class T>
    T* pointer(T* address)
    {
        require(address != nullptr, NPP_NULL_POINTER_ERROR);
        require(reinterpret_cast<std::uintptr_t>(address) % alignof(T) == 0, NPP_ALIGNMENT_ERROR);
        return address;
    }

    template <class T>
    kernels::DeviceView<T> image(T* data, int step, int channels)
    {
        const kernels::DeviceView<T> view{pointer(data), m_size.width, m_size.height, channels,
                                          step};
        require(view.empty() || step >= view.rowBytes(), NPP_STEP_ERROR);
        require(view.empty() || step % sizeof(T) == 0, NPP_NOT_EVEN_STEP_ERROR);
        return view;
    }

    template <class T>
    kernels::DeviceView<T> signal(T* data)
    {
        return {pointer(data), m_size.width, 1, 1, 0};
    }

    void scratch(Npp8u* buffer) { m_queue.scratch = reinterpret_cast<std::byte*>(pointer(buffer)); }

    /// Calls enqueue(queue) if the arguments are sound and the region is not empty.
    template <class Enqueue>
    NppStatus run(Enqueue enqueue) const
    {
        try {
            if (m_status == NPP_SUCCESS && m_size.area() > 0)
                enqueue(m_queue);
            return m_status;
        } catch (const kernels::CudaError&) {
            return NPP_CUDA_KERNEL_EXECUTION_ERROR;
        }
    }

private:
    kernels::Size m_size;
    kernels::cuda::Queue m_queue;
    NppStatus m_status = NPP_SUCCESS;
};

} // namespace deltascope::npp
