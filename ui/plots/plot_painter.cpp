#include "ui/plots/plot_painter.h"

#include "core/base/units.h"
#include "core/trace/plot/ticks.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QPainter>

#include <cmath>
#include <numeric>

namespace deltascope::ui {
namespace {

constexpr double farAway = 1e6; ///< QPainter's coordinates overflow some way beyond this.

QColor translucent(QRgb colour, int alpha)
{
    return {qRed(colour), qGreen(colour), qBlue(colour), alpha};
}

class PlotPainter {
public:
    PlotPainter(QPainter& painter, const PlotLayout& layout, const Plotted& plotted,
                const QPalette& palette)
        : m_painter(painter), m_layout(layout), m_plotted(plotted), m_palette(palette),
          m_result(plotted.model->pair().result()),
          m_channel(m_result.channels.at(plotted.order.signal))
    {
    }

    void paint(const Cursors& cursors)
    {
        const core::Ticks ticks =
            core::axisTicks(m_result.trace().axis, m_plotted.order.range,
                            std::max(2, qRound(m_layout.values.box.width() / 100)));
        const std::string& unit = m_channel.signal->unit;
        drawGrid(m_layout.values, ticks, core::unitOf(m_plotted.order.component, unit));
        drawGrid(m_layout.errors, ticks, unit);
        drawAxisLabels(ticks);
        drawTitles();

        m_painter.setRenderHint(QPainter::Antialiasing);
        beginArea(m_layout.values);
        drawBand(m_layout.values, &core::PlotColumn::band, m_colours.band);
        drawBand(m_layout.values, &core::PlotColumn::envelope, m_colours.envelope);
        // Wider, so that it still shows where the test lies right on top of it.
        paintCurve(m_painter, m_layout.values, m_plotted.frame, &core::PlotColumn::reference,
                   m_colours.reference, 3);
        paintCurve(m_painter, m_layout.values, m_plotted.frame, &core::PlotColumn::test,
                   m_colours.test, 1.3);
        drawExtremes();
        beginArea(m_layout.errors);
        paintCurve(m_painter, m_layout.errors, m_plotted.frame, &core::PlotColumn::allowed,
                   translucent(m_colours.band.rgb(), 255), 1.3);
        paintCurve(m_painter, m_layout.errors, m_plotted.frame, &core::PlotColumn::error,
                   m_colours.error, 1.3);
        drawLargestError();

        m_painter.setClipping(false);
        m_painter.setRenderHint(QPainter::Antialiasing, false);
        for (std::size_t i = 0; i < cursors.size(); ++i) {
            if (cursors.at(i))
                drawCursor(*cursors.at(i), i == 0 ? "A" : "B");
        }
    }

private:
    [[nodiscard]] QColor secondary() const { return m_palette.placeholderText().color(); }
    [[nodiscard]] int lineHeight() const { return m_painter.fontMetrics().height(); }

    void drawGrid(const PlotArea& area, const core::Ticks& along, std::string_view unit)
    {
        m_painter.fillRect(area.box, m_palette.base());
        m_painter.setPen(secondary());
        for (const core::Tick& tick : along.ticks)
            m_painter.fillRect(
                QRectF(std::round(area.x(tick.position)), area.box.top(), 1, area.box.height()),
                m_palette.midlight());
        const core::Ticks across =
            core::valueTicks(area.values, unit, std::max(3, qRound(area.box.height() / 40)));
        for (const core::Tick& tick : across.ticks) {
            const double y = std::round(area.y(tick.position));
            m_painter.fillRect(QRectF(area.box.left(), y, area.box.width(), 1),
                               m_palette.midlight());
            m_painter.drawText(QRectF(0, y - 10, area.box.left() - 6, 20),
                               Qt::AlignRight | Qt::AlignVCenter, toQt(tick.label));
        }
        m_painter.drawText(area.box.adjusted(6, 2, 0, 0), Qt::AlignLeft, toQt(across.offset));
        m_painter.setPen(m_palette.mid().color());
        m_painter.drawRect(area.box);
    }

    void drawAxisLabels(const core::Ticks& ticks)
    {
        const QRectF& box = m_layout.errors.box;
        m_painter.setPen(secondary());
        for (const core::Tick& tick : ticks.ticks) {
            m_painter.drawText(
                QRectF(m_layout.errors.x(tick.position) - 80, box.bottom() + 4, 160, lineHeight()),
                Qt::AlignHCenter, toQt(tick.label));
        }
        m_painter.drawText(
            QRectF(box.left(), box.bottom() + 4 + lineHeight(), box.width(), lineHeight()),
            Qt::AlignHCenter, toQt(m_result.trace().axis.name + ' ' + ticks.offset).trimmed());
    }

