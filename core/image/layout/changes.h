#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"
#include "deltascope/kernels/classify.h"

/// Follows content that moved, as a text diff follows lines.
///
/// Corners whose surroundings are unique in both images propose shifts (anchors.h). Neighbours
/// that agree become blocks (seeds.h), which grow for as far as their pixels match, and what they
/// leave is paired where it can be (tiling.h). Then every pixel of every block is compared.

namespace deltascope::core::layout {

/// What changed on a page, in reading order. `regions` are its differences in place, which are the
/// changes if nothing moved. Throws Cancelled.
[[nodiscard]] std::vector<Change> changesOf(const Evidence& evidence, std::size_t page,
                                            std::span<const Region> regions,
                                            const std::stop_token& stop);

/// The pixels that only the wider or taller image has, unless they are plain background.
[[nodiscard]] Index countBeyondOverlap(const Evidence& evidence);

struct StatesAfterMoves {
    kernels::HostBuffer<PixelState> states;
    kernels::StateCounts counts; ///< They include changes beyond the overlap, which has no states.
};

/// Excuses what only moved, and the plain background that it uncovered. Nothing if no content
/// moved. Throws Cancelled.
[[nodiscard]] std::optional<StatesAfterMoves> excuseMoves(const Evidence& evidence,
                                                          const std::stop_token& stop);

} // namespace deltascope::core::layout
