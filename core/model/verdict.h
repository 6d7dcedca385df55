#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// The limits that the pair's metrics miss, each with its metric.
[[nodiscard]] std::vector<std::pair<const Metric*, double>> missedLimits(const PairResult& result);

/// Whether the metrics are within their limits, or without limits whether few enough samples
/// differ.
[[nodiscard]] bool samplesPass(const PairResult& result);

/// Adds the reasons that the figures give, and sets the verdict from all reasons.
void judgeSamples(PairResult& result);

} // namespace deltascope::core
