#pragma once

#include "core/image/layout/anchors.h"

namespace deltascope::core::layout {

/// More moves than this are of no use to a reader, and would take long to sort out.
inline constexpr std::size_t mostSeeds = 200;

/// Blocks that moved, each around anchors that agree. They overlap in neither image, and may hold
/// small edits.
[[nodiscard]] std::vector<Block> seedsFrom(const Matcher& matcher, std::vector<Anchor> anchors);

} // namespace deltascope::core::layout
