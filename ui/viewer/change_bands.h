#pragma once

#include "ui/session/outcome.h"
#include "ui/viewer/viewport.h"

class QPainter;

namespace deltascope::ui {

/// Where the test's pane must be to show the same content as the middle of the reference's.
[[nodiscard]] kernels::Placement placementInStep(const Viewport& viewport,
                                                 std::span<const core::Change> changes);

/// Joins each change's place in the reference's pane to its place in the test's, as a text diff
/// joins hunks.
void drawChangeBands(QPainter& painter, const PaneMapping& reference, const PaneMapping& test,
                     core::Index referenceWidth, std::span<const Finding* const> findings);

} // namespace deltascope::ui
