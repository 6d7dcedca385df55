#pragma once

#include "core/base/geometry.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Figures and lists in words, alike in every output and every locale.
namespace deltascope::core {

/// Whole numbers in full, and others to four significant digits.
[[nodiscard]] std::string figureText(double value);

/// "1,234,567".
[[nodiscard]] std::string countText(Index count);
/// "1 pixel" or "1,024 pixels".
[[nodiscard]] std::string countText(Index count, std::string_view noun);
/// "0.0025%". Never rounds to 0% or 100%.
[[nodiscard]] std::string shareText(Index part, Index whole);
/// "1920x1080".
[[nodiscard]] std::string toText(Size size);
/// "(3, 1)".
[[nodiscard]] std::string toText(Point at);
[[nodiscard]] std::string joined(std::span<const std::string> words,
                                 std::string_view separator = ", ");
/// Joins words with blanks, quoting those that a POSIX shell would change.
[[nodiscard]] std::string shellLine(std::span<const std::string> words);

/// Appends `text` unless the list has it already.
void addOnce(std::vector<std::string>& texts, const std::string& text);

/// The release, such as "0.1.0".
[[nodiscard]] std::string_view version();
/// The time now, or else SOURCE_DATE_EPOCH, in UTC as ISO 8601 writes it.
[[nodiscard]] std::string timestamp();

} // namespace deltascope::core
