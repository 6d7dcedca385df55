#pragma once

#include "deltascope/kernels/colour.h"
#include "kernels/math/host_device.h"

#include <algorithm>
#include <cmath>
#include <vector>

// From stored samples to linear light, for every measure of colour.

namespace deltascope::kernels::math {

using Rgb = std::array<float, 3>;
using Matrix = std::array<std::array<double, 3>, 3>;

/// From linear RGB to XYZ, with each of X, Y and Z over that of white.
constexpr Matrix rgbToXyz()
{
    Matrix rows{
        {{10135552, 8788810, 4435075}, {2613072, 8788810, 887015}, {1425312, 8788810, 70074185}}};
    for (auto& row : rows) {
        const double white = row[0] + row[1] + row[2];
        for (double& weight : row)
            weight /= white;
    }
    return rows;
}

DELTASCOPE_HOST_DEVICE float luminanceOf(const Rgb& colour)
{
    return 0.2126F * colour[0] + 0.7152F * colour[1] + 0.0722F * colour[2];
}

template <std::floating_point Real>
DELTASCOPE_HOST_DEVICE Real decodeSrgb(Real value)
{
    return value <= Real(0.04045) ? value / Real(12.92)
                                  : std::pow((value + Real(0.055)) / Real(1.055), Real(2.4));
}

enum class Side { Reference, Test };

/// A ColourPair whose sample type is known.
template <class T, Memory M>
struct Colours {
    View<const T, M> reference;
    View<const T, M> test;
    View<const T, M> fallback;
    MaskView<M> mask;
    std::array<int, 3> rgb{};
    std::array<bool, 3> compared{};
    bool leavesOut = false; ///< Whether the mask or `compared` may leave a sample out.
    float white = 1;
    Transfer referenceTransfer = Transfer::Srgb;
    Transfer testTransfer = Transfer::Srgb;
    /// Unless null, the light of each level of unsigned integers in sRGB.
    const float* levels = nullptr;

    [[nodiscard]] constexpr Size size() const { return test.size(); }
    [[nodiscard]] constexpr bool isMasked(Index x, Index y) const
    {
        return !mask.empty() && mask.row(y)[x] == 0;
    }
    [[nodiscard]] constexpr const View<const T, M>& image(Side side) const
    {
        return side == Side::Test ? test : reference;
    }
    [[nodiscard]] constexpr Transfer transfer(Side side) const
    {
        return side == Side::Test ? testTransfer : referenceTransfer;
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE float lightOf(T sample, Transfer curve) const
    {
        if (curve == Transfer::Linear)
            return white == 1 ? static_cast<float>(sample) : static_cast<float>(sample) / white;
        if constexpr (std::is_unsigned_v<T>) {
            if (levels)
                return levels[sample];
        }
        return decodeSrgb(static_cast<float>(sample) / white);
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE Rgb at(Side side, Index x, Index y) const
    {
        const T* own = image(side).pixel(x, y);
        const bool masked = leavesOut && isMasked(x, y);
        const auto light = [&](int c) {
            const bool leftOut = leavesOut && (masked || !compared[c]);
            return lightOf((leftOut ? fallback.pixel(x, y) : own)[rgb[c]],
                           leftOut ? referenceTransfer : transfer(side));
        };
        return {light(0), light(1), light(2)};
    }

    /// Whether each pixel's light follows from its own samples by the cheapest way for the type,
    /// which plainLight() takes.
    [[nodiscard]] constexpr bool isPlain() const
    {
        const Transfer usual = std::is_unsigned_v<T> ? Transfer::Srgb : Transfer::Linear;
        return !leavesOut && referenceTransfer == usual && testTransfer == usual &&
               (std::is_unsigned_v<T> ? levels != nullptr : white == 1);
    }
    [[nodiscard]] DELTASCOPE_HOST_DEVICE Rgb plainLight(const T* pixel) const
    {
        if constexpr (std::is_unsigned_v<T>)
            return {levels[pixel[rgb[0]]], levels[pixel[rgb[1]]], levels[pixel[rgb[2]]]};
        else
            return {static_cast<float>(pixel[rgb[0]]), static_cast<float>(pixel[rgb[1]]),
                    static_cast<float>(pixel[rgb[2]])};
    }

    /// True only if both sides have the same light here.
    [[nodiscard]] DELTASCOPE_HOST_DEVICE bool isSame(Index x, Index y) const
    {
        const T* before = reference.pixel(x, y);
        const T* after = test.pixel(x, y);
        bool same = referenceTransfer == testTransfer;
        for (int c = 0; c < 3; ++c)
            same &= !compared[c] || before[rgb[c]] == after[rgb[c]];
        return same || isMasked(x, y);
    }
};

template <class T>
const float* srgbLevels()
{
    static const std::vector<float> levels = [] {
        constexpr double white = std::numeric_limits<T>::max();
        std::vector<float> all(static_cast<std::size_t>(white) + 1);
        for (int level = 0; float& light : all)
            light = static_cast<float>(decodeSrgb(level++ / white));
        return all;
    }();
    return levels.data();
}

/// Returns `work(colours)`. Throws ShapeError unless the pair's views and `map` fit together.
template <Memory M, class Work>
auto withColours(const ColourPair<M>& pair, View<float, M> map, const Work& work)
{
    const auto typed = [&]<class T>(View<const T, M> test) {
        const auto alike = [&](const AnyView<M>& other) {
            const auto* view = std::get_if<View<const T, M>>(&other);
            if (!view || view->size() != test.size() || view->channels != test.channels)
                throw ShapeError("the images of a colour pair differ in shape or type");
            return *view;
        };
        if ((!pair.mask.empty() && pair.mask.size() != test.size()) ||
            (!map.empty() && map.size() != test.size()))
            throw ShapeError("the mask or the map of a colour pair has another size");
        Colours<T, M> colours{.reference = alike(pair.reference),
                              .test = test,
                              .fallback = alike(pair.fallback.value_or(pair.reference)),
                              .mask = pair.mask,
                              .rgb = pair.rgb,
                              .leavesOut = !pair.mask.empty(),
                              .white = static_cast<float>(pair.white),
                              .referenceTransfer = pair.referenceTransfer,
                              .testTransfer = pair.testTransfer};
        for (int c = 0; c < 3; ++c) {
            if (pair.rgb[c] < 0 || pair.rgb[c] >= test.channels)
                throw ShapeError("a colour pair names a channel that its images lack");
            colours.compared[c] = pair.compared[pair.rgb[c]];
            colours.leavesOut |= !colours.compared[c];
        }
        if constexpr (std::is_unsigned_v<T> && M == Memory::Host)
            colours.levels = srgbLevels<T>();
        return work(colours);
    };
    return std::visit(typed, pair.test);
}

} // namespace deltascope::kernels::math
