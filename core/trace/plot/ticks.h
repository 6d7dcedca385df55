#pragma once

#include "core/trace/plot/plot_model.h"

namespace deltascope::core {

struct Tick {
    double position = 0;
    std::string label; ///< With its SI prefix and unit, such as "250 ms". Empty for a minor one.
};

struct Ticks {
    std::vector<Tick> ticks;
    /// What the labels leave out, to be shown once beside them: a date, or a number that is to be
    /// added, such as "+1700000000000000000". Mostly empty.
    std::string offset;
};

/// Round positions within `range`, at most `most` of them with labels, which all differ. Allow
/// about 100 pixels for each.
[[nodiscard]] Ticks axisTicks(const Axis& axis, AxisWindow range, int most);

/// The same for the values of a signal.
[[nodiscard]] Ticks valueTicks(Bounds range, std::string_view unit, int most);

/// The same for nanoseconds since 1970.
[[nodiscard]] Ticks momentTicks(Bounds range, int most);

/// A range to draw `bounds` in: with a margin, and never empty or flat.
[[nodiscard]] Bounds withMargin(Bounds bounds);

} // namespace deltascope::core
