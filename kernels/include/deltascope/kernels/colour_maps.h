#pragma once

#include <array>
#include <cstdint>

namespace deltascope::kernels {

/// 0xAARRGGBB, which is Qt's QRgb.
using Colour = std::uint32_t;

/// Lightness rises evenly along each arm of a map, so the order of values survives any kind of
/// colour blindness. No entry is dark: the smallest error must stand out from no error.
using ColourMap = std::array<Colour, 256>;

/// Violet through red to yellow, for errors from just above 0 to the range.
[[nodiscard]] const ColourMap& sequentialMap();

/// Violet below the middle and orange above it, for errors from -range to +range.
[[nodiscard]] const ColourMap& divergingMap();

inline constexpr Colour nonFiniteColour = 0xff00ffff;
inline constexpr Colour differingColour = 0xffff5a1f;
inline constexpr Colour excusedColour = 0xff3d9bff;
inline constexpr Colour unpairedColour = 0xff8a6d1d; ///< Covered by one image only.

/// The sRGB transfer curve, from and to 0..1.
[[nodiscard]] double encodeSrgb(double linear);

} // namespace deltascope::kernels
