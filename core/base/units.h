#pragma once

#include <string>
#include <string_view>

/// Units and column names as files spell them.
namespace deltascope::core {

/// One spelling for each known unit: "V" for "Volt", "µs" for "usec". Others stay as they are.
[[nodiscard]] std::string unitSymbol(std::string_view unit);
[[nodiscard]] bool isKnownUnit(std::string_view unit);
[[nodiscard]] bool isTimeOrFrequency(std::string_view unit);
/// False only if both are stated and are not spellings of one unit.
[[nodiscard]] bool unitsAgree(std::string_view first, std::string_view second);

/// How numbers of some size are best shown: divided by `factor`, and followed by `suffix`.
struct UnitScale {
    double factor = 1;
    std::string suffix; ///< Such as " ms"; empty for a plain number.
};
[[nodiscard]] UnitScale scaleFor(double magnitude, std::string_view unit);

/// With an SI prefix where the unit takes one: "1.25 mV".
[[nodiscard]] std::string quantityText(double value, std::string_view unit, int digits = 4);

[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Trimmed and in lower case, for comparing names.
[[nodiscard]] std::string folded(std::string_view name);

/// Whether a user's `wanted` means this column: its name in any case, with or without its unit.
[[nodiscard]] bool isCalled(std::string_view name, std::string_view unit, std::string_view wanted);

} // namespace deltascope::core
