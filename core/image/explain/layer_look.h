#pragma once

#include "core/image/compare/aligned_pair.h"

namespace deltascope::core {

/// How a layer's samples become a picture that can be read. It never changes a figure.
struct LayerLook {
    enum class Kind {
        Colour,
        Range,       ///< Depth and other measures, from the least to the greatest.
        Signed,      ///< Normals and motion, with 0 as middle grey.
        Identifiers, ///< Each value names an object.
    };

    Kind kind = Kind::Colour;
    double black = 0; ///< The sample values that show as black and as white.
    double white = 1;
    /// Where unrelated channels share a layer, such as Z and id, the one that is shown, as grey.
    std::optional<int> channel{};
};

/// The kind follows from the layer's name and type, and the range from a grid of both sides'
/// samples within `area`, which is quick whatever its size. Of unrelated channels, `wanted` is
/// shown, or else the first that differs in the middle of the area.
[[nodiscard]] LayerLook lookOf(const Layer& layer, Rect area, std::optional<int> wanted = {});

/// For colour that goes beyond white, the gain of 1 or less that leaves most of it below. Reports
/// apply it and then roll off the highlights.
[[nodiscard]] std::optional<double> gainForHighRange(const Layer& layer);

} // namespace deltascope::core
