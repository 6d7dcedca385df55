#pragma once

#include "deltascope/kernels/compare.h"
#include "kernels/math/host_device.h"

namespace deltascope::kernels::math {

/// Adds the figures of further pixels. Only the rounding of the sums depends on the order of calls.
DELTASCOPE_HOST_DEVICE void merge(ChannelFigures& total, const ChannelFigures& part)
{
    const bool earlier =
        part.at.y < total.at.y || (part.at.y == total.at.y && part.at.x < total.at.x);
    if (part.maxError > total.maxError || (part.maxError == total.maxError && earlier)) {
        total.maxError = part.maxError;
        total.at = part.at;
    }
    if (part.maxReference > total.maxReference)
        total.maxReference = part.maxReference;
    total.sumErrors += part.sumErrors;
    total.sumSquaredErrors += part.sumSquaredErrors;
}

/// How many tiles across and down cover an image.
constexpr Size tileGrid(Size image)
{
    return {(image.width + tileSize.width - 1) / tileSize.width,
            (image.height + tileSize.height - 1) / tileSize.height};
}

} // namespace deltascope::kernels::math
