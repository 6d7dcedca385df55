#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// Gathers the failing rows of one signal into intervals, and keeps only the worst of them.
/// Intervals have rows here, and no positions yet.
class FailingRuns {
public:
    /// Rows must come in order. Those that touch the interval before are joined to it.
    void add(const Interval& rows);
    /// Adds the intervals of later rows.
    void append(const FailingRuns& later);

    [[nodiscard]] Index count() const { return m_count; }
    /// At most maxIntervals, worst first.
    [[nodiscard]] std::vector<Interval> worst() const;

    /// All of them in the order of rows, with the shortest gaps closed so that only a few are left,
    /// and also those gaps that are tiny beside the intervals around them.
    [[nodiscard]] std::vector<Interval> merged() const;

private:
    void keep(const Interval& rows);
    void merge(const Interval& rows);
    void prune();

    /// The first and the last are always kept, since a neighbour may continue them.
    std::vector<Interval> m_kept;
    Index m_count = 0;
    std::vector<Interval> m_merged;
    Index m_closedGap = 0;   ///< No gap in m_merged is this short.
    double m_tooSlight = -1; ///< A later interval with no larger error cannot be among the worst.
};

} // namespace deltascope::core
