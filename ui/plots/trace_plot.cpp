#include "ui/plots/trace_plot.h"

#include "ui/plots/painter_canvas.h"
#include "ui/session/text.h"

#include <QMouseEvent>

#include <cmath>
#include <numeric>

namespace deltascope::ui {
namespace {

core::AxisRange around(double middle, double length)
{
    return {middle - length / 2, middle + length / 2};
}

double middleOf(core::AxisRange range)
{
    return std::midpoint(range.from, range.to);
}

} // namespace

TracePlot::TracePlot(TraceController& controller) : m_controller(controller)
{
    setAccessibleName(tr("Trace plot"));
    setAccessibleDescription(
        tr("Left and Right move cursor A, and with Shift cursor B. With Ctrl they pan."));
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(320, 240);
    connect(&controller, &TraceController::modelChanged, this, &TracePlot::takeModel);
    connect(&controller, &TraceController::frameReady, this, [this](const Plotted& plotted) {
        m_plotted = plotted;
        update();
    });
}

const core::ChannelResult* TracePlot::channel() const
{
    const core::PlotModel* model = m_controller.model();
    return model && m_signal < model->pair().result().channels.size()
               ? &model->pair().result().channels[m_signal]
               : nullptr;
}

void TracePlot::setSignal(std::size_t signal)
{
    m_signal = signal;
    m_signalName = channel() ? channel()->name : std::string();
    refresh();
}

core::Component TracePlot::component() const
{
    return channel() && channel()->signal->complex ? m_component : core::Component::Real;
}

void TracePlot::setComponent(core::Component component)
{
    m_component = component;
    refresh();
}

core::AxisRange TracePlot::range() const
{
    const core::AxisRange extent =
        m_controller.model() ? m_controller.model()->pair().extent() : core::AxisRange();
    return m_range.value_or(
        around(middleOf(extent), extent.length() > 0 ? 1.02 * extent.length()
                                                     : std::max(2.0, std::abs(extent.from) / 8)));
}

void TracePlot::fit()
{
    m_range.reset();
    refresh();
}

void TracePlot::zoomBy(double factor)
{
    const bool onCursor = m_cursors[0] && area().shows(m_cursors[0]->position);
    zoomAbout(onCursor ? m_cursors[0]->position : middleOf(range()), factor);
}

void TracePlot::frameRows(core::Place first, core::Place last)
{
    if (!channel())
        return;
    const core::ComparedTraces& pair = m_controller.model()->pair();
    const double step = pair.extent().length() /
                        static_cast<double>(std::max<core::Index>(pair.result().compared, 1));
    setRange(around(middleOf({first.position, last.position}),
                    std::max(2.5 * (last.position - first.position), 60 * step)));
}

std::optional<core::CursorValues> TracePlot::reading(std::size_t cursor) const
{
    if (!channel() || !m_cursors.at(cursor))
        return {};
    return m_controller.model()->valuesInRow(m_signal, component(), m_cursors.at(cursor)->row);
}

void TracePlot::setCursorRow(std::size_t cursor, core::Index row)
{
    if (!channel())
        return;
    const core::CursorValues values = m_controller.model()->valuesInRow(m_signal, component(), row);
    m_cursors.at(cursor) = core::Place{values.row, values.position};
    update();
    emit changed();
}

void TracePlot::takeModel()
{
    const core::PlotModel* model = m_controller.model();
    if (!model || model->pair().result().channels.empty()) {
        m_plotted = {};
        m_cursors = {};
        refresh();
        return;
    }
    const core::PairResult& result = model->pair().result();
    if (!channel() || channel()->name != m_signalName) {
        const auto same =
            std::ranges::find(result.channels, m_signalName, &core::ChannelResult::name);
        m_signal = same == result.channels.end() ? core::signalsWorstFirst(result).front()
                                                 : same - result.channels.begin();
    }
    for (std::optional<core::Place>& cursor : m_cursors) {
        if (cursor) { // The rows may be others now.
            const core::CursorValues values =
                model->valuesAt(m_signal, component(), cursor->position);
            cursor = core::Place{values.row, values.position};
        }
    }
    setSignal(m_signal);
}

void TracePlot::refresh()
{
    if (channel())
        m_controller.draw({m_signal, component(), range(),
                           std::max(1, qRound(area().width() * devicePixelRatioF()))});
    update();
    emit changed();
}

void TracePlot::setRange(core::AxisRange wanted)
{
    if (!channel())
        return;
    const core::AxisRange extent = m_controller.model()->pair().extent();
    // No closer than doubles can resolve.
    const double shortest = std::max(std::abs(middleOf(wanted)) * 1e-13, extent.length() * 1e-15);
    m_range = around(std::clamp(middleOf(wanted), extent.from, extent.to),
                     std::max(wanted.length(), shortest));
    if (wanted.length() > 1.03 * extent.length() || m_range->length() <= 0)
        m_range.reset();
    refresh();
}

void TracePlot::zoomAbout(double position, double factor)
{
    setRange({position - (position - range().from) / factor,
              position + (range().to - position) / factor});
}

void TracePlot::placeCursor(std::size_t cursor, double x)
{
    if (channel())
        setCursorRow(
            cursor,
            m_controller.model()->valuesAt(m_signal, component(), area().positionAt(x)).row);
}

/// By one row, or by one pixel where that is further.
void TracePlot::stepCursor(std::size_t cursor, int by)
{
    const std::optional<core::Place> from = m_cursors.at(cursor);
    placeCursor(cursor, from ? area().x(from->position) + by : area().x(middleOf(range())));
    if (!from || !channel())
        return;
    if ((m_cursors.at(cursor)->row - from->row) * by <= 0)
        setCursorRow(cursor, std::max<core::Index>(from->row + by, 0));
    if (const double at = m_cursors.at(cursor)->position; !area().shows(at))
        setRange(around(at, range().length()));
}

void TracePlot::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_plotted.model)
        return;
    const auto& [model, order, frame] = m_plotted;
    const core::PairResult& result = model->pair().result();
    const core::ChannelResult& shown = result.channels.at(order.signal);
    const core::PlotLayout layout = plotLayout();
    QPainter painter(this);
    PainterCanvas canvas(painter, palette());
    const QRectF title =
        toQt(core::drawPlots(canvas, layout, frame, result.trace().axis, shown, order.component));
    painter.setPen(palette().text().color());
    painter.drawText(
        title, Qt::AlignLeft,
        fontMetrics().elidedText(toQt(shown.name), Qt::ElideMiddle, qRound(title.width())));
    for (std::size_t i = 0; i < m_cursors.size(); ++i) {
        if (!m_cursors.at(i) || !layout.values.shows(m_cursors.at(i)->position))
            continue;
        const double x = std::round(layout.values.x(m_cursors.at(i)->position));
        painter.setPen(QPen(palette().text(), 1, Qt::DashLine));
        painter.drawLine(QLineF(x, layout.values.box.from.y, x, layout.errors.box.to.y));
        const QRectF flag(x - 8, layout.values.box.to.y - 16, 17, 16);
        painter.fillRect(flag, palette().text());
        painter.setPen(palette().base().color());
        painter.drawText(flag, Qt::AlignCenter, i == 0 ? "A" : "B");
    }
}

