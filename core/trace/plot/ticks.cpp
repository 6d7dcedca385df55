#include "core/trace/plot/ticks.h"

#include "core/base/units.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

/// With digits to spare, so that round steps stay round far from zero.
using Fine = long double;

/// The least of 1, 2 and 5 times a power of ten that is not below `least`.
Fine roundStep(double least)
{
    const Fine power = std::pow(10.0L, std::floor(std::log10(least)));
    for (const int factor : {1, 2, 5}) {
        if (factor * power >= least * (1 - 1e-9))
            return factor * power;
    }
    return 10 * power;
}

/// The multiples of `step` from `from` to `to`.
std::vector<Fine> multiples(Fine from, Fine to, Fine step, int most)
{
    std::vector<Fine> values;
    const Fine first = std::ceil(from / step - 1e-9L);
    for (int i = 0; i < most && (first + i) * step <= to + step * 1e-9L; ++i)
        values.push_back((first + i) * step + 0.0L);
    return values;
}

int decimalsOf(Fine step)
{
    return std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9L)));
}

/// Of values that are `origin` more than their positions.
Ticks numberTicks(AxisRange range, Fine origin, std::string_view unit, int most, double leastStep)
{
    const Fine step = roundStep(std::max(range.length() / std::max(most - 1, 1), leastStep));
    const Fine from = origin + range.from;
    const Fine to = origin + range.to;
    Ticks ticks;
    // Digits that all labels would share are shown once.
    Fine offset = 0;
    if (std::max(std::abs(from), std::abs(to)) > 1e7 * step) {
        const Fine coarse = std::pow(10.0L, std::ceil(std::log10(step * most)));
        offset = std::floor(from / coarse) * coarse;
        ticks.offset =
            fmt::format("{:+.{}f}{}{}", offset, decimalsOf(coarse), unit.empty() ? "" : " ", unit);
    }
    const auto largest =
        static_cast<double>(std::max(std::abs(from - offset), std::abs(to - offset)));
    const UnitScale scale = scaleFor(largest, unit);
    const Fine shown = largest / scale.factor;
    const int decimals = decimalsOf(step / scale.factor);
    for (const Fine value : multiples(from - offset, to - offset, step, most)) {
        const auto scaled = static_cast<double>(value / scale.factor);
        const bool plain = shown < 1e9 && shown >= 1e-3;
        ticks.ticks.push_back(
            {static_cast<double>(offset - origin + value),
             (plain ? fmt::format("{:.{}f}", scaled, decimals) : fmt::format("{:.8g}", scaled)) +
                 scale.suffix});
    }
    return ticks;
}

Ticks dateTicks(const Axis& axis, AxisRange range, int most)
{
    constexpr int minute = 60;
    constexpr int hour = 60 * minute;
    constexpr int day = 24 * hour;
    const double room = range.length() / std::max(most - 1, 1);
    // Microseconds and nanoseconds make long labels.
    const double least = std::max(room < 1e-4 ? 2 * room : room, 1e-9);
    constexpr std::array steps{1,           2,           5,          10,         15,
                               30,          minute,      2 * minute, 5 * minute, 10 * minute,
                               15 * minute, 30 * minute, hour,       2 * hour,   3 * hour,
                               6 * hour,    12 * hour,   day};
    const Fine step = least < 1     ? roundStep(least)
                      : least > day ? roundStep(least / day) * day
                                    : *std::ranges::lower_bound(steps, least);
    // Counting from midnight puts ticks on round hours, and keeps the nanoseconds.
    const std::int64_t sinceMidnight = (axis.origin % day + day) % day;
    constexpr std::size_t dateLength = 10;
    constexpr std::size_t timeAt = 11;
    const std::string start = positionText(axis, range.from);
    const bool oneDay =
        start.compare(0, dateLength, positionText(axis, range.to), 0, dateLength) == 0;

    Ticks ticks;
    ticks.offset = step >= day ? "" : start.substr(0, dateLength);
    for (const Fine value :
         multiples(Fine{range.from} + sinceMidnight, Fine{range.to} + sinceMidnight, step, most)) {
        const auto position = static_cast<double>(value - sinceMidnight);
        const std::string text = positionText(axis, position);
        const std::string label = step >= day     ? text.substr(0, dateLength)
                                  : step < minute ? text.substr(timeAt)
                                  : oneDay        ? text.substr(timeAt, 5)
                                                  : text.substr(5, 11);
        ticks.ticks.push_back({position, label});
    }
    return ticks;
}

/// Labels at powers of ten, and at their doubles and fivefolds where there is room.
Ticks decadeTicks(AxisRange range, std::string_view unit, int most)
{
    const double decades = std::log10(range.to / range.from);
    const int stride = static_cast<int>(std::ceil(decades / most));
    Ticks ticks;
    for (auto power = static_cast<int>(std::floor(std::log10(range.from)));
         power <= std::log10(range.to); ++power) {
        for (int factor = 1; factor <= (stride == 1 ? 9 : 1) && power % stride == 0; ++factor) {
            const double position = factor * std::pow(10.0, power);
            const bool labelled =
                factor == 1 || ((factor == 2 || factor == 5) && 3 * decades < most);
            if (position >= range.from && position <= range.to)
                ticks.ticks.push_back({position, labelled ? quantityText(position, unit) : ""});
        }
    }
    return ticks;
}

bool isDrawable(AxisRange range, int most)
{
    return most > 0 && std::isnormal(range.length()) && range.length() > 0;
}

} // namespace

Ticks axisTicks(const Axis& axis, AxisWindow range, int most)
{
    if (!isDrawable(range, most))
        return {};
    if (axis.kind == Axis::Kind::Date)
        return dateTicks(axis, range, most);
    if (range.logarithmic && range.to >= 10 * range.from)
        return decadeTicks(range, axis.unit, most);
    const bool whole = axis.kind == Axis::Kind::Rows || axis.origin != 0;
    return numberTicks(range, axis.origin, axis.unit, most, whole ? 1 : 0);
}

Ticks valueTicks(Bounds range, std::string_view unit, int most)
{
    const AxisRange values{range.min, range.max};
    return isDrawable(values, most) ? numberTicks(values, 0, unit, most, 0) : Ticks{};
}

Ticks momentTicks(Bounds range, int most)
{
    constexpr double second = 1e9;
    const Axis axis{Axis::Kind::Date, {}, {}, std::llround(range.min / second), 1e-2};
    const auto origin = static_cast<double>(axis.origin);
    Ticks ticks =
        axisTicks(axis, AxisRange{range.min / second - origin, range.max / second - origin}, most);
    for (Tick& tick : ticks.ticks)
        tick.position = (tick.position + origin) * second;
    return ticks;
}

Bounds withMargin(Bounds bounds)
{
    constexpr double limit = std::numeric_limits<double>::max() / 4;
    if (bounds.empty())
        return {0, 1};
    const double min = std::clamp(bounds.min, -limit, limit);
    const double max = std::clamp(bounds.max, -limit, limit);
    const double size = std::max(std::abs(min), std::abs(max));
    const double margin = min < max ? std::max((max - min) / 20, size * 1e-15) : size / 10;
    return std::isnormal(margin) ? Bounds{min - margin, max + margin} : Bounds{min - 1, max + 1};
}

} // namespace deltascope::core
