#pragma once

#include "core/base/exact.h"

#include <optional>
#include <string>
#include <string_view>

/// Numbers in text. The locale never matters.
namespace deltascope::core {

/// All of `text` as a correctly rounded double. Takes a plus sign, Fortran's 1.5D0 and 1.25-105,
/// Unicode's minus, and the ways in which C libraries and instruments spell NaN and infinity.
[[nodiscard]] std::optional<double> parseReal(std::string_view text, char decimal = '.');

/// All of `text` as an integer from -2^63 to 2^64 - 1, exactly. Hexadecimal needs "0x".
[[nodiscard]] std::optional<Exact> parseInteger(std::string_view text);

struct SpanEnd {
    Exact value = 0; ///< Infinite if it was left out. For a date, nanoseconds since 1970.
    bool date = false;
    std::string unit{}; ///< Empty for the axis' own.
};

struct SpanEnds {
    SpanEnd from;
    SpanEnd to;
};

/// Options::span.
[[nodiscard]] std::optional<SpanEnds> parseSpan(std::string_view text);

} // namespace deltascope::core
