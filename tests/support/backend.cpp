#include "tests/support/backend.h"

#include <hwy/targets.h>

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
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        body();
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace deltascope::testing
