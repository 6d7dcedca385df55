#include "deltascope/kernels/colour_maps.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace deltascope::kernels {
namespace {

using LinearRgb = std::array<double, 3>;

/// From Ottosson's Oklab space, in polar form with the hue in degrees.
LinearRgb fromOklch(double lightness, double chroma, double hue)
{
    const double a = chroma * std::cos(hue * std::numbers::pi / 180);
    const double b = chroma * std::sin(hue * std::numbers::pi / 180);
    const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return {4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
            -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
            -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s};
}

/// Gives up chroma, never lightness, to stay inside sRGB.
Colour vividColour(double lightness, double hue, double chroma = 0.21)
{
    const auto displayable = [](double value) { return value >= 0 && value <= 1; };

    while (!std::ranges::all_of(fromOklch(lightness, chroma, hue), displayable))
        chroma *= 0.99;
    Colour colour = 0xff;
    for (const double value : fromOklch(lightness, chroma, hue))
        colour = colour << 8 | static_cast<Colour>(std::lround(255 * encodeSrgb(value)));
    return colour;
}

/// `colourAt` takes 0..1.
ColourMap tabulate(Colour (*colourAt)(double))
{
    ColourMap map{};
    for (std::size_t i = 0; i < map.size(); ++i)
        map[i] = colourAt(static_cast<double>(i) / (map.size() - 1));
    return map;
}

} // namespace

const ColourMap& sequentialMap()
{
    static const ColourMap map = tabulate([](double t) {
        return vividColour(std::lerp(0.87, 0.45, t), std::lerp(92.0, 14.0, std::sqrt(t)));
    });
    return map;
}

const ColourMap& divergingMap()
{
    static const ColourMap map = tabulate([](double t) {
        // Both entries in the middle are the neutral grey.
        const double magnitude = std::max(std::abs(255 * t - 127.5) - 0.5, 0.0) / 127;
        return vividColour(std::lerp(0.88, 0.48, magnitude), t < 0.5 ? 258 : 27,
                           0.21 * std::sqrt(magnitude));
    });
    return map;
}

double encodeSrgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

} // namespace deltascope::kernels
