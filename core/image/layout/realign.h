#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/model/change.h"

namespace deltascope::core::layout {

/// The pair with its moves undone, to be looked at: on each page that has any, the test's content
/// is put back where the reference has it. Insertions are then absent, and removals are blank.
[[nodiscard]] AlignedPair withMovesUndone(AlignedPair pair, std::span<const Change> changes);

/// How far the test's content lies from the reference's, on average over an area of the reference.
/// It changes gradually as the area crosses an insertion.
[[nodiscard]] std::array<double, 2> meanShiftOver(Rect area, std::span<const Change> changes);

} // namespace deltascope::core::layout
