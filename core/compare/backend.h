#pragma once

#include "core/data/error.h"
#include "deltascope/kernels/context.h"

namespace deltascope::core {

enum class Backend { Auto, Cpu, Cuda };

/// Returns `work(context)` on the CPU, or with `cuda` on the device. Throws kernels::CudaError.
template <class Work>
[[nodiscard]] auto runOn(bool cuda, const Work& work)
{
    if (cuda) {
        std::ignore = kernels::probeDevice();
        if constexpr (kernels::cudaBuilt) {
            kernels::CudaContext context;
            return work(context);
        }
    }
    kernels::CpuContext context;
    return work(context);
}

/// What to tell a user who insisted on CUDA.
[[nodiscard]] inline Error cudaRefusal(const kernels::CudaError& error)
{
    return {"--backend cuda", error.what(), "Use --backend cpu or auto"};
}

} // namespace deltascope::core
