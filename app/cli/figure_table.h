#pragma once

#include "core/model/result.h"

namespace deltascope::cli {

/// A figure that pairs can be sorted by.
struct SortKey {
    std::string_view name;                ///< As in the JSON result.
    const core::Metric* metric = nullptr; ///< Null for a figure that every pair has.
};

/// Throws core::Error, which lists the names.
[[nodiscard]] SortKey parseSortKey(std::string_view text);

/// A row for each pair, from the best to the worst: by `key`, or else by the order of reports.
[[nodiscard]] std::string figureTable(std::span<const core::PairResult> results,
                                      const std::optional<SortKey>& key);

} // namespace deltascope::cli
