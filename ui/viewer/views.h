#pragma once

#include "deltascope/kernels/frame_renderer.h"

#include <QString>

namespace deltascope::ui {

/// In the order of the toolbar.
enum class View {
    Reference,
    Test,
    SideBySide,
    Wipe,
    Flip,
    Blend,
    Difference,
    Signed,
    Relative,
    Highlight,
    Min,
    Max,
    Ratio,
};

struct ViewInfo {
    View view;
    const char* name; ///< For --view.
    const char* title;
    const char* key;
    const char* help;
    kernels::FrameView drawn;
};

[[nodiscard]] std::span<const ViewInfo> allViews();
[[nodiscard]] const ViewInfo& infoOf(View view);
/// Whether the view draws errors through a colour map.
[[nodiscard]] bool isHeatMap(kernels::FrameView view);

} // namespace deltascope::ui
