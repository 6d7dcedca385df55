#pragma once

#include "core/model/metrics.h"
#include "deltascope/kernels/frame_renderer.h"

#include <QString>

namespace deltascope::ui {

/// In the order of the toolbar. The maps of metrics follow, and have no names here.
enum class View : int {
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
    QString name; ///< For --view.
    QString title;
    QString key;
    QString help;
    kernels::FrameView drawn;
    const core::Metric* metric = nullptr; ///< If set, the view is its map.
    View view{};
};

[[nodiscard]] std::span<const ViewInfo> allViews();
[[nodiscard]] const ViewInfo& infoOf(View view);
/// Whether the view draws errors through a colour map.
[[nodiscard]] bool isHeatMap(kernels::FrameView view);

} // namespace deltascope::ui
