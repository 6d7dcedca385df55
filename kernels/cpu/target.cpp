#include "deltascope/kernels/context.h"

#include <hwy/targets.h>

namespace deltascope::kernels {

std::string simdTarget()
{
    // Better targets have lower bits.
    const std::int64_t usable = (hwy::SupportedTargets() & HWY_TARGETS) | HWY_STATIC_TARGET;
    return hwy::TargetName(usable & -usable);
}

} // namespace deltascope::kernels