    void drawTitles()
    {
        const auto above = [this](const PlotArea& area) {
            return QRectF(area.box.left(), area.box.top() - lineHeight() - 4, area.box.width(),
                          lineHeight());
        };
        const auto has = [this](Curve curve) {
            return std::ranges::any_of(
                m_plotted.frame.columns,
                [curve](const core::PlotColumn& column) { return !(column.*curve).empty(); });
        };
        QRectF room = above(m_layout.values);
        const auto addKey = [&](const QString& name, const QColor& colour, double height) {
            m_painter.setPen(secondary());
            m_painter.drawText(room, Qt::AlignRight, name);
            room.setRight(room.right() - m_painter.fontMetrics().horizontalAdvance(name) - 34);
            m_painter.fillRect(
                QRectF(room.right() + 14, room.center().y() - height / 2, 15, height), colour);
        };
        if (std::ranges::any_of(m_plotted.frame.columns, &core::PlotColumn::fails))
            addKey(QObject::tr("Fails"), m_colours.failing, 10);
        if (has(&core::PlotColumn::envelope))
            addKey(QObject::tr("Envelope"), m_colours.envelope, 10);
        if (has(&core::PlotColumn::band))
            addKey(QObject::tr("Tolerance"), m_colours.band, 10);
        addKey(QObject::tr("Test"), m_colours.test, 2);
        addKey(QObject::tr("Reference"), m_colours.reference, 3);

        m_painter.setPen(m_palette.text().color());
        m_painter.drawText(room, Qt::AlignLeft,
                           m_painter.fontMetrics().elidedText(toQt(m_channel.name), Qt::ElideMiddle,
                                                              qRound(room.width())));
        m_painter.drawText(above(m_layout.errors), Qt::AlignLeft,
                           QObject::tr("|test − reference|"));
    }

    /// Clips to the area, and shades what fails, at least three pixels wide.
    void beginArea(const PlotArea& area)
    {
        m_painter.setClipRect(area.box);
        const std::vector<core::PlotColumn>& columns = m_plotted.frame.columns;
        for (const auto flag : {&core::PlotColumn::fails, &core::PlotColumn::nonFinite}) {
            for (auto first = std::ranges::find_if(columns, flag); first != columns.end();) {
                const auto end = std::ranges::find_if_not(first, columns.end(), flag);
                const QRectF run(
                    QPointF(area.x(first->position) - 1.5, area.box.top()),
                    QPointF(area.x(std::prev(end)->position) + 1.5, area.box.bottom()));
                m_painter.fillRect(run, flag == &core::PlotColumn::fails ? m_colours.failing
                                                                         : m_colours.nonFinite);
                first = std::ranges::find_if(end, columns.end(), flag);
            }
        }
    }

    void drawBand(const PlotArea& area, Curve band, const QColor& colour)
    {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(colour);
        QPolygonF outline;
        for (const core::PlotColumn& column : m_plotted.frame.columns) {
            if ((column.*band).empty()) {
                m_painter.drawPolygon(std::exchange(outline, {}));
                continue;
            }
            outline.prepend({area.x(column.position), area.y((column.*band).min)});
            outline.append({area.x(column.position), area.y((column.*band).max)});
        }
        m_painter.drawPolygon(outline);
    }

    void drawExtremes()
    {
        const core::SignalFigures& signal = *m_channel.signal;
        if (signal.complex && m_plotted.order.component != core::Component::Magnitude)
            return; // They are those of the magnitude.
        const auto mark = [this](const core::Extreme& extreme, const QColor& colour, double away) {
            if (!std::isfinite(extreme.value))
                return;
            const QPointF tip(m_layout.values.x(extreme.at.position),
                              m_layout.values.y(extreme.value) + 3 * away);
            m_painter.setPen(m_palette.base().color());
            m_painter.setBrush(colour);
            m_painter.drawPolygon(QPolygonF() << tip << tip + QPointF(-5, 8 * away)
                                              << tip + QPointF(5, 8 * away));
        };
        mark(signal.referenceMax, m_colours.reference, -1.3);
        mark(signal.referenceMin, m_colours.reference, 1.3);
        mark(signal.testMax, m_colours.test, -1);
        mark(signal.testMin, m_colours.test, 1);
    }

