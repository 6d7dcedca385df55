#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"

/// Each proof tests one explanation on all the pixels that it speaks of, and gives up at the first
/// that contradicts it.
namespace deltascope::core::proofs {

/// The only page that differs. Its sides have one size, and no NaN or Inf meets another value.
struct Case {
    const Evidence& evidence;
    std::vector<ChannelResult> changed; ///< The channels with an error.
    Index compared = 0;
    Index unequal = 0;
    Rect bounds; ///< Around the unequal pixels.

    [[nodiscard]] const Layer& layerOf(const ChannelResult& channel) const
    {
        return evidence.page->layers[channel.layer];
    }
};

using Finding = std::optional<Diagnosis>;

// What became of the values.
[[nodiscard]] Finding hiddenColour(const Case& subject);
[[nodiscard]] Finding alphaOnly(const Case& subject);
[[nodiscard]] Finding channelsSwapped(const Case& subject);
[[nodiscard]] Finding offset(const Case& subject);
[[nodiscard]] Finding rounding(const Case& subject);
[[nodiscard]] Finding gain(const Case& subject);
[[nodiscard]] Finding antialiasing(const Case& subject);

// What became of the places.
[[nodiscard]] Finding moved(const Case& subject);
[[nodiscard]] Finding flipped(const Case& subject);

} // namespace deltascope::core::proofs
