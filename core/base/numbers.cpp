#include "core/base/numbers.h"

#include "core/base/dates.h"
#include "core/base/exact.h"
#include "core/base/units.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace deltascope::core {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool take(std::string_view& text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// Removes a sign, and returns whether it was a minus.
bool takeSign(std::string_view& text)
{
    return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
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
    const std::size_t exponent = text.find_first_of("Dd+-");
    if (exponent == std::string_view::npos || text.find(decimal) > exponent)
        return std::nullopt;
    // Fortran drops the letter to make room for a third digit.
    const bool hasLetter = text[exponent] == 'D' || text[exponent] == 'd';
    if (!hasLetter && text.size() != exponent + 4)
        return std::nullopt;
    return parseUnsigned(std::string(text).replace(exponent, hasLetter ? 1 : 0, "e"), decimal);
}

std::optional<SpanEnd> parseSpanEnd(std::string_view text, double open)
{
    text = trimmed(text);
    if (text.empty())
        return SpanEnd{open};
    if (const auto date = parseDate(text))
        return SpanEnd{static_cast<Exact>(*date), true};
    if (const auto integer = parseInteger(text))
        return SpanEnd{*integer};
    if (const auto real = parseReal(text))
        return std::isnan(*real) ? std::nullopt : std::optional(SpanEnd{*real});
    const auto [number, unit] = splitQuantity(text);
    const auto real = conversionOf(unit, unit) ? parseReal(number) : std::nullopt;
    return real ? std::optional(SpanEnd{*real, false, std::string(unit)}) : std::nullopt;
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

std::optional<Exact> parseInteger(std::string_view text)
{
    const bool negative = takeSign(text);
    const int base = take(text, "0x") || take(text, "0X") ? 16 : 10;
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
    if (error != std::errc{} || end != text.end() || (negative && value > std::uint64_t{1} << 63))
        return std::nullopt;
    return negative ? -static_cast<Exact>(value) : static_cast<Exact>(value);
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
        const bool open = std::isinf(static_cast<double>(from->value)) ||
                          std::isinf(static_cast<double>(to->value));
        const Conversion alike = conversionOf(from->unit, to->unit).value_or(Conversion());
        const bool ascends = from->unit == to->unit
                                 ? from->value <= to->value
                                 : from->unit.empty() || to->unit.empty() ||
                                       alike(static_cast<double>(from->value)) <= to->value;
        if (ascends && (open || from->date == to->date))
            return SpanEnds{*from, *to};
    }
    return std::nullopt;
}

} // namespace deltascope::core
