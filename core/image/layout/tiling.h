#pragma once

#include "core/image/layout/matcher.h"

namespace deltascope::core::layout {

/// Where each pixel of the test has come from. Every pixel of either image is in exactly one block
/// or gap. A block's pixels need not all match.
struct Tiling {
    std::vector<Block> blocks;
    /// The first blocks, as they were before they grew: content that moved lies all around them.
    std::vector<Block> seeds;
    Area onlyInTest;
    Area onlyInReference;
};

/// The images as they lie, meeting at the top left.
[[nodiscard]] Tiling tilingInPlace(const Matcher& matcher);

/// Nothing unless some content has moved. Throws Cancelled.
[[nodiscard]] std::optional<Tiling> tilingWithMoves(const Matcher& matcher,
                                                    const std::stop_token& stop);

} // namespace deltascope::core::layout
