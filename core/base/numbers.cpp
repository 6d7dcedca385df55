#include "core/base/numbers.h"

#include "core/base/units.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

namespace deltascope::core {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::int64_t billion = 1'000'000'000;

bool take(std::string_view& text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

bool takeOneOf(std::string_view& text, std::string_view letters)
{
    return !text.empty() && letters.find(text[0]) != std::string_view::npos &&
           take(text, text.substr(0, 1));
}

/// Removes a sign, and returns whether it was a minus.
bool takeSign(std::string_view& text)
{
    return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
}

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/// -1 unless at least `fewest` digits come next.
int takeDigits(std::string_view& text, int fewest, int most)
{
    int value = 0;
    int count = 0;
    for (; count < most && !text.empty() && isDigit(text[0]); ++count, text.remove_prefix(1))
        value = value * 10 + (text[0] - '0');
    return count >= fewest ? value : -1;
}

std::optional<double> parseUnsigned(std::string_view text, char decimal)
{
    double value = 0;
    const auto [end, error] = fast_float::from_chars_advanced(
        text.begin(), text.end(), value,
        fast_float::parse_options(fast_float::chars_format::general, decimal));
    if (error == std::errc::invalid_argument || end != text.end() || text.starts_with('-'))
        return std::nullopt;
    return value;
}

std::optional<double> parseRareSpelling(std::string_view text, char decimal)
{
    if (text == "∞" || text.starts_with("1.#INF"))
        return infinity;
    if (text == "NA" || text == "N/A" || text == "n/a" || text.starts_with("1.#IND") ||
        text.starts_with("1.#QNAN"))
        return std::numeric_limits<double>::quiet_NaN();
    const std::size_t exponent = text.find_first_of("Dd");
    if (exponent == std::string_view::npos || text.find(decimal) > exponent)
        return std::nullopt;
    std::string respelled(text);
    respelled[exponent] = 'e';
    return parseUnsigned(respelled, decimal);
}

/// Nanoseconds for "H:MM", "H:MM:SS" or "H:MM:SS.fff".
std::optional<std::int64_t> takeTime(std::string_view& text, int hourDigits)
{
    const std::int64_t hours = takeDigits(text, 1, hourDigits);
    const int minutes = take(text, ":") ? takeDigits(text, 2, 2) : -1;
    const int seconds = take(text, ":") ? takeDigits(text, 2, 2) : 0;
    if (hours < 0 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60)
        return std::nullopt;
    std::int64_t time = ((hours * 60 + minutes) * 60 + seconds) * billion;
    if (takeOneOf(text, ".,")) {
        for (std::int64_t weight = billion / 10; !text.empty() && isDigit(text[0]); weight /= 10)
            time += takeDigits(text, 1, 1) * weight;
    }
    return time;
}

/// The seconds by which the zone that is all of `text` is ahead of UTC.
std::optional<int> parseZone(std::string_view text)
{
    text = trimmed(text);
    if (text.empty() || text == "Z" || text == "z" || text == "UTC")
        return 0;
    const int sign = text[0] == '-' ? -1 : 1;
    const int hours = takeOneOf(text, "+-") ? takeDigits(text, 2, 2) : -1;
    take(text, ":");
    const int minutes = text.empty() ? 0 : takeDigits(text, 2, 2);
    if (hours < 0 || minutes < 0 || !text.empty())
        return std::nullopt;
    return sign * (hours * 60 + minutes) * 60;
}

std::optional<SpanEnd> parseSpanEnd(std::string_view text, double open)
{
    text = trimmed(text);
    if (text.empty())
        return SpanEnd{open};
    if (const auto date = parseDate(text))
        return SpanEnd{static_cast<long double>(*date), true};
    if (const auto integer = parseInteger(text))
        return SpanEnd{*integer};
    const auto real = parseReal(text);
    return real && !std::isnan(*real) ? std::optional(SpanEnd{*real}) : std::nullopt;
}

} // namespace

std::optional<double> parseReal(std::string_view text, char decimal)
{
    const bool negative = takeSign(text);
    std::optional<double> value = parseUnsigned(text, decimal);
    if (!value)
        value = parseRareSpelling(text, decimal);
    return value && negative ? -*value : value;
}

std::optional<long double> parseInteger(std::string_view text)
{
    const bool negative = takeSign(text);
    const int base = take(text, "0x") || take(text, "0X") ? 16 : 10;
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    if (error != std::errc{} || end != text.end() || (negative && value > std::uint64_t{1} << 63))
        return std::nullopt;
    return negative ? -static_cast<long double>(value) : static_cast<long double>(value);
}

std::optional<std::int64_t> parseDate(std::string_view text)
{
    using namespace std::chrono;
    const int years = takeDigits(text, 4, 4);
    const int months = takeOneOf(text, "-/.") ? takeDigits(text, 1, 2) : -1;
    const int days = takeOneOf(text, "-/.") ? takeDigits(text, 1, 2) : -1;
    const year_month_day date{year(years), month(months), day(days)};
    // Other years do not fit in 64 bits of nanoseconds.
    constexpr sys_days first = 1678y / January / 1;
    constexpr sys_days end = 2262y / January / 1;
    if (!date.ok() || sys_days(date) < first || sys_days(date) >= end)
        return std::nullopt;
    const std::int64_t midnight = sys_days(date).time_since_epoch().count() * 86'400 * billion;
    if (text.empty())
        return midnight;
    const auto time = takeOneOf(text, "Tt _") ? takeTime(text, 2) : std::nullopt;
    const auto zone = parseZone(text);
    if (!time || !zone || *time > (86'400 + 1) * billion)
        return std::nullopt;
    const sys_time<nanoseconds> moment(nanoseconds(midnight + *time - *zone * billion));
    return moment >= first && moment < end ? std::optional(moment.time_since_epoch().count())
                                           : std::nullopt;
}

std::optional<double> parseClock(std::string_view text)
{
    if (std::ranges::count(text, ':') != 2)
        return std::nullopt;
    const auto time = takeTime(text, 4);
    return time && text.empty() ? std::optional(static_cast<double>(*time) / billion)
                                : std::nullopt;
}

std::string dateText(std::int64_t seconds, std::int64_t nanoseconds)
{
    const std::chrono::sys_seconds moment(std::chrono::seconds(seconds + nanoseconds / billion));
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(midnight);
    const std::int64_t time = (moment - midnight).count();
    std::string fraction = fmt::format(".{:09}", nanoseconds % billion);
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       time / 3600, time / 60 % 60, time % 60, fraction);
}

std::optional<SpanEnds> parseSpan(std::string_view text)
{
    // Dates hold colons too, so each colon is tried, from the last, until both ends make sense.
    for (std::size_t colon = text.size(); colon-- > 0;) {
        if (text[colon] != ':')
            continue;
        const auto from = parseSpanEnd(text.substr(0, colon), -infinity);
        const auto to = parseSpanEnd(text.substr(colon + 1), infinity);
        if (!from || !to)
            continue;
        const bool open = std::isinf(from->value) || std::isinf(to->value);
        if (from->value <= to->value && (open || from->date == to->date))
            return SpanEnds{*from, *to};
    }
    return std::nullopt;
}

} // namespace deltascope::core
