#pragma once

#include "core/image/layout/tiling.h"
#include "core/model/result.h"

namespace deltascope::core::layout {

/// Adds what only one image has, as insertions and removals. Plain background is left out, unless
/// it is the space by which the rest of the page was pushed. A gap takes in those of the `changes`
/// that touch it and are blank in the other image.
void addGaps(const Matcher& matcher, const Tiling& tiling, std::vector<Change>& changes);

/// Whether a broad part of the page moved toward or away from its far edge, and reaches that edge.
[[nodiscard]] bool reachesFarEdge(const Matcher& matcher, const Block& block);

} // namespace deltascope::core::layout
