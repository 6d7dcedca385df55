#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/image/display/display_views.h"
#include "ui/session/frame.h"

namespace deltascope::ui {

/// The views of the config that $OCIO names, or else the built-in ones.
struct ColourViews {
    std::vector<core::DisplayView> views;
    std::string problem; ///< Why the config is not used, if there is one.
};

/// Reads the config on the first call. Safe on any thread.
[[nodiscard]] const ColourViews& colourViews();

/// Gives the request the tables that the order's view and the files' tags need. Returns what went
/// wrong, if anything did: the picture is then shown as sRGB. Not for the GUI thread.
[[nodiscard]] std::string addDisplayTables(const core::AlignedPair& pair, const FrameOrder& order,
                                           kernels::FrameRequest& request);

} // namespace deltascope::ui
