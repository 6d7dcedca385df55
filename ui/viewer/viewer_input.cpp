#include "ui/viewer/viewer_input.h"

#include <QKeyEvent>

#include <cmath>

namespace deltascope::ui {
namespace {

constexpr double grip = 7; ///< How near a handle the pointer must be, in widget units.

QPoint directionOf(int key)
{
    return {int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
            int{key == Qt::Key_Down} - int{key == Qt::Key_Up}};
}

} // namespace

ViewerInput::ViewerInput(ImageViewer& viewer, DisplayModel& display, MaskTool& tool)
    : QObject(&viewer), m_viewer(viewer), m_display(display), m_tool(tool)
{
    viewer.installEventFilter(this);
    connect(&tool, &MaskTool::changed, this, [this] { showPointer(m_last); });
}

void ViewerInput::zoomTo(double zoom)
{
    const PaneMapping pane = m_viewer.panes().front();
    QPointF anchor = pane.area.center();
    if (const auto pixel = m_viewer.cursorPixel();
        pixel && pane.area.contains(pane.toWidget(centreOf(*pixel))))
        anchor = pane.toWidget(centreOf(*pixel));
    m_viewer.steer([&](Viewport& viewport) { viewport.zoomTo(zoom, anchor * pane.pixelRatio); });
}

bool ViewerInput::eventFilter(QObject* /*watched*/, QEvent* event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        press(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseMove:
        move(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseButtonRelease:
        release();
        return true;
    case QEvent::MouseButtonDblClick:
        if (m_tool.tool() == Tool::Pan)
            zoomAt(static_cast<QMouseEvent*>(event)->position(), 4);
        else
            press(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        zoomAt(wheel->position(), std::exp2(wheel->angleDelta().y() / 360.0));
        return true;
    }
    case QEvent::NativeGesture:
        if (const auto* pinch = static_cast<QNativeGestureEvent*>(event);
            pinch->gestureType() == Qt::ZoomNativeGesture)
            zoomAt(pinch->position(), 1 + pinch->value());
        return true;
    case QEvent::KeyPress:
        return key(*static_cast<QKeyEvent*>(event));
    default:
        return false;
    }
}

void ViewerInput::press(const QSinglePointEvent& event)
{
    release();
    m_viewer.setFocus();
    m_pressed = m_last = event.position();
    if (event.button() == Qt::LeftButton && onDivider(m_pressed)) {
        m_drag = Drag::Divider;
    } else if (event.button() == Qt::LeftButton && m_tool.tool() != Tool::Pan) {
        m_drag = Drag::Tool;
        const PaneMapping pane = m_viewer.paneAt(m_pressed);
        m_tool.press(pane.toImage(m_pressed), grip / pane.scale());
    } else {
        m_drag = Drag::Pan;
    }
    showPointer(m_pressed);
}

void ViewerInput::move(const QSinglePointEvent& event)
{
    const QPointF position = event.position();
    const QPointF moved = position - std::exchange(m_last, position);
    if (m_drag == Drag::Pan)
        m_viewer.steer(
            [&](Viewport& viewport) { viewport.panBy(moved * m_viewer.devicePixelRatioF()); });
    if (m_drag == Drag::Divider)
        m_display.set(&Display::split, std::clamp(position.x() / m_viewer.width(), 0.0, 1.0));
    const QPointF at =
        m_viewer.paneAt(m_drag == Drag::None ? position : m_pressed).toImage(position);
    m_tool.drag(at);
    m_viewer.setCursorPixel(pixelAt(at));
    showPointer(position);
}

void ViewerInput::release()
{
    m_drag = Drag::None;
    m_tool.release();
    showPointer(m_last);
}

void ViewerInput::zoomAt(QPointF position, double factor)
{
    const PaneMapping pane = m_viewer.paneAt(position);
    m_viewer.steer([&](Viewport& viewport) {
        viewport.zoomTo(viewport.zoom() * factor,
                        (position - pane.area.topLeft()) * pane.pixelRatio);
    });
}

bool ViewerInput::key(const QKeyEvent& event)
{
    const QPoint direction = directionOf(event.key());
    const bool paging = event.key() == Qt::Key_PageUp || event.key() == Qt::Key_PageDown;
    if (paging || (!direction.isNull() && event.modifiers().testFlag(Qt::ControlModifier))) {
        m_viewer.steer([&](Viewport& viewport) {
            const double page =
                (event.key() == Qt::Key_PageUp ? 1.8 : -1.8) * viewport.paneCentre().y();
            viewport.panBy(paging ? QPointF(0, page)
                                  : QPointF(direction) * -viewport.paneCentre().y() / 3);
        });
    } else if (!direction.isNull()) {
        stepCursor(direction, event.modifiers().testFlag(Qt::AltModifier) ? 16 : 1);
    } else if (event.key() == Qt::Key_Space && m_tool.tool() != Tool::Pan &&
               m_viewer.cursorPixel()) {
        if (m_tool.dragging())
            m_tool.release();
        else
            m_tool.press(centreOf(*m_viewer.cursorPixel()), 0);
    } else {
        return false;
    }
    return true;
}

void ViewerInput::stepCursor(QPoint direction, int pixels)
{
    const Viewport& current = m_viewer.viewport();
    const QPointF from =
        m_viewer.cursorPixel() ? centreOf(*m_viewer.cursorPixel()) : current.visibleArea().center();
    const QPointF wanted = from + direction * pixels;
    const QPointF to(std::clamp(wanted.x(), 0.5, current.imageSize().width() - 0.5),
                     std::clamp(wanted.y(), 0.5, current.imageSize().height() - 0.5));
    if (!current.visibleArea().contains(to))
        m_viewer.steer([to](Viewport& viewport) { viewport.centreOn(to); });
    m_tool.drag(to);
    m_viewer.setCursorPixel(pixelAt(to));
}

bool ViewerInput::onDivider(QPointF position) const
{
    const Display& display = m_display.current();
    return display.view == View::Wipe &&
           std::abs(position.x() - display.split * m_viewer.width()) <= grip;
}

void ViewerInput::showPointer(QPointF position)
{
    if (m_drag == Drag::Divider || (m_drag == Drag::None && onDivider(position)))
        m_viewer.setCursor(Qt::SplitHCursor);
    else if (m_drag == Drag::Pan)
        m_viewer.setCursor(Qt::ClosedHandCursor);
    else
        m_viewer.setCursor(m_tool.tool() == Tool::Pan ? Qt::ArrowCursor : Qt::CrossCursor);
}

} // namespace deltascope::ui
