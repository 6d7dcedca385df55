#pragma once

#include "core/image/layout/matcher.h"

namespace deltascope::core::layout {

/// A corner in the test whose surroundings look like those of a corner in the reference. It only
/// proposes a move: nothing has been compared yet.
struct Anchor {
    Point at;
    Point shift; ///< From the reference's corner to the test's.
};

struct Anchors {
    std::vector<Anchor> unique; ///< Of patterns that each image has once.
    /// For pages that only repeat themselves. Of the other patterns' first places and last places,
    /// those that have the commonest shift.
    std::vector<Anchor> repeated;
};

/// Looks only at rows in which the images differ.
[[nodiscard]] Anchors findAnchors(const Matcher& matcher);

} // namespace deltascope::core::layout
