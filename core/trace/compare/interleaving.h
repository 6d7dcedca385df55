#pragma once

#include "core/trace/compare/delay.h"

namespace deltascope::core {

/// The union of two grids whose rows take turns, as those of one rate do once a delay that is no
/// whole number of rows is taken out. It gives what mergeGrids() and resample() give where the
/// grids overlap, without their tables for each row, which take several times as long to make.
class Interleaving {
public:
    /// Nothing unless the rows take turns throughout the overlap.
    [[nodiscard]] static std::optional<Interleaving> of(const Grid& reference, const Grid& test);

    [[nodiscard]] const Grid& grid() const { return m_grid; }

    /// Where the reference (0) or the test (1) is read for a row of grid().
    [[nodiscard]] Pick pick(std::size_t side, Index row) const;

    /// Doubles must hold the samples exactly.
    [[nodiscard]] BothSamples resampled(const BothSamples& own, bool held) const;

private:
    std::array<Grid, 2> m_own;
    std::size_t m_leading = 0; ///< The side whose first row starts the overlap.
    Index m_before = 0;        ///< The other side's last row before that.
    Grid m_grid;
};

} // namespace deltascope::core
