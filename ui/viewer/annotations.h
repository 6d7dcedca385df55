#pragma once

#include "core/model/result.h"
#include "ui/viewer/display.h"
#include "ui/viewer/viewport.h"

class QFontMetrics;
class QPainter;

namespace deltascope::ui {

/// All that is drawn over a frame with lines and text.
struct Annotations {
    const ShownLayer& shown;
    const kernels::FrameRequest& request;
    std::vector<PaneMapping> panes;
    const core::Options& options;
    std::span<const core::Region> regions;
    std::optional<std::size_t> currentRegion;
    std::optional<core::Rect> selectedBox;
    std::optional<core::Point> cursor;
    std::optional<double> brushSize; ///< Drawn around the cursor.

    void paint(QPainter& painter) const;
};

/// The height that the captions Reference and Test take at the top of a pane.
[[nodiscard]] int captionRoom(const QFontMetrics& font);

} // namespace deltascope::ui
