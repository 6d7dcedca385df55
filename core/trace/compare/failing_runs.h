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

private:
    void prune();

    /// The first and the last are always kept, since a neighbour may continue them.
    std::vector<Interval> m_kept;
    Index m_count = 0;
    double m_tooSlight = -1; ///< A later interval with no larger error cannot be among the worst.
};

} // namespace deltascope::core
