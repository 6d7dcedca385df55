#pragma once

#include "core/base/exact.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

/// Dates and times of day in text. The locale never matters. A moment is in nanoseconds since 1970,
/// and in UTC unless the text names a zone.
namespace deltascope::core {

/// The year that a date without one is put in. It has a 29 February.
inline constexpr int assumedYear = 2000;

/// Both readings of a date. They are the same unless it is like 03/04/2025, and one is absent where
/// a number is too large for a month.
struct WrittenDate {
    std::optional<std::int64_t> dayFirst;
    std::optional<std::int64_t> monthFirst;
    bool dotted = false; ///< As in 03.04.2025, where the day comes first by custom.
    bool hasYear = true;
};

/// A date as people write it, with or without a time and a zone: 2025-03-14, 14.03.2025, 3/14/25,
/// 14-Mar-2025 or "Fri, March 14th, 2025". With a time, the year may come last or be left out. A
/// month such as 2025-03 stands for its first day.
[[nodiscard]] std::optional<WrittenDate> parseWrittenDate(std::string_view text);

/// A date that starts with its year, as ISO 8601 has it.
[[nodiscard]] std::optional<std::int64_t> parseDate(std::string_view text);

/// The seconds in "H:MM", "H:MM:SS" or "M:SS.f", with or without a fraction and AM or PM.
[[nodiscard]] std::optional<double> parseClock(std::string_view text);

/// "2025-03-01T10:00:02.5".
[[nodiscard]] std::string dateText(std::int64_t seconds, std::int64_t nanoseconds);
/// The same for a moment.
[[nodiscard]] std::string momentText(Exact nanoseconds);

/// The whole seconds of a moment, and the nanoseconds after them.
[[nodiscard]] std::pair<std::int64_t, std::int64_t> splitMoment(Exact nanoseconds);

/// How far a moment lies after a whole second.
[[nodiscard]] inline double secondsAfter(std::int64_t second, Exact nanoseconds)
{
    return static_cast<double>(nanoseconds - Exact(second) * 1e9) / 1e9;
}

} // namespace deltascope::core
