#pragma once

#include "kernels/math/light.h"

#include <bit>
#include <numbers>

// CIEDE2000, as Sharma, Wu and Dalal (2005) state it.

namespace deltascope::kernels::math {

struct Lab {
    double l = 0;
    double a = 0;
    double b = 0;
};

/// For a positive number, to 1e-13. It is faster than the library's, and the same on every back
/// end.
DELTASCOPE_HOST_DEVICE double cubeRootOf(double value)
{
    // A number's bits are nearly its logarithm, which gives a guess for Halley's method.
    constexpr std::uint64_t twoThirdsOfOne = 0x2A9F'7893'0000'0000;
    auto root = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) / 3 + twoThirdsOfOne);
    for (int step = 0; step < 2; ++step) {
        const double cube = root * root * root;
        root *= (cube + 2 * value) / (2 * cube + value);
    }
    return root;
}

/// From linear light, under D65.
DELTASCOPE_HOST_DEVICE Lab labOf(double red, double green, double blue)
{
    constexpr Matrix toXyz = rgbToXyz();
    const auto compressed = [&](const std::array<double, 3>& weights) {
        constexpr double knee = 6.0 / 29;
        const double share = weights[0] * red + weights[1] * green + weights[2] * blue;
        return share > knee * knee * knee ? cubeRootOf(share)
                                          : share / (3 * knee * knee) + 4.0 / 29;
    };
    const double y = compressed(toXyz[1]);
    return {116 * y - 16, 500 * (compressed(toXyz[0]) - y), 200 * (y - compressed(toXyz[2]))};
}

/// A point in the plane of a and b. Hues are kept as such directions, since angles cost far more.
struct Hue {
    double a = 0;
    double b = 0;

    [[nodiscard]] DELTASCOPE_HOST_DEVICE double length() const { return std::sqrt(a * a + b * b); }
    [[nodiscard]] constexpr Hue over(double divisor) const { return {a / divisor, b / divisor}; }
    [[nodiscard]] constexpr Hue turnedBy(Hue other) const
    {
        return {a * other.a - b * other.b, a * other.b + b * other.a};
    }
    [[nodiscard]] constexpr double cosineTo(Hue other) const { return a * other.a + b * other.b; }
};

/// From 0 for grey to 1 for strong colours.
DELTASCOPE_HOST_DEVICE double vividness(double chroma)
{
    constexpr double halfway = 6103515625; // 25 to the seventh.
    const double cube = chroma * chroma * chroma;
    return std::sqrt(cube * cube * chroma / (cube * cube * chroma + halfway));
}

/// The paper's T, for a hue of length 1.
DELTASCOPE_HOST_DEVICE double hueWeight(Hue hue)
{
    constexpr Hue at30{0.8660254037844387, 0.5};
    constexpr Hue atMinus6{0.9945218953682733, -0.10452846326765347};
    constexpr Hue at63{0.4539904997395468, 0.8910065241883678};
    const Hue twice = hue.turnedBy(hue);
    return 1 - 0.17 * hue.cosineTo(at30) + 0.24 * twice.a +
           0.32 * twice.turnedBy(hue).cosineTo(atMinus6) -
           0.20 * twice.turnedBy(twice).cosineTo(at63);
}

/// The paper's R_T, which is under 1e-6 for hues below 180 degrees.
DELTASCOPE_HOST_DEVICE double blueRotation(Hue hue, double chroma)
{
    constexpr double degree = std::numbers::pi / 180;
    if (hue.b > 0 || (hue.b == 0 && hue.a > 0))
        return 0;
    const double fromBlue = (std::atan2(-hue.b, -hue.a) / degree + 180 - 275) / 25;
    return -2 * vividness(chroma) * std::sin(60 * degree * std::exp(-fromBlue * fromBlue));
}

DELTASCOPE_HOST_DEVICE double ciede2000(Lab first, Lab second)
{
    const double stretch =
        1.5 -
        vividness((Hue{first.a, first.b}.length() + Hue{second.a, second.b}.length()) / 2) / 2;
    Hue from{first.a * stretch, first.b};
    Hue to{second.a * stretch, second.b};
    const double chroma1 = from.length();
    const double chroma2 = to.length();
    const double chroma = (chroma1 + chroma2) / 2;
    const double fromMiddle = (first.l + second.l) / 2 - 50;
    const double inLightness =
        (second.l - first.l) /
        (1 + 0.015 * fromMiddle * fromMiddle / std::sqrt(20 + fromMiddle * fromMiddle));
    const double inChroma = (chroma2 - chroma1) / (1 + 0.045 * chroma);
    const double withoutHue = inLightness * inLightness + inChroma * inChroma;
    if (chroma1 * chroma2 == 0)
        return std::sqrt(withoutHue);

    from = from.over(chroma1);
    to = to.over(chroma2);
    Hue mean{from.a + to.a, from.b + to.b};
    double way = from.a * to.b > from.b * to.a ? 1 : -1;
    // Opposite hues have no short way round. The paper takes the one that does not pass 0 degrees.
    if (mean.length() < 1e-9) {
        way = from.b > 0 || (from.b == 0 && from.a > 0) ? 1 : -1;
        mean = from.turnedBy({0, way});
    }
    mean = mean.over(mean.length());
    const double inHue = way * std::sqrt(chroma1 * chroma2) *
                         Hue{to.a - from.a, to.b - from.b}.length() /
                         (1 + 0.015 * chroma * hueWeight(mean));
    return std::sqrt(withoutHue + inHue * inHue + blueRotation(mean, chroma) * inChroma * inHue);
}

/// `pixel` is Y, YA, RGB or RGBA.
template <class T>
DELTASCOPE_HOST_DEVICE Lab labOf(const T* pixel, int channels, double white, Transfer transfer)
{
    const auto light = [&](int c) {
        const T sample = pixel[channels < 3 ? 0 : c];
#ifndef __CUDA_ARCH__
        if constexpr (std::is_unsigned_v<T>) {
            if (transfer == Transfer::Srgb)
                return double{srgbLevels<T>()[sample]};
        }
#endif
        const double share = sample / white;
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