    void drawLargestError()
    {
        const PlotArea& area = m_layout.errors;
        const QPointF at(area.x(m_channel.signal->worst.position),
                         std::max(area.y(m_channel.maxError), area.box.top() + 7));
        if (m_channel.maxError == 0 || at.x() < area.box.left() || at.x() > area.box.right())
            return;
        m_painter.setPen(QPen(m_palette.text(), 1.3));
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawEllipse(at, 5, 5);
        const bool onLeft = at.x() > area.box.center().x();
        m_painter.drawText(QRectF(at.x() + (onLeft ? -210 : 10), at.y() - 8, 200, 20),
                           onLeft ? Qt::AlignRight : Qt::AlignLeft,
                           toQt(core::quantityText(m_channel.maxError, m_channel.signal->unit)));
    }

    void drawCursor(double position, const QString& name)
    {
        const QRectF& box = m_layout.values.box;
        const double x = std::round(m_layout.values.x(position));
        if (x < box.left() || x > box.right())
            return;
        m_painter.setPen(QPen(m_palette.text(), 1, Qt::DashLine));
        m_painter.drawLine(QPointF(x, box.top()), QPointF(x, m_layout.errors.box.bottom()));
        const QRectF flag(x - 8, box.bottom() - 16, 17, 16);
        m_painter.fillRect(flag, m_palette.text());
        m_painter.setPen(m_palette.base().color());
        m_painter.drawText(flag, Qt::AlignCenter, name);
    }

    QPainter& m_painter;
    const PlotLayout& m_layout;
    const Plotted& m_plotted;
    const QPalette& m_palette;
    const core::PairResult& m_result;
    const core::ChannelResult& m_channel;
    PlotColours m_colours;
};

} // namespace

double PlotArea::x(double position) const
{
    return std::clamp(box.left() + (position - range.from) / range.length() * box.width(), -farAway,
                      farAway);
}

double PlotArea::y(double value) const
{
    const double share =
        (value / 2 - values.min / 2) / (values.max / 2 - values.min / 2); // Cannot overflow.
    return std::clamp(box.bottom() - share * box.height(), -farAway, farAway);
}

PlotLayout::PlotLayout(QSize widget, const QFontMetrics& font, core::AxisRange range,
                       const core::PlotFrame& frame)
{
    const int line = font.height();
    const QRectF whole =
        QRect({}, widget)
            .adjusted(font.horizontalAdvance("-000.00 mV") + 10, line + 12, -24, -2 * line - 10);
    const double upper = std::round(whole.height() * 0.62);
    values = {
        {whole.topLeft(), QSizeF(whole.width(), upper)}, range, core::withMargin(frame.values)};
    errors = {whole.adjusted(0, upper + line + 12, 0, 0), range, core::withMargin(frame.errors)};
}

PlotColours::PlotColours()
{
    const bool dark = currentTheme() == Theme::Dark;
    reference = dark ? 0x3f8fe8U : 0x6aaef0U;
    test = dark ? 0xffb347U : 0xb84a00U;
    error = verdictColour(core::Verdict::Fail);
    band = translucent(dark ? 0x4ade94 : 0x12a05c, 60);
    envelope = translucent(0xa07cf0, 80);
    failing = translucent(0xff4455, dark ? 55 : 42);
    nonFinite = translucent(0x00c8d0, 170);
}

/// As separate strokes, because QPainter takes seconds over one polyline of dense noise.
void paintCurve(QPainter& painter, const PlotArea& area, const core::PlotFrame& frame, Curve curve,
                const QColor& colour, double width)
{
    const bool dots =
        frame.perSample && static_cast<double>(frame.columns.size()) < area.box.width() / 10;
    const double size = dots ? width + 3 : width;
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
    const core::PlotColumn* before = nullptr;
    for (const core::PlotColumn& column : frame.columns) {
        const core::Bounds here = column.*curve;
        const double x = area.x(column.position);
        if (!here.empty())
            painter.fillRect(QRectF(QPointF(x, area.y(here.max)), QPointF(x, area.y(here.min)))
                                 .adjusted(-size / 2, -size / 2, size / 2, size / 2),
                             colour);
        if (!here.empty() && before) {
            const core::Bounds last = before->*curve;
            const double from = std::clamp(std::midpoint(here.min, here.max), last.min, last.max);
            painter.drawLine(QPointF(area.x(before->position), area.y(from)),
                             QPointF(x, area.y(std::clamp(from, here.min, here.max))));
        }
        before = here.empty() ? nullptr : &column;
    }
}

void paintPlots(QPainter& painter, const PlotLayout& layout, const Plotted& plotted,
                const Cursors& cursors, const QPalette& palette)
{
    PlotPainter(painter, layout, plotted, palette).paint(cursors);
}

} // namespace deltascope::ui
