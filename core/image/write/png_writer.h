#pragma once

#include "core/base/geometry.h"

#include <array>
#include <functional>
#include <span>
#include <string>

namespace deltascope::core {

using Rgb = std::array<std::uint8_t, 3>;

/// The bytes of a PNG file, for writeFile(). One to four channels are Y, YA, RGB and RGBA.
[[nodiscard]] std::string encodePng(kernels::HostView<const std::uint8_t> pixels);
[[nodiscard]] std::string encodePng(kernels::HostView<const std::uint16_t> pixels);

/// Fills row `y` with palette indices. It is called on several threads at once.
using RowPainter = std::function<void(Index y, std::span<std::uint8_t> indices)>;

/// A palette picture that is never held whole. Several times as fast to write, and larger.
[[nodiscard]] std::string encodePng(Size size, const RowPainter& paint,
                                    std::span<const Rgb> palette);

} // namespace deltascope::core
