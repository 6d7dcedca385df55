#pragma once

#include "core/image/compare/aligned_pair.h"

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

} // namespace deltascope::core
