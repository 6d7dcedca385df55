#pragma once

#include "deltascope/kernels/flip.h"

/// What FLIP's back ends share.
namespace deltascope::kernels::flipping {

/// How far the filters reach to each side.
struct Reach {
    int sharp = 0;   ///< Luminance and red-green.
    int feature = 0; ///< Edges and points.
    int wide = 0;    ///< Blue-yellow, which reaches furthest.
    friend constexpr bool operator==(const Reach&, const Reach&) = default;
};

/// At the default pixels per degree. The back ends have unrolled loops for it.
inline constexpr Reach usualReach{5, 9, 10};
inline constexpr int longestReach = 41;

/// A filter's weights from its centre outward. The slope is odd, and all others are even.
using Taps = std::array<float, longestReach + 1>;

/// Each is applied down the columns first, which gives the plane of the same number.
enum Filter {
    Luminance,
    RedGreen,
    BlueYellow,
    BlueYellowCore,
    Smooth,
    Slope,
    Curvature,
    FilterCount
};

struct Filters {
    Reach reach;
    std::array<Taps, FilterCount> taps{};
};

/// Throws std::invalid_argument.
[[nodiscard]] Filters filtersFor(double pixelsPerDegree);

/// (a v^2 + b v) / (c v^2 + d v + e), or else Reinhard's mapper, or nothing for LDR-FLIP.
struct ToneCurve {
    enum class Kind { None, Rational, Reinhard };

    Kind kind = Kind::None;
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    float e = 0;
    double nearWhite = 1; ///< The value that is mapped to 0.85.
};

[[nodiscard]] ToneCurve curveOf(ToneMapper mapper);

/// All that a back end needs beside the images.
struct Plan {
    Filters filters;
    ToneCurve curve;
    int exposures = 1;
    float firstStop = 0;
    float stopStep = 0;
};

[[nodiscard]] Plan planFor(const std::optional<Exposures>& exposures, double pixelsPerDegree);

} // namespace deltascope::kernels::flipping
