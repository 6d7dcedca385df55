#include "tests/core/flip_oracle.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace deltascope::testing {

namespace {

using std::numbers::pi;
using Values = std::vector<double>;
using Triple = std::array<double, 3>;

Values tapsOf(int reach, const std::function<double(int)>& tap)
{
    Values taps;
    for (int k = -reach; k <= reach; ++k)
        taps.push_back(tap(k));
    return taps;
}

/// The positive taps sum to 1, and the negative ones to -1.
Values normalised(Values taps)
{
    std::array<double, 2> sums{};
    for (const double tap : taps)
        sums[tap < 0 ? 1 : 0] += std::abs(tap);
    for (double& tap : taps)
        tap /= sums[tap < 0 ? 1 : 0];
    return taps;
}

Values filtered(Values plane, Size size, const Values& across, const Values& down)
{
    const Index reach = std::ssize(across) / 2;
    for (const bool isDown : {false, true}) {
        Values sums(plane.size());
        for (Index i = 0; i < size.area(); ++i) {
            for (Index k = -reach; k <= reach; ++k) {
                const Index x =
                    std::clamp<Index>(i % size.width + (isDown ? 0 : k), 0, size.width - 1);
                const Index y =
                    std::clamp<Index>(i / size.width + (isDown ? k : 0), 0, size.height - 1);
                sums[i] += (isDown ? down : across)[k + reach] * plane[y * size.width + x];
            }
        }
        plane = sums;
    }
    return plane;
}

/// Over white, after clipping.
Triple xyzOf(Triple rgb)
{
    for (double& value : rgb)
        value = std::clamp(value, 0.0, 1.0);
    const auto [r, g, b] = rgb;
    return {(10135552 * r + 8788810 * g + 4435075 * b) / 24577794 / 0.950428545,
            (2613072 * r + 8788810 * g + 887015 * b) / 12288897,
            (1425312 * r + 8788810 * g + 70074185 * b) / 73733382 / 1.088900371};
}

Triple adjustedLab(const Triple& rgb)
{
    Triple f = xyzOf(rgb);
    for (double& t : f)
        t = t > 216.0 / 24389 ? std::cbrt(t) : t * 841 / 108 + 4.0 / 29;
    const double lightness = 116 * f[1] - 16;
    return {lightness, 5 * lightness * (f[0] - f[1]), 2 * lightness * (f[1] - f[2])};
}

double colourDistance(const Triple& a, const Triple& b)
{
    return std::pow(std::abs(a[0] - b[0]) + std::hypot(a[1] - b[1], a[2] - b[2]), 0.7);
}

struct Percept {
    Triple lab;
    double edge = 0;
    double point = 0;
};

std::vector<Percept> perceived(Size size, const Painter& light, double p)
{
    std::array<Values, 3> planes;
    for (Index i = 0; i < size.area(); ++i) {
        const auto at = [&](int c) { return light(i % size.width, i / size.width, c); };
        const auto [x, y, z] = xyzOf({at(0), at(1), at(2)});
        planes[0].push_back(y);
        planes[1].push_back(x - y);
        planes[2].push_back(y - z);
    }
    const auto bell = [&](double b) {
        return tapsOf(static_cast<int>(std::ceil(3 * p * std::sqrt(0.02) / pi)),
                      [&](int k) { return std::exp(-std::pow(pi * k / p, 2) / b); });
    };
    const auto blurred = [&](int plane, double b) {
        return filtered(planes[plane], size, normalised(bell(b)), normalised(bell(b)));
    };
    const auto weight = [&](double a, double b) {
        const Values taps = bell(b);
        return a * std::sqrt(pi / b) * std::pow(std::reduce(taps.begin(), taps.end()), 2);
    };
    const double share = weight(34.1, 0.04) / (weight(34.1, 0.04) + weight(13.5, 0.025));
    const std::array colour{blurred(0, 0.0047), blurred(1, 0.0053), blurred(2, 0.04),
                            blurred(2, 0.025)};

    const double sigma = 0.041 * p;
    const auto gaussianTimes = [&](const std::function<double(int)>& factor) {
        return normalised(tapsOf(static_cast<int>(std::ceil(3 * sigma)), [&](int k) {
            return factor(k) * std::exp(-k * k / (2 * sigma * sigma));
        }));
    };
    const Values g = gaussianTimes([](int) { return 1; });
    const Values g1 = gaussianTimes([](int k) { return -k; });
    const Values g2 = gaussianTimes([&](int k) { return k * k / (sigma * sigma) - 1; });
    const std::array features{filtered(planes[0], size, g1, g), filtered(planes[0], size, g, g1),
                              filtered(planes[0], size, g2, g), filtered(planes[0], size, g, g2)};

    std::vector<Percept> pixels;
    for (Index i = 0; i < size.area(); ++i) {
        const double y = colour[0][i];
        const double x = (y + colour[1][i]) * 0.950428545;
        const double z = (y - std::lerp(colour[3][i], colour[2][i], share)) * 1.088900371;
        pixels.push_back({adjustedLab({3.241003275 * x - 1.537398934 * y - 0.498615861 * z,
                                       -0.969224334 * x + 1.875930071 * y + 0.041554224 * z,
                                       0.055639423 * x - 0.204011202 * y + 1.057148933 * z}),
                          std::hypot(features[0][i], features[1][i]),
                          std::hypot(features[2][i], features[3][i])});
    }
    return pixels;
}

} // namespace

std::vector<double> plainFlip(Size size, const Painter& reference, const Painter& test,
                              double pixelsPerDegree)
{
    const double most = colourDistance(adjustedLab({0, 1, 0}), adjustedLab({0, 0, 1}));
    const double knee = 0.4 * most;
    Values errors(size.area());
    std::ranges::transform(
        perceived(size, reference, pixelsPerDegree), perceived(size, test, pixelsPerDegree),
        errors.begin(), [&](const Percept& a, const Percept& b) {
            const double d = colourDistance(a.lab, b.lab);
            const double colour =
                d < knee ? 0.95 * d / knee : 0.95 + 0.05 * (d - knee) / (most - knee);
            const double feature = std::max(std::abs(a.edge - b.edge), std::abs(a.point - b.point));
            return std::pow(colour, 1 - std::sqrt(feature / std::numbers::sqrt2));
        });
    return errors;
}

} // namespace deltascope::testing
