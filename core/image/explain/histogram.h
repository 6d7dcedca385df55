#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"

namespace deltascope::core {

inline constexpr std::size_t histogramBins = 64;

[[nodiscard]] double largestFiniteError(const Evidence& evidence);

/// Of these pages' errors, whose largest is `maxError`. Throws Cancelled.
[[nodiscard]] ErrorHistogram histogramOf(double maxError, const std::set<std::size_t>& pages,
                                         const EvidenceOf& evidenceOf, const std::stop_token& stop);

} // namespace deltascope::core
