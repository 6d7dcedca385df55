#pragma once

#include "deltascope/kernels/view.h"
#include "kernels/math/host_device.h"

#include <algorithm>

// Distance in YIQ after Kotsarenko and Ramos, and anti-aliasing after Vysniauskas, as pixelmatch
// 5.3 applies them. Ties decide counts, so the order of the arithmetic matters.

namespace deltascope::kernels::math {

/// A pixel over white, on a scale of 0 to 255.
struct Blended {
    double r = 0;
    double g = 0;
    double b = 0;

    [[nodiscard]] constexpr double y() const
    {
        return r * 0.29889531 + g * 0.58662247 + b * 0.11448223;
    }
    [[nodiscard]] constexpr double i() const
    {
        return r * 0.59597799 - g * 0.27417610 - b * 0.32180189;
    }
    [[nodiscard]] constexpr double q() const
    {
        return r * 0.21147017 - g * 0.52261711 + b * 0.31114694;
    }
};

/// `pixel` is Y, YA, RGB or RGBA. `white` is 255 for bytes and 1 for floats.
template <class T>
DELTASCOPE_HOST_DEVICE Blended overWhite(const T* pixel, int channels, double white)
{
    // Dividing is slow, and floats never need it.
    const auto share = [&](double value) { return std::same_as<T, float> ? value : value / white; };
    const auto level = [&](int c) { return sizeof(T) == 1 ? pixel[c] : share(pixel[c] * 255.0); };
    const int next = channels < 3 ? 0 : 1;
    const Blended colour{level(0), level(next), level(2 * next)};
    if (channels % 2 == 1 || pixel[channels - 1] == white)
        return colour;
    const double alpha = share(pixel[channels - 1]);
    return {255 + (colour.r - 255) * alpha, 255 + (colour.g - 255) * alpha,
            255 + (colour.b - 255) * alpha};
}

/// False if either is NaN.
DELTASCOPE_HOST_DEVICE bool looksAlike(Blended a, Blended b, double threshold)
{
    constexpr double largestDistance = 35215;
    const double y = a.y() - b.y();
    const double i = a.i() - b.i();
    const double q = a.q() - b.q();
    return 0.5053 * y * y + 0.299 * i * i + 0.1957 * q * q <=
           largestDistance * threshold * threshold;
}

/// The pixels within `radius` of one, itself included, as far as the image reaches.
struct Neighbourhood {
    Point first;
    Point last;

    constexpr Neighbourhood(Point centre, Size image, Index radius = 1)
        : first{std::max<Index>(centre.x - radius, 0), std::max<Index>(centre.y - radius, 0)},
          last{std::min(centre.x + radius, image.width - 1),
               std::min(centre.y + radius, image.height - 1)}
    {
    }

    /// The image's border counts as one equal neighbour.
    [[nodiscard]] constexpr int borderCount() const
    {
        return last.x - first.x < 2 || last.y - first.y < 2 ? 1 : 0;
    }
};

/// Whether more than two neighbours have exactly the pixel's samples.
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE bool isInFlatArea(View<const T, M> image, Point at)
{
    const Neighbourhood around(at, image.size());
    const T* centre = image.pixel(at.x, at.y);
    int equal = around.borderCount() - 1; // The centre is counted too.
    for (Index y = around.first.y; y <= around.last.y && equal <= 2; ++y) {
        const T* pixel = image.pixel(around.first.x, y);
        for (Index x = around.first.x; x <= around.last.x; ++x, pixel += image.channels) {
            bool same = true;
            for (int c = 0; c < image.channels; ++c)
                same &= pixel[c] == centre[c];
            equal += same ? 1 : 0;
        }
    }
    return equal > 2;
}

/// Whether a pixel of `image` lies on a slope between a darker and a brighter neighbour, one of
/// which is in a flat area of both images.
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE bool isAntialiased(View<const T, M> image, View<const T, M> other, Point at,
                                          double white)
{
    const Neighbourhood around(at, image.size());
    const double own = overWhite(image.pixel(at.x, at.y), image.channels, white).y();
    int equal = around.borderCount();
    double lowest = 0;
    double highest = 0;
    Point brightest;
    Point darkest;
    for (Index x = around.first.x; x <= around.last.x; ++x) {
        for (Index y = around.first.y; y <= around.last.y; ++y) {
            if (Point{x, y} == at)
                continue;
            const double step = own - overWhite(image.pixel(x, y), image.channels, white).y();
            if (step == 0 && ++equal > 2)
                return false;
            if (step < lowest) {
                lowest = step;
                brightest = {x, y};
            } else if (step > highest) {
                highest = step;
                darkest = {x, y};
            }
        }
    }
    if (lowest == 0 || highest == 0)
        return false;
    return (isInFlatArea(image, brightest) && isInFlatArea(other, brightest)) ||
           (isInFlatArea(image, darkest) && isInFlatArea(other, darkest));
}

} // namespace deltascope::kernels::math
