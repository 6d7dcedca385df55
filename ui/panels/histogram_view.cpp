#include "ui/panels/histogram_view.h"

#include "deltascope/kernels/colour_maps.h"
#include "ui/session/text.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace deltascope::ui {

HistogramView::HistogramView()
{
    setAccessibleName(tr("Error histogram"));
    setMouseTracking(true);
    setMinimumHeight(100);
}

void HistogramView::setHistogram(std::optional<core::ErrorHistogram> histogram)
{
    m_histogram = std::move(histogram);
    if (m_histogram && std::ranges::none_of(m_histogram->counts, std::identity()))
        m_histogram.reset();
    m_pointedBin.reset();
    setAccessibleDescription(caption());
    update();
}

QRectF HistogramView::plotArea() const
{
    const int line = fontMetrics().height();
    return rect().adjusted(fontMetrics().horizontalAdvance("100M") + 14, line + 16, -12,
                           -line - 10);
}

QString HistogramView::caption() const
{
    if (!m_histogram)
        return isEnabled() ? tr("No pixel has a finite error.")
                           : tr("The error of a trace is plotted below it.");
    const std::vector<core::Index>& counts = m_histogram->counts;
    const double width = m_histogram->limit / static_cast<double>(counts.size());
    if (!m_pointedBin)
        return tr("%1, by error")
            .arg(counted(std::reduce(counts.begin(), counts.end()), "unequal pixel"));
    const auto bin = static_cast<double>(*m_pointedBin);
    return tr("%1 above %2, up to %3")
        .arg(counted(counts[*m_pointedBin], "pixel"), figure(bin * width),
             figure((bin + 1) * width));
}

void HistogramView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(palette().placeholderText().color());
    painter.drawText(rect().adjusted(10, 6, 0, 0), m_histogram ? Qt::AlignLeft : Qt::AlignCenter,
                     caption());
    if (!m_histogram)
        return;

    const QRectF area = plotArea();
    const std::vector<core::Index>& counts = m_histogram->counts;
    const int decades = std::max(1, qCeil(std::log10(std::ranges::max(counts))));
    const auto topOf = [&](double count) {
        return area.bottom() - area.height() * (std::log10(count) + 0.3) / (decades + 0.3);
    };
    for (int decade = 0; decade <= decades; decade += area.height() < 16 * decades ? 2 : 1) {
        const double y = std::round(topOf(std::pow(10, decade)));
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), palette().midlight());
        painter.drawText(QRectF(0, y - 10, area.left() - 6, 20), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(std::pow(10, decade % 3)) +
                             QStringList{"", "k", "M", "G"}.value(decade / 3));
    }
    const double barWidth = area.width() / static_cast<double>(counts.size());
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        if (counts[bin] == 0)
            continue;
        const QColor colour =
            bin == m_pointedBin
                ? palette().text().color()
                : QColor(kernels::sequentialMap()[(bin + 1) * 255 / counts.size()]).darker(110);
        const QPointF corner(area.left() + static_cast<double>(bin) * barWidth,
                             topOf(static_cast<double>(counts[bin])));
        painter.fillRect(
            QRectF(corner, QPointF(corner.x() + std::max(barWidth - 1, 1.0), area.bottom())),
            colour);
    }
    const QRectF axis(area.left(), area.bottom() + 3, area.width(), fontMetrics().height());
    painter.drawText(axis, Qt::AlignLeft, "0");
    painter.drawText(axis, Qt::AlignHCenter, figure(m_histogram->limit / 2));
    painter.drawText(axis, Qt::AlignRight, figure(m_histogram->limit));
}

void HistogramView::mouseMoveEvent(QMouseEvent* event)
{
    const double share = (event->position().x() - plotArea().left()) / plotArea().width();
    m_pointedBin.reset();
    if (m_histogram && share >= 0 && share < 1)
        m_pointedBin =
            static_cast<std::size_t>(share * static_cast<double>(m_histogram->counts.size()));
    update();
}

void HistogramView::leaveEvent(QEvent* /*event*/)
{
    m_pointedBin.reset();
    update();
}

} // namespace deltascope::ui
