#pragma once

#include <cstdint>
#include <vector>

/// Highway's own dispatch lives in its shared library, which spends 6 ms calibrating a timer when
/// it is loaded: longer than a small comparison takes. With this one, only its headers are needed.
namespace deltascope::kernels::cpu {

enum class SimdTarget { Baseline, Avx2, Avx512 };

/// Those that this CPU has, the best last.
[[nodiscard]] std::vector<SimdTarget> supportedTargets();

/// The best one, until a test chooses another.
[[nodiscard]] SimdTarget chosenTarget();
void chooseTarget(SimdTarget target);

/// A null function was not built, because the baseline has all that it would use.
template <class Function>
Function* forChosenTarget(Function* baseline, Function* avx2, Function* avx512)
{
    const SimdTarget target = chosenTarget();
    if (target == SimdTarget::Avx512 && avx512)
        return avx512;
    return target != SimdTarget::Baseline && avx2 ? avx2 : baseline;
}

} // namespace deltascope::kernels::cpu

/// The version of a function, or of an instance of a template, for the chosen target.
#define DELTASCOPE_DISPATCH(FUNCTION)                                                              \
    ::deltascope::kernels::cpu::forChosenTarget<decltype(HWY_STATIC_DISPATCH(FUNCTION))>(          \
        &HWY_STATIC_DISPATCH(FUNCTION), HWY_CHOOSE_AVX2(FUNCTION), HWY_CHOOSE_AVX3(FUNCTION))
