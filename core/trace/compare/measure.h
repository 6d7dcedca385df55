#pragma once

#include "core/model/result.h"
#include "core/trace/compare/aligned_traces.h"
#include "core/trace/compare/reducer.h"

namespace deltascope::core {

/// Works out each signal's tolerance, reads all compared rows, and fills in the result's counts,
/// channels and intervals. Returns for each signal the value tolerance that it would pass with, or
/// 0 if it passes. Nothing depends on the number of threads. Throws Cancelled.
Values measure(Reducer& reducer, AlignedTraces& traces, PairResult& result,
               const std::stop_token& stop);

} // namespace deltascope::core
