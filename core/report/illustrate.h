#pragma once

#include "core/compare/result.h"
#include "core/report/run_info.h"

#include <stop_token>

namespace deltascope::core {

/// Gives the worst pairs that did not pass the pictures and plots that they lack, from their files,
/// in a size that can be sent. A pair whose files are no longer the ones
/// compared gets a note instead. Throws Cancelled.
void illustrate(std::span<PairResult> results, const RunInfo& info,
                const std::stop_token& stop = {});

} // namespace deltascope::core
