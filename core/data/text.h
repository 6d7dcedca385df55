#pragma once

#include "core/data/geometry.h"

#include <span>
#include <string>
#include <string_view>

/// Figures and lists in words, alike in every output and every locale.
namespace deltascope::core {

/// Whole numbers in full, and others to four significant digits.
[[nodiscard]] std::string figureText(double value);
/// Six decimals, rounded down, so that only equal images show 1.
[[nodiscard]] std::string ssimText(double ssim);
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

} // namespace deltascope::core
