#include "ui/plots/frame_plot.h"

#include "deltascope/kernels/colour_maps.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace deltascope::ui {

FramePlot::FramePlot()
{
    named(this, tr("Frames"));
    setCursor(Qt::SplitHCursor);
    setMouseTracking(true);
    setMinimumSize(120, 3 * fontMetrics().height());
}

void FramePlot::setBars(std::vector<Bar> bars, const core::Figure& figure)
{
    m_bars = std::move(bars);
    m_figure = &figure;
    setCurrent(m_current);
}

void FramePlot::setCurrent(int frame)
{
    m_current = std::clamp(frame, 0, std::max(count() - 1, 0));
    setAccessibleDescription(m_bars.empty() ? QString() : captionOf(m_current));
    update();
}

QString FramePlot::captionOf(int frame) const
{
    const Bar& bar = m_bars.at(frame);
    return bar.value ? bar.name + ": " + toQt(m_figure->text(*bar.value)) : bar.name;
}

int FramePlot::frameAt(double x) const
{
    return std::clamp(qFloor(x / width() * count()), 0, count() - 1);
}

double FramePlot::distanceOf(double value) const
{
    return std::abs(value - (m_figure->metric ? m_figure->metric->ideal : 0));
}

void FramePlot::paintEvent(QPaintEvent* /*event*/)
{
    if (m_bars.empty())
        return;
    QPainter painter(this);
    const QRectF area = rect().adjusted(0, fontMetrics().height() + 2, 0, -1);
    const double step = area.width() / count();
    int worst = 0;
    double tallest = 0;
    for (int frame = 0; const Bar& bar : m_bars) {
        if (bar.value && std::isfinite(*bar.value) && distanceOf(*bar.value) > tallest)
            std::tie(worst, tallest) = std::pair(frame, distanceOf(*bar.value));
        ++frame;
    }
    // Where frames share a pixel, each is drawn over the others, so that no peak is lost.
    for (int frame = 0; const Bar& bar : m_bars) {
        const double left = step * frame++;
        const double share = bar.value && tallest > 0 ? distanceOf(*bar.value) / tallest : 0;
        const bool infinite = bar.value && !std::isfinite(*bar.value);
        const double height = infinite ? area.height() : std::max(share * area.height(), 2.0);
        QColor colour(bar.fails ? kernels::differingColour : kernels::excusedColour);
        if (infinite)
            colour = QColor(kernels::nonFiniteColour);
        painter.fillRect(
            QRectF(left, area.bottom() - height, std::max(step > 4 ? step - 1 : step, 1.0), height),
            bar.value || bar.fails ? colour : palette().mid().color());
    }
    painter.setPen(QPen(palette().text(), 1.5));
    painter.drawRect(QRectF(step * m_current, area.top(), std::max(step - 1, 1.0), area.height()));

    const QString caption = fontMetrics().elidedText(captionOf(m_current), Qt::ElideLeft, width());
    painter.drawText(rect(), Qt::AlignLeft | Qt::TextSingleLine, caption);
    const QString peak = tr("Worst is %1").arg(captionOf(worst));
    painter.setPen(palette().placeholderText().color());
    if (tallest > 0 && fontMetrics().horizontalAdvance(caption + peak) + 20 < width())
        painter.drawText(rect(), Qt::AlignRight | Qt::TextSingleLine, peak);
}

void FramePlot::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void FramePlot::mouseMoveEvent(QMouseEvent* event)
{
    if (m_bars.empty())
        return;
    const int frame = frameAt(event->position().x());
    setToolTip(plainToolTip(captionOf(frame)));
    if (event->buttons().testFlag(Qt::LeftButton) && frame != m_current)
        emit picked(frame);
}

void FramePlot::wheelEvent(QWheelEvent* event)
{
    const int frame = m_current + (event->angleDelta().y() < 0 ? 1 : -1);
    if (event->angleDelta().y() != 0 && frame >= 0 && frame < count())
        emit picked(frame);
}

} // namespace deltascope::ui
