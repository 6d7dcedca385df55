#pragma once

#include "core/model/result.h"

#include <compare>

namespace deltascope::core {

/// A number by which pairs and frames can be sorted and plotted.
struct Figure {
    std::string_view name; ///< As in the JSON result.
    std::string_view label;
    const Metric* metric = nullptr; ///< Null for a figure that every compared pair has.

    /// Nothing if it was not measured.
    [[nodiscard]] std::optional<double> of(const PairResult& result) const;
    /// The same for each page.
    [[nodiscard]] std::vector<std::optional<double>> byPage(const PairResult& result) const;
    [[nodiscard]] bool isWorse(double value, double other) const;
    [[nodiscard]] std::string text(double value) const;
    /// Whether it stands for its family where room is short.
    [[nodiscard]] bool leads() const { return !metric || metric == metric->relatives().data(); }
};

/// The differing count, the largest error, and then the metrics.
[[nodiscard]] std::span<const Figure> allFigures();

/// Null if there is none of this name.
[[nodiscard]] const Figure* figureNamed(std::string_view name);

/// The columns of a table of these results: each family's first figure, those that judge, and
/// `sorting`, which may be null.
[[nodiscard]] std::vector<const Figure*> figureColumns(std::span<const PairResult* const> results,
                                                       const Figure* sorting);

/// Which pair comes first by a figure. Those that lack it come last in either direction.
[[nodiscard]] std::weak_ordering orderBy(const Figure& figure, bool bestFirst,
                                         const PairResult& first, const PairResult& second);

} // namespace deltascope::core