void TracePlot::mousePressEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    m_drag = Drag{x, range(), {}};
    for (std::size_t i = 0; i < m_cursors.size(); ++i) {
        if (m_cursors.at(i) && std::abs(area().x(m_cursors.at(i)->position) - x) <= 6)
            m_drag->cursor = i;
    }
    if (event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier))
        m_drag->cursor = 1;
}

void TracePlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag)
        return;
    const double distance = event->position().x() - m_drag->startX;
    m_drag->moved = m_drag->moved || std::abs(distance) > 3;
    const double length = m_drag->startRange.length();
    if (m_drag->cursor)
        placeCursor(*m_drag->cursor, event->position().x());
    else if (m_drag->moved)
        setRange(around(middleOf(m_drag->startRange) - distance / area().width() * length, length));
}

void TracePlot::mouseReleaseEvent(QMouseEvent* event)
{
    if (const std::optional<Drag> drag = std::exchange(m_drag, {}); drag && !drag->moved)
        placeCursor(drag->cursor.value_or(0), event->position().x());
}

void TracePlot::wheelEvent(QWheelEvent* event)
{
    zoomAbout(area().positionAt(event->position().x()), std::exp2(event->angleDelta().y() / 240.0));
}

void TracePlot::keyPressEvent(QKeyEvent* event)
{
    const int by = int{event->key() == Qt::Key_Right} - int{event->key() == Qt::Key_Left};
    if (by == 0)
        QWidget::keyPressEvent(event);
    else if (event->modifiers().testFlag(Qt::ControlModifier))
        setRange(around(middleOf(range()) + by * range().length() / 5, range().length()));
    else
        stepCursor(event->modifiers().testFlag(Qt::ShiftModifier) ? 1 : 0, by);
}

} // namespace deltascope::ui
