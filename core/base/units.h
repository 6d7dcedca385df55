#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

/// Units and column names as files spell them.
namespace deltascope::core {

/// One spelling for each known unit: "V" for "Volt", "µs" for "usec". Others stay as they are.
[[nodiscard]] std::string unitSymbol(std::string_view unit);
[[nodiscard]] bool isKnownUnit(std::string_view unit);
[[nodiscard]] bool isTimeOrFrequency(std::string_view unit);
/// False only if both are stated and are not spellings of one unit.
[[nodiscard]] bool unitsAgree(std::string_view first, std::string_view second);

/// Turns a value in one unit into the same quantity in another.
struct Conversion {
    // Kept apart, since dividing by 1000 is exact more often than multiplying by 0.001 is.
    double times = 1;
    double over = 1;
    double plus = 0;

    [[nodiscard]] double operator()(double value) const { return value * times / over + plus; }
};
/// Nothing unless both units are known and measure the same thing.
[[nodiscard]] std::optional<Conversion> conversionOf(std::string_view from, std::string_view to);

/// "40" and "us" for "40us". The unit may be empty.
[[nodiscard]] std::pair<std::string_view, std::string_view> splitQuantity(std::string_view text);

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

/// The name of a signal in one run of a stepped simulation: "V(out) (run 2)".
[[nodiscard]] std::string withRun(std::string_view name, std::size_t run);
[[nodiscard]] std::string_view withoutRun(std::string_view name);

/// Whether a user's `wanted` means this column: its name in any case, with or without its unit and
/// its run.
[[nodiscard]] bool isCalled(std::string_view name, std::string_view unit, std::string_view wanted);

} // namespace deltascope::core
