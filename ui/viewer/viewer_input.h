#pragma once

#include "ui/viewer/image_viewer.h"

class QSinglePointEvent;

namespace deltascope::ui {

/// The mouse, the touchpad and the keys that move something in an ImageViewer.
class ViewerInput final : public QObject {
    Q_OBJECT
public:
    ViewerInput(ImageViewer& viewer, DisplayModel& display, MaskTool& tool);

    /// About the probe's pixel if that is in view, and otherwise about the middle.
    void zoomTo(double zoom);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag { None, Pan, Divider, Tool };

    void press(const QSinglePointEvent& event);
    void move(const QSinglePointEvent& event);
    void release();
    void zoomAt(QPointF position, double factor);
    bool key(const QKeyEvent& event);
    void stepCursor(QPoint direction, int pixels);
    [[nodiscard]] bool onDivider(QPointF position) const;
    void showPointer(QPointF position);

    ImageViewer& m_viewer;
    DisplayModel& m_display;
    MaskTool& m_tool;
    Drag m_drag = Drag::None;
    QPointF m_pressed; ///< A drag stays in the pane where it began.
    QPointF m_last;
};

} // namespace deltascope::ui
