#pragma once

#include <cstdint>
#include <string>

namespace deltascope::core {

/// What the positions along a pair of traces mean. A position is a double that counts from
/// `origin`, so that time stamps too long for a double stay distinct.
struct Axis {
    enum class Kind {
        Rows,   ///< There is no axis: a position is a row, from 0.
        Number, ///< The axis' value is origin + position. The origin is 0 except for huge integers.
        Date,   ///< A position is in seconds, and the origin in whole seconds since 1970, UTC.
    };

    Kind kind = Kind::Rows;
    std::string name = "row";
    std::string unit;
    std::int64_t origin = 0;
    /// The mean distance between rows, which says how many digits to show. 0 shows all.
    double step = 0;
};

/// Positions from `from` to `to`, both included.
struct AxisRange {
    double from = 0;
    double to = 0;

    [[nodiscard]] double length() const { return to - from; }
    friend bool operator==(const AxisRange&, const AxisRange&) = default;
};

/// In full and without a unit, as --span takes it: "0.125", "1700000000000000002" or
/// "2025-03-01T10:00:02.5".
[[nodiscard]] std::string exactText(const Axis& axis, double position);

/// For people: "125 ms", "row 40", "1700000000000000002" or "2025-03-01 10:00:02.5".
[[nodiscard]] std::string positionText(const Axis& axis, double position);

/// A distance along the axis: "2 ms" or "3 rows".
[[nodiscard]] std::string distanceText(const Axis& axis, double distance);

} // namespace deltascope::core
