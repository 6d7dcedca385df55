#pragma once

#include "core/trace/compare/grid.h"

namespace deltascope::core {

using Values = std::vector<double>;

/// One part of all samples, with NaN beyond their end if `rows` is more.
[[nodiscard]] Values valuesOf(const Samples& samples, Part part, Index rows);

/// Real samples from one part, and complex ones from two.
[[nodiscard]] Samples samplesOfParts(std::span<const Values> parts);

/// One part at `count` positions that are `step` apart. Beyond its ends a signal keeps its
/// first or last value. With `averaged`, a position that has several rows within half a step takes
/// their mean.
[[nodiscard]] Values evenSamples(const Grid& grid, const Samples& samples, double from, double step,
                                 Index count, bool averaged, Part part = Part::Real);

/// Whether a double would round one of the samples.
[[nodiscard]] bool exceedsDoubles(const Samples& samples);

/// One part of a signal on its own grid.
struct Curve {
    Curve(Grid own, const Samples& samples, Part part, bool isHeld = false);

    /// NaN where the curve does not reach.
    [[nodiscard]] double at(Pick pick) const;
    /// How far rounding, of the values and of their positions, may have moved at(). Just beyond
    /// an end, anything from the last value to where the last slope leads is as good.
    [[nodiscard]] double roundOff(Pick pick) const;

    Grid grid;
    Values values;
    bool held; ///< See Signal::held.
};

/// A signal of each trace on the merged grid. An interpolated value within its round-off of the
/// other side's sample becomes equal to it.
[[nodiscard]] std::pair<Samples, Samples> resample(const MergedGrid& merged,
                                                   const Grid& referenceGrid,
                                                   const Samples& reference, const Grid& testGrid,
                                                   const Samples& test, bool held);

/// For each row of a grid, the least and the greatest finite value allowed; NaN where there is
/// none.
struct ValueLimits {
    explicit ValueLimits(Index rows);

    /// By MinEvery and MaxEvery.
    void include(Values values);

    /// Includes the curve's values within `width` of each row's position, the interpolated ones at
    /// both ends too. Takes time in proportion to the rows, whatever the width.
    void includeTube(const Curve& curve, const Grid& grid, double width,
                     Interpolation interpolation);

    Values low;
    Values high;
};

} // namespace deltascope::core
