#include "deltascope/kernels/context.h"
#include "kernels/cpu/dispatch.h"

#include <hwy/targets.h>

#include <array>
#include <atomic>

namespace deltascope::kernels {
namespace cpu {
namespace {

std::atomic<SimdTarget>& choice()
{
    static std::atomic<SimdTarget> target = supportedTargets().back();
    return target;
}

} // namespace

std::vector<SimdTarget> supportedTargets()
{
    std::vector targets{SimdTarget::Baseline};
#if HWY_ARCH_X86
    // All that Highway lets the compiler use in each target. These ask the operating system too.
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("aes") || !__builtin_cpu_supports("pclmul") ||
        !__builtin_cpu_supports("f16c"))
        return targets;
    targets.push_back(SimdTarget::Avx2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        targets.push_back(SimdTarget::Avx512);
#endif
    return targets;
}

SimdTarget chosenTarget()
{
    return choice().load(std::memory_order_relaxed);
}

void chooseTarget(SimdTarget target)
{
    choice() = target;
}

} // namespace cpu

std::string simdTarget()
{
    const std::array names{hwy::TargetName(HWY_STATIC_TARGET), "AVX2", "AVX-512"};
    return names.at(static_cast<std::size_t>(cpu::chosenTarget()));
}

} // namespace deltascope::kernels
