#include "core/model/axis.h"

#include "core/base/numbers.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

std::string exactText(const Axis& axis, double position)
{
    if (axis.kind == Axis::Kind::Date) {
        const double whole = std::floor(position);
        return dateText(axis.origin + std::llround(whole), std::llround((position - whole) * 1e9));
    }
    if (axis.origin == 0)
        return fmt::format("{}", position);
    return fmt::format("{:.0f}", axis.origin + static_cast<long double>(position));
}

std::string positionText(const Axis& axis, double position)
{
    constexpr int digits = 10;
    if (axis.kind == Axis::Kind::Rows)
        return "row " + quantityText(position, "", digits);
    if (axis.kind == Axis::Kind::Date) {
        std::string text = exactText(axis, position);
        text[text.find('T')] = ' ';
        return text;
    }
    if (axis.origin != 0)
        return exactText(axis, position) + (axis.unit.empty() ? "" : " " + axis.unit);
    // Seconds since 1970 need their fraction.
    return quantityText(position, axis.unit, std::abs(position) < 1e6 ? digits : 16);
}

std::string distanceText(const Axis& axis, double distance)
{
    if (axis.kind == Axis::Kind::Rows)
        return quantityText(distance, "", 6) + (std::abs(distance) == 1 ? " row" : " rows");
    return quantityText(distance, axis.kind == Axis::Kind::Date ? "s" : axis.unit, 6);
}

} // namespace deltascope::core
