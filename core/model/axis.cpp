#include "core/model/axis.h"

#include "core/base/dates.h"
#include "core/base/exact.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>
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
    return (Exact(axis.origin) + position).rounded().text();
}

std::string positionText(const Axis& axis, double position)
{
    // One digit finer than the step, so that neighbouring rows stay apart.
    const bool hasStep = axis.step > 0 && std::isfinite(axis.step);
    const int lastDigit = hasStep ? static_cast<int>(std::floor(std::log10(axis.step))) - 1 : -9;
    if (axis.kind == Axis::Kind::Rows)
        return "row " + quantityText(position, "", 10);
    if (axis.kind == Axis::Kind::Date) {
        const double perSecond = std::pow(10.0, -std::clamp(lastDigit, -9, -3));
        const double whole = std::floor(position);
        std::string text =
            dateText(axis.origin + std::llround(whole),
                     std::llround(std::round((position - whole) * perSecond) * 1e9 / perSecond));
        text[text.find('T')] = ' ';
        return text;
    }
    if (axis.origin != 0)
        return exactText(axis, position) + (axis.unit.empty() ? "" : " " + axis.unit);
    // Seconds since 1970 need their fraction.
    int digits = std::abs(position) < 1e6 ? 10 : 16;
    if (hasStep && std::isnormal(position))
        digits = std::clamp(
            static_cast<int>(std::floor(std::log10(std::abs(position)))) - lastDigit + 1, 4, 16);
    return quantityText(position, axis.unit, digits);
}

std::string distanceText(const Axis& axis, double distance)
{
    if (axis.kind == Axis::Kind::Rows)
        return quantityText(distance, "", 6) + (std::abs(distance) == 1 ? " row" : " rows");
    return quantityText(distance, axis.kind == Axis::Kind::Date ? "s" : axis.unit, 6);
}

} // namespace deltascope::core
