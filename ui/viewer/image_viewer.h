#pragma once

#include "ui/session/image_controller.h"
#include "ui/viewer/display.h"
#include "ui/viewer/mask_tool.h"
#include "ui/viewer/presenter.h"
#include "ui/viewer/viewport.h"

namespace deltascope::ui {

class Minimap;

/// Shows the controller's pair: orders a frame whenever what should be seen changes, and presents
/// it with its annotations. Mouse and keys are ViewerInput's job.
class ImageViewer final : public QWidget {
    Q_OBJECT
public:
    ImageViewer(ImageController& controller, const CriteriaModel& criteria,
                const DisplayModel& display, MaskTool& tool, PresenterKind presenter);

    [[nodiscard]] const Viewport& viewport() const { return m_viewport; }
    /// Pans or zooms.
    void steer(const std::function<void(Viewport&)>& change);
    /// As they will be in the next frame.
    [[nodiscard]] std::vector<PaneMapping> panes() const;
    /// The one under a widget position.
    [[nodiscard]] PaneMapping paneAt(QPointF position) const;

    /// The pixel that the probe reads, moved by the mouse and by the arrow keys.
    [[nodiscard]] std::optional<core::Point> cursorPixel() const { return m_cursor; }
    void setCursorPixel(std::optional<core::Point> pixel);
    void setCurrentFinding(const Finding& finding);

    [[nodiscard]] const Frame& frame() const { return m_frame; }
    [[nodiscard]] Presenter& presenter() { return *m_presenter; }
    /// How frames reach the screen, such as "CUDA-GL interop".
    [[nodiscard]] QString path() const;

signals:
    void frameShown();
    void cursorMoved();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] kernels::Size frameSize() const;
    void refresh();
    void redraw();
    void present(const Frame& frame);
    void annotate(QPainter& painter);
    [[nodiscard]] std::optional<OverlayFacts> overlayFacts() const;

    ImageController& m_controller;
    const CriteriaModel& m_criteria;
    const DisplayModel& m_display;
    MaskTool& m_tool;
    Viewport m_viewport;
    std::optional<core::Point> m_cursor;
    std::optional<Finding> m_currentFinding;
    std::optional<FrameOrder> m_ordered;
    bool m_overviewStale = true;
    Frame m_frame;
    bool m_frameIsNew = false; ///< It has not been painted yet.
    std::unique_ptr<Presenter> m_presenter;
    Minimap* m_minimap;
};

} // namespace deltascope::ui
