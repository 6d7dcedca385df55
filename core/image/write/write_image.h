#pragma once

#include "core/image/image.h"

#include <array>
#include <filesystem>
#include <functional>

namespace deltascope::core {

/// Writes, atomically, the format that the extension names. Throws Error, also if that format would
/// drop a page, a channel or bits of a sample.
void writeImage(const std::filesystem::path& path, const Image& image);

using Rgb = std::array<std::uint8_t, 3>;

/// The bytes of a PNG file, for writeFile(). One to four channels are Y, YA, RGB and RGBA.
[[nodiscard]] std::string encodePng(kernels::HostView<const std::uint8_t> pixels);
[[nodiscard]] std::string encodePng(kernels::HostView<const std::uint16_t> pixels);

/// Fills row `y` with palette indices. It is called on several threads at once.
using RowPainter = std::function<void(Index y, std::span<std::uint8_t> indices)>;

/// The bytes of a PNG file with a palette, made row by row so that the picture is never held whole.
/// It is several times as fast as encodePng(), and its file is larger.
[[nodiscard]] std::string encodePng(Size size, const RowPainter& paint,
                                    std::span<const Rgb> palette);

/// A lossy file of RGB samples, or of RGBA ones over white. Throws Error, for example if a side
/// is longer than 65,500 pixels.
[[nodiscard]] std::string encodeJpeg(kernels::HostView<const std::uint8_t> pixels);

} // namespace deltascope::core
