#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Numbers and dates in text. The locale never matters.
namespace deltascope::core {

/// All of `text` as a correctly rounded double. Takes a plus sign, Fortran's D exponent, Unicode's
/// minus, and the ways in which C libraries and instruments spell NaN and infinity.
[[nodiscard]] std::optional<double> parseReal(std::string_view text, char decimal = '.');

/// All of `text` as an integer from -2^63 to 2^64 - 1, exactly. Hexadecimal needs "0x".
[[nodiscard]] std::optional<long double> parseInteger(std::string_view text);

/// Nanoseconds since 1970 for a date with the year first, and with or without a time and a zone.
[[nodiscard]] std::optional<std::int64_t> parseDate(std::string_view text);

/// The seconds in "H:MM:SS", with or without a fraction.
[[nodiscard]] std::optional<double> parseClock(std::string_view text);

/// "2025-03-01T10:00:02.5".
[[nodiscard]] std::string dateText(std::int64_t seconds, std::int64_t nanoseconds);

struct SpanEnd {
    long double value = 0; ///< Infinite if it was left out. For a date, nanoseconds since 1970.
    bool date = false;
};

struct SpanEnds {
    SpanEnd from;
    SpanEnd to;
};

/// Options::span.
[[nodiscard]] std::optional<SpanEnds> parseSpan(std::string_view text);

} // namespace deltascope::core
