#pragma once

#include "core/model/result.h"
#include "ui/viewer/display.h"
#include "ui/viewer/viewport.h"

#include <QImage>

class QColor;
class QFontMetrics;
class QPainter;

namespace deltascope::ui {

/// All that is drawn over a frame with lines and text.
struct Annotations {
    const ShownLayer& shown;
    const kernels::FrameRequest& request;
    QImage picture; ///< The frame, unless it is in device memory.
    std::vector<PaneMapping> panes;
    const core::Options& options;
    std::span<const Finding> findings;
    bool realigned = false; ///< The test's moves are undone, so all is at the reference's places.
    std::optional<Finding> current;
    std::optional<core::Rect> selectedBox;
    std::optional<core::Point> cursor;
    std::optional<double> brushSize; ///< Drawn around the cursor.

    void paint(QPainter& painter) const;
};

/// The colour of a finding's mark, on the picture and in the panel.
[[nodiscard]] QColor colourOf(Finding::Kind kind);

/// The height that the captions Reference and Test take at the top of a pane.
[[nodiscard]] int captionRoom(const QFontMetrics& font);

} // namespace deltascope::ui
