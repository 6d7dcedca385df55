#pragma once

#include "core/base/error.h"
#include "deltascope/kernels/context.h"

namespace deltascope::core {

enum class Backend { Auto, Cpu, Cuda };

[[nodiscard]] inline Backend parseBackend(std::string_view text)
{
    return static_cast<Backend>(chooseWord("--backend", text, {"auto", "cpu", "cuda"}));
}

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

/// Returns `work(backend)`. If that is Backend::Cuda and the device runs out of memory or fails on
/// the way, returns `work(Backend::Cpu)` instead, and calls `tell` with a sentence on why. Throws
/// kernels::CudaError if there is no device to begin with.
template <class Work, class Tell>
[[nodiscard]] auto withCpuFallback(Backend backend, const Work& work, const Tell& tell)
{
    if (backend != Backend::Cuda)
        return work(backend);
    std::ignore = kernels::probeDevice();
    try {
        return work(backend);
    } catch (const kernels::CudaError& error) {
        tell(std::string("The CPU took over, because ") + error.what() + ".");
        return work(Backend::Cpu);
    }
}

/// What to tell a user who insisted on CUDA.
[[nodiscard]] inline Error cudaRefusal(const kernels::CudaError& error)
{
    return {"--backend cuda", error.what(), "Use --backend cpu or auto"};
}

} // namespace deltascope::core
