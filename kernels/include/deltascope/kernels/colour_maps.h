#pragma once

#include <array>
#include <cstdint>

namespace deltascope::kernels {

/// 0xAARRGGBB, which is Qt's QRgb.
using Colour = std::uint32_t;

/// Lightness falls evenly along each arm of a map, so the order of values survives any kind of
/// colour blindness.
using ColourMap = std::array<Colour, 256>;

/// Yellow through orange to dark red, for errors from just above 0 to the range.
[[nodiscard]] const ColourMap& sequentialMap();

/// Blue below a neutral middle and red above it, for errors from -range to +range.
[[nodiscard]] const ColourMap& divergingMap();

// One colour for each meaning, in the window and in every report.
inline constexpr Colour nonFiniteColour = 0xff00d5e6;
inline constexpr Colour outlierColour = 0xffe619ff; ///< An error beyond the end of a colour map.
inline constexpr Colour differingColour = 0xffff5a1f;
inline constexpr Colour excusedColour = 0xff3d7bff;
inline constexpr Colour unpairedColour = 0xff3fa34d; ///< Covered by one image only.

inline constexpr Colour movedColour = 0xff9d8cf0;   ///< Shown faintly: content that only moved.
inline constexpr Colour removedColour = 0xffd61f45; ///< The line at which content was removed.

/// The sRGB transfer curve, from and to 0..1.
[[nodiscard]] double encodeSrgb(double linear);

} // namespace deltascope::kernels
