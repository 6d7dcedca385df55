#pragma once

#include "core/model/axis.h"
#include "core/model/options.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// Positions that never decrease. Copies share them.
class Grid {
public:
    Grid() = default;
    /// Row / rate.
    Grid(Index size, double rate) : m_size(size), m_rate(rate) {}
    explicit Grid(std::vector<double> positions);

    [[nodiscard]] Index size() const { return m_size; }
    [[nodiscard]] double operator[](Index row) const
    {
        return (m_positions ? (*m_positions)[m_first + row]
                            : static_cast<double>(m_first + row) / m_rate) +
               m_shift;
    }
    [[nodiscard]] AxisRange extent() const { return {(*this)[0], (*this)[m_size - 1]}; }

    /// The mean distance between rows; 0 for a single one.
    [[nodiscard]] double step() const
    {
        return m_size > 1 ? extent().length() / static_cast<double>(m_size - 1) : 0;
    }
    /// Whether every row is within a twentieth of a step of where even steps would put it.
    [[nodiscard]] bool isEven() const;
    [[nodiscard]] Grid slice(Index first, Index count) const;
    [[nodiscard]] Grid shifted(double by) const;
    /// The first row at or after `position`; size() if there is none.
    [[nodiscard]] Index firstFrom(double position) const;
    /// The first row after `position`.
    [[nodiscard]] Index firstAfter(double position) const;

    /// How near another position must be to that of `row` to be the same: a billionth of a step.
    [[nodiscard]] double slackAt(Index row) const;

    /// Whether the rows that both have are no more than `roundOff` apart, and no event straddles
    /// the end of the shorter.
    [[nodiscard]] bool runsWith(const Grid& other, double roundOff = 0) const;

private:
    Index m_size = 0;
    double m_rate = 1;
    Index m_first = 0;
    double m_shift = 0;
    std::shared_ptr<const std::vector<double>> m_positions;
};

/// What the positions of this trace, and of any compared with it, mean.
[[nodiscard]] Axis axisOf(const Trace& trace);

/// Throws Error if the trace's axis runs backwards, has a gap, or is of another kind than `axis`.
[[nodiscard]] Grid gridOf(const Trace& trace, const Axis& axis);

/// Where a trace is read for one row of another grid: `fraction` of the way from `row` to the next.
struct Pick {
    Index row = -1;      ///< Negative where the trace does not reach.
    double fraction = 0; ///< Outside 0 to 1 just beyond an end.
};

struct MergedGrid {
    Grid grid;
    std::vector<Pick> reference;
    std::vector<Pick> test;
};

/// Rows at a repeated position pair in order, and the side with fewer repeats its last.
[[nodiscard]] MergedGrid mergeGrids(const Grid& reference, const Grid& test, Alignment alignment,
                                    Interpolation interpolation);

} // namespace deltascope::core
