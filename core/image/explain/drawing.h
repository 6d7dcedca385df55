#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/change.h"

namespace deltascope::core {

/// An area of a page in square blocks, each of which becomes one pixel of a picture.
struct Framing {
    Rect area;
    Index block = 1;

    [[nodiscard]] Size size() const
    {
        return {(area.width + block - 1) / block, (area.height + block - 1) / block};
    }

    /// The part of the area that becomes row `y`.
    [[nodiscard]] Rect stripAt(Index y) const
    {
        return intersection({area.x, area.y + y * block, area.width, block}, area);
    }
};

/// A sample from 0 to 1. NaN gives 0.
[[nodiscard]] inline float shareOfWhite(double sample, double perWhite)
{
    return sample > 0 ? static_cast<float>(std::min(sample * perWhite, 1.0)) : 0;
}

/// A PNG file: differing pixels by their error and excused ones in blue, over the faded reference.
/// A block shows its worst pixel. `maxError` is the reported error at the top of the colour scale.
/// If the page's `changes` include moves, it is drawn over the test and shows them instead.
[[nodiscard]] std::string differencePicture(const Evidence& evidence, const Framing& framing,
                                            double maxError, std::span<const Change> changes);

enum class Packing { Png, Jpeg };

/// A file that shows the layer's reference or test: `side` is one of the two. Blocks are averaged,
/// floating-point colour is taken as linear light, and other layers are shown by lookOf().
[[nodiscard]] std::string sidePicture(const Layer& layer, const Pixels& side,
                                      const Framing& framing, Packing packing);

} // namespace deltascope::core
