#pragma once

#include "kernels/math/light.h"

#include <numbers>

// CIEDE2000, as Sharma, Wu and Dalal (2005) state it.

namespace deltascope::kernels::math {

struct Lab {
    double l = 0;
    double a = 0;
    double b = 0;
};

/// From linear light, under D65.
DELTASCOPE_HOST_DEVICE Lab labOf(double red, double green, double blue)
{
    constexpr Matrix toXyz = rgbToXyz();
    const auto compressed = [&](const std::array<double, 3>& weights) {
        constexpr double knee = 6.0 / 29;
        const double share = weights[0] * red + weights[1] * green + weights[2] * blue;
        return share > knee * knee * knee ? std::cbrt(share) : share / (3 * knee * knee) + 4.0 / 29;
    };
    const double y = compressed(toXyz[1]);
    return {116 * y - 16, 500 * (compressed(toXyz[0]) - y), 200 * (y - compressed(toXyz[2]))};
}

DELTASCOPE_HOST_DEVICE double ciede2000(Lab first, Lab second)
{
    constexpr double degree = std::numbers::pi / 180;
    const auto length = [](double a, double b) { return std::sqrt(a * a + b * b); };
    // From 0 for grey to 1 for strong colours.
    const auto vividness = [](double chroma) {
        const double cube = chroma * chroma * chroma;
        constexpr double halfway = 6103515625; // 25 to the seventh.
        return std::sqrt(cube * cube * chroma / (cube * cube * chroma + halfway));
    };
    const auto hueOf = [](Lab colour) {
        const double angle = std::atan2(colour.b, colour.a) / degree;
        return angle < 0 ? angle + 360 : angle;
    };

    const double stretch =
        1.5 - vividness((length(first.a, first.b) + length(second.a, second.b)) / 2) / 2;
    first.a *= stretch;
    second.a *= stretch;
    const double chroma1 = length(first.a, first.b);
    const double chroma2 = length(second.a, second.b);
    double turn = hueOf(second) - hueOf(first);
    double hue = hueOf(first) + turn / 2;
    // The short way round. Opposite hues must not take the other way by a rounding error.
    if (std::abs(turn) > 180 + 1e-9) {
        turn += turn > 0 ? -360 : 360;
        hue += hue < 180 ? 180 : -180;
    }

    const double chroma = (chroma1 + chroma2) / 2;
    const double fromMiddle = (first.l + second.l) / 2 - 50;
    const double hueWeight =
        1 - 0.17 * std::cos((hue - 30) * degree) + 0.24 * std::cos(2 * hue * degree) +
        0.32 * std::cos((3 * hue + 6) * degree) - 0.20 * std::cos((4 * hue - 63) * degree);
    const double inLightness =
        (second.l - first.l) /
        (1 + 0.015 * fromMiddle * fromMiddle / std::sqrt(20 + fromMiddle * fromMiddle));
    const double inChroma = (chroma2 - chroma1) / (1 + 0.045 * chroma);
    const double inHue = 2 * std::sqrt(chroma1 * chroma2) * std::sin(turn / 2 * degree) /
                         (1 + 0.015 * chroma * hueWeight);
    const double fromBlue = (hue - 275) / 25;
    const double rotation =
        -2 * vividness(chroma) * std::sin(60 * degree * std::exp(-fromBlue * fromBlue));
    return std::sqrt(inLightness * inLightness + inChroma * inChroma + inHue * inHue +
                     rotation * inChroma * inHue);
}

/// `pixel` is Y, YA, RGB or RGBA.
template <class T>
DELTASCOPE_HOST_DEVICE Lab labOf(const T* pixel, int channels, double white, Transfer transfer)
{
    const auto light = [&](int c) {
        const double share = pixel[channels < 3 ? 0 : c] / white;
        return transfer == Transfer::Srgb ? decodeSrgb(share) : share;
    };
    return labOf(light(0), light(1), light(2));
}

/// One pixel of largestDeltaE().
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE float deltaEAt(const Colours<T, M>& colours, View<float, M> map, Index x,
                                      Index y)
{
    if (colours.isSame(x, y))
        return 0;
    const Rgb before = colours.at(Side::Reference, x, y);
    const Rgb after = colours.at(Side::Test, x, y);
    const auto distance = static_cast<float>(
        ciede2000(labOf(before[0], before[1], before[2]), labOf(after[0], after[1], after[2])));
    if (std::isfinite(distance)) {
        if (!map.empty())
            *map.pixel(x, y) = std::max(*map.pixel(x, y), distance);
        return distance;
    }
    bool same = true;
    for (int c = 0; c < 3; ++c)
        same &= before[c] == after[c] || (std::isnan(before[c]) && std::isnan(after[c]));
    return same ? 0 : std::numeric_limits<float>::infinity();
}

} // namespace deltascope::kernels::math
