#pragma once

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/trace/read/headings.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

/// Removes the first word from `text` and returns it. Empty at the end.
[[nodiscard]] inline std::string_view takeToken(std::string_view& text, bool commasSplit = false)
{
    const auto splits = [=](char letter) {
        return letter == ' ' || (letter >= '\t' && letter <= '\r') ||
               (commasSplit && letter == ',');
    };
    const auto* const first = std::ranges::find_if_not(text, splits);
    const auto* const end = std::find_if(first, text.end(), splits);
    text = {end, text.end()};
    return {first, end};
}

/// Throws DecodeError unless `token` is a number.
[[nodiscard]] inline double numberOf(std::string_view token)
{
    if (token.empty())
        throwTruncated();
    const std::optional<double> number = parseReal(token);
    if (!number)
        throw DecodeError(
            fmt::format("it has '{}' where a number belongs", validText(token.substr(0, 40))));
    return *number;
}

/// The same for a whole number from 0.
[[nodiscard]] inline Index countOf(std::string_view token)
{
    const double number = numberOf(token);
    if (number < 0 || number >= 0x1p53 || number != std::trunc(number))
        throw DecodeError(fmt::format("it has '{}' where a count belongs", token.substr(0, 40)));
    return static_cast<Index>(number);
}

} // namespace deltascope::core
