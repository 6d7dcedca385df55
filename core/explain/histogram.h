#pragma once

#include "core/compare/result.h"
#include "core/explain/evidence.h"

namespace deltascope::core {

inline constexpr std::size_t histogramBins = 64;

[[nodiscard]] double largestFiniteError(const Evidence& evidence);

/// Counts a page's errors into the bins that `histogram` already has.
void addErrors(const Evidence& evidence, ErrorHistogram& histogram);

} // namespace deltascope::core
