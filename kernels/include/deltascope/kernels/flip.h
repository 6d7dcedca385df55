#pragma once

#include "deltascope/kernels/colour.h"

/// FLIP, after Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020) and
/// "Visualizing Errors in Rendered High Dynamic Range Images" (2021).
namespace deltascope::kernels {

/// A screen of 3840 pixels, seen from as far away as it is wide.
inline constexpr double defaultPixelsPerDegree = 67.02064;
inline constexpr double leastPixelsPerDegree = 4;
inline constexpr double mostPixelsPerDegree = 300;

enum class ToneMapper { Aces, Hable, Reinhard };

/// At which exposures HDR-FLIP looks at a pair: `count` of them, evenly spaced, in stops.
struct Exposures {
    ToneMapper toneMapper = ToneMapper::Aces;
    double start = 0;
    double stop = 0;
    int count = 1;
};

/// From the exposure that shows the reference's brightest pixel to the one that shows its median.
/// Only finite pixels within the mask count. If the median is black, only the lit pixels count; if
/// the reference has none, the test's do; and if it has none either, there are no exposures.
template <Memory M>
[[nodiscard]] std::optional<Exposures> flipExposures(Context<M>& context, const ColourPair<M>& pair,
                                                     ToneMapper toneMapper);

/// Of the pixels within the mask. In the percentiles each pixel weighs as much as its error, and
/// they are rounded up by at most 2.5e-4.
struct FlipFigures {
    double mean = 0;
    double median = 0;
    double p95 = 0;
    double p99 = 0;
    double max = 0;
    friend bool operator==(const FlipFigures&, const FlipFigures&) = default;
};

/// Fills `map` with each pixel's error from 0 to 1, and pools it. With `exposures` it is HDR-FLIP.
/// Masked pixels get 0. No result depends on the number of threads, and back ends agree within 1e-3
/// for a pixel and 1e-4 for the mean. Throws ShapeError unless all views fit together, and
/// std::invalid_argument for pixels per degree beyond the limits above.
template <Memory M>
[[nodiscard]] FlipFigures flip(Context<M>& context, const ColourPair<M>& pair,
                               std::type_identity_t<View<float, M>> map,
                               const std::optional<Exposures>& exposures = {},
                               double pixelsPerDegree = defaultPixelsPerDegree);

} // namespace deltascope::kernels
