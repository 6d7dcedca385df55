#include "tests/support/backend.h"

#include "kernels/cpu/dispatch.h"

#include <cstdlib>

namespace deltascope::testing {

bool onCuda()
{
    const char* backend = std::getenv("DELTASCOPE_TEST_BACKEND");
    return backend && std::string(backend) == "cuda";
}

std::string whyNoDevice()
{
    try {
        if (onCuda())
            static_cast<void>(kernels::probeDevice());
        return {};
    } catch (const kernels::CudaError& error) {
        return error.what();
    }
}

void forEachSimdTarget(const std::function<void()>& body)
{
    // The best comes last, and stays chosen.
    for (const kernels::cpu::SimdTarget target : kernels::cpu::supportedTargets()) {
        kernels::cpu::chooseTarget(target);
        body();
    }
}

} // namespace deltascope::testing
