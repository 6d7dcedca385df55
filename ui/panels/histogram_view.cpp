#include "ui/panels/histogram_view.h"

#include "ui/session/text.h"

#include <QMouseEvent>
#include <QPainter>

namespace deltascope::ui {

HistogramView::HistogramView()
{
    setAccessibleName(tr("Error histogram"));
    setCursor(Qt::SplitHCursor);
    setFixedHeight(2 * fontMetrics().height() + 66);
}

void HistogramView::setErrors(const core::ErrorSpread* errors, const ChannelFacts& facts)
{
    m_errors = errors ? *errors : core::ErrorSpread();
    m_facts = facts;
    setVisible(m_errors.total() > 0);
    // The least errors of floats reach down without end, and gather in the first bar.
    const double small = m_errors.largestAfter(m_errors.total() - 1 - m_errors.total() / 500);
    m_most = 1.5 * m_errors.largest();
    m_least = facts.whole ? 0.7 : std::clamp(small / 2, m_most / 1e9, m_most / 30);
    setAccessibleDescription(caption());
    update();
}

QRectF HistogramView::plotArea() const
{
    const int line = fontMetrics().height();
    return rect().adjusted(fontMetrics().horizontalAdvance("100k") + 16, line + 9, -10, -line - 3);
}

double HistogramView::positionOf(double error) const
{
    const double share =
        std::log(std::clamp(error, m_least, m_most) / m_least) / std::log(m_most / m_least);
    return plotArea().left() + share * plotArea().width();
}

QString HistogramView::caption() const
{
    return m_facts.allowed > 0
               ? tr("Pixels by error. The line allows up to %1.").arg(figure(m_facts.allowed))
               : tr("Pixels by error. Drag the line to allow some.");
}

void HistogramView::drawAxis(QPainter& painter) const
{
    const QRectF area = plotArea();
    const std::vector<double> steps =
        m_most / m_least < 2000 ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
    double free = 0;
    for (int decade = qFloor(std::log10(m_least)); decade <= std::log10(m_most); ++decade) {
        for (const double step : steps) {
            const double error = step * std::pow(10.0, decade);
            const QString text = QString::number(error, 'g', 4).replace("e-0", "e-");
            const double half = fontMetrics().horizontalAdvance(text) / 2.0;
            const double x = positionOf(error);
            if (error < m_least || error > m_most || x - half < free || x + half > width())
                continue;
            painter.fillRect(QRectF(x, area.bottom(), 1, 3), palette().placeholderText());
            painter.drawText(QPointF(x - half, area.bottom() + 3 + fontMetrics().ascent()), text);
            free = x + half + 8;
        }
    }
}

void HistogramView::paintEvent(QPaintEvent* /*event*/)
{
    constexpr int barWidth = 4;
    QPainter painter(this);
    painter.setPen(palette().placeholderText().color());
    painter.drawText(rect().adjusted(5, 0, 0, 0), Qt::AlignLeft, caption());
    const QRectF area = plotArea();

    // For each bar, its pixels within the tolerance and all its pixels.
    std::map<int, std::pair<double, double>> bars;
    double tallest = 1;
    for (std::size_t bin = 0; bin < core::ErrorSpread::bins; ++bin) {
        const auto count = static_cast<double>(m_errors.count(bin));
        if (count == 0)
            continue;
        const double error = std::min(core::ErrorSpread::edge(bin + 1), m_errors.largest());
        auto& [within, all] = bars[qFloor((positionOf(error) - area.left()) / barWidth)];
        within += error <= m_facts.allowed ? count : 0;
        tallest = std::max(tallest, all += count);
    }
    const int decades = std::max(1, qCeil(std::log10(tallest)));
    const auto topOf = [&](double count) {
        return area.bottom() - area.height() * (std::log10(count) + 0.4) / (decades + 0.4);
    };
    for (int decade = 0; decade <= decades; decade += 1 + decades / 3) {
        const double y = std::round(topOf(std::pow(10, decade)));
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), palette().midlight());
        painter.drawText(QRectF(0, y - 10, area.left() - 11, 20), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(std::pow(10, decade % 3)) +
                             QStringList{"", "k", "M", "G"}.value(decade / 3));
    }
    for (const auto& [place, counts] : bars) {
        const double left = area.left() + place * barWidth - 2;
        painter.fillRect(QRectF(QPointF(left, topOf(counts.second)),
                                QPointF(left + barWidth - 1, area.bottom())),
                         QColor(counts.first == counts.second ? kernels::excusedColour
                                                              : kernels::differingColour));
    }
    painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), palette().mid());
    drawAxis(painter);

    const double x = positionOf(m_facts.allowed) + (m_facts.allowed > 0 ? 2 : -3);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().text(), 1.5));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    painter.setBrush(palette().base());
    painter.drawEllipse(QPointF(x, area.top()), 4.5, 4.5);
}

void HistogramView::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void HistogramView::mouseMoveEvent(QMouseEvent* event)
{
    const double share =
        std::min((event->position().x() - plotArea().left()) / plotArea().width(), 1.0);
    const double error = share <= 0 ? 0 : m_least * std::pow(m_most / m_least, share);
    if (event->buttons().testFlag(Qt::LeftButton))
        emit toleranceDragged(m_facts.whole ? std::round(error)
                                            : QString::number(error, 'g', 2).toDouble());
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    emit dragEnded();
}

} // namespace deltascope::ui
