#pragma once

#include "core/report/figure.h"

namespace deltascope::cli {

/// Throws core::Error, which lists the names.
[[nodiscard]] const core::Figure& parseSortKey(std::string_view text);

/// A row for each pair, from the best to the worst: by `key`, or else by the order of reports.
[[nodiscard]] std::string figureTable(std::span<const core::PairResult> results,
                                      const core::Figure* key);

} // namespace deltascope::cli
