#pragma once

#include "core/trace/compare/aligned_traces.h"

namespace deltascope::core {

/// Says of each measured signal what it was allowed and whether it passes, and gives the pair its
/// metrics. Rows that differ in a signal which meets Options::minSnr are then shown nowhere.
void judgeSignals(AlignedTraces& traces, PairResult& result);

} // namespace deltascope::core
