#pragma once

#include <hwy/targets.h>

#include <cstddef>
#include <initializer_list>

namespace deltascope::kernels::cpu {

/// Picks from a table laid out as HWY_EXPORT's is, less its first entry.
template <class Function>
Function* forChosenTarget(std::initializer_list<Function*> table)
{
    hwy::ChosenTarget& chosen = hwy::GetChosenTarget();
    if (!chosen.IsInitialized())
        chosen.Update(hwy::SupportedTargets());
    return table.begin()[chosen.GetIndex() - 1];
}

} // namespace deltascope::kernels::cpu

/// HWY_DYNAMIC_DISPATCH for an instance of a template, which HWY_EXPORT cannot name.
#define DELTASCOPE_DISPATCH(FUNCTION)                                                              \
    ::deltascope::kernels::cpu::forChosenTarget<decltype(HWY_STATIC_DISPATCH(FUNCTION))>(          \
        {HWY_CHOOSE_TARGET_LIST(FUNCTION), &HWY_STATIC_DISPATCH(FUNCTION)})
