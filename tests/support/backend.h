#pragma once

#include "deltascope/kernels/context.h"

#include <functional>
#include <string>

namespace deltascope::testing {

/// Whether this run is to test the CUDA back end: DELTASCOPE_TEST_BACKEND=cuda.
[[nodiscard]] bool onCuda();

/// Why a run on CUDA must be skipped; empty if it need not, or if this run is on the CPU.
[[nodiscard]] std::string whyNoDevice();

/// Calls `body` once for each SIMD target that is built and that this CPU has, with that one
/// chosen.
void forEachSimdTarget(const std::function<void()>& body);

/// Calls body(context) with a device context if onCuda(), or else with a host context once for each
/// SIMD target.
template <class Body>
void forEachBackend(Body body)
{
    if (!onCuda()) {
        kernels::CpuContext context;
        forEachSimdTarget([&] { body(context); });
    } else if constexpr (kernels::cudaBuilt) {
        kernels::CudaContext context;
        body(context);
    }
}

[[nodiscard]] inline kernels::Memory backendUnderTest()
{
    return onCuda() ? kernels::Memory::Device : kernels::Memory::Host;
}

} // namespace deltascope::testing
