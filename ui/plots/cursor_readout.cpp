#include "ui/plots/cursor_readout.h"

#include "core/base/units.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QGridLayout>

namespace deltascope::ui {
namespace {

constexpr std::size_t extremesColumn = 5;

} // namespace

CursorReadout::CursorReadout(const TracePlot& plot, const TraceController& controller)
    : m_plot(plot), m_controller(controller)
{
    setObjectName("footer");
    setAccessibleName(tr("Cursors"));
    const std::array<QStringList, rows> titles{{{tr("Cursor"), tr("At"), tr("Reference"),
                                                 tr("Test"), tr("Error"), "", tr("Min"), tr("Max")},
                                                {"A", "", "", "", "", tr("Reference")},
                                                {"B", "", "", "", "", tr("Test")},
                                                {"B − A"}}};
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(10, 5, 10, 4);
    grid->setVerticalSpacing(0);
    for (int row = 0; std::cmp_less(row, rows); ++row) {
        for (int column = 0; std::cmp_less(column, columns); ++column) {
            const QString title = titles.at(row).value(column);
            QLabel* cell = m_cells.at(row).at(column) =
                makeLabel(title, title.isEmpty() ? Look::Plain : Look::Secondary);
            if (column != 0 && column != extremesColumn)
                cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(cell, row, column);
        }
    }
    connect(&plot, &TracePlot::changed, this, &CursorReadout::refresh);
}

QString CursorReadout::text() const
{
    QString lines;
    for (const auto& row : m_cells) {
        for (std::size_t column = 0; column < extremesColumn; ++column)
            lines += row.at(column)->text() + (column + 1 < extremesColumn ? '\t' : '\n');
    }
    return lines;
}

/// In a narrow window the extremes give way, since a figure that is cut off reads as another.
void CursorReadout::resizeEvent(QResizeEvent* /*event*/)
{
    constexpr std::array<int, columns> stretches{0, 5, 3, 3, 3, 0, 5, 5};
    const bool wide = width() >= 130 * fontMetrics().averageCharWidth();
    for (std::size_t column = 0; column < columns; ++column) {
        const bool shown = wide || column < extremesColumn;
        static_cast<QGridLayout*>(layout())->setColumnStretch(static_cast<int>(column),
                                                              shown ? stretches.at(column) : 0);
        for (const auto& row : m_cells)
            row.at(column)->setVisible(shown);
    }
}

void CursorReadout::refresh()
{
    const core::Axis& axis = m_controller.outcome().result.trace().axis;
    const std::optional<core::CursorValues> a = m_plot.reading(0);
    const std::optional<core::CursorValues> b = m_plot.reading(1);
    showRow(1, a, a ? toQt(core::positionText(axis, a->position)) : tr("Click the plot"));
    showRow(2, b, b ? toQt(core::positionText(axis, b->position)) : tr("Right-click it"));
    std::optional<core::CursorValues> change;
    if (a && b && !m_plot.current().own.words && !m_plot.current().own.dates)
        change = core::CursorValues{0, 0, b->reference - a->reference, b->test - a->test,
                                    b->error - a->error};
    showRow(3, change,
            a && b ? toQt(core::distanceText(axis, b->position - a->position)) : QString());

    const auto showExtreme = [&](std::size_t row, std::size_t column,
                                 core::Extreme core::SignalFigures::* which) {
        QString words;
        const core::ChannelResult* channel = m_plot.model() ? m_plot.current().figures : nullptr;
        if (channel && !channel->signal->words) {
            const core::Extreme& extreme = (*channel->signal).*which;
            words =
                tr("%1 at %2")
                    .arg(toQt(channel->signal->dates
                                  ? m_plot.current().valueText(core::Component::Real, extreme.value)
                                  : core::quantityText(extreme.value, channel->signal->unit)),
                         toQt(core::positionText(axis, extreme.at.position)));
        }
        m_cells.at(row).at(extremesColumn + column)->setText(words);
        m_cells.at(row).at(extremesColumn + column)->setToolTip(plainToolTip(words));
    };
    showExtreme(1, 1, &core::SignalFigures::referenceMin);
    showExtreme(1, 2, &core::SignalFigures::referenceMax);
    showExtreme(2, 1, &core::SignalFigures::testMin);
    showExtreme(2, 2, &core::SignalFigures::testMax);
}

void CursorReadout::showRow(std::size_t row, const std::optional<core::CursorValues>& values,
                            const QString& place)
{
    QStringList cells{place};
    if (values) {
        const core::PlottedSignal signal = m_plot.current();
        for (const double value : {values->reference, values->test})
            cells << toQt(signal.valueText(m_plot.component(), value));
        if (signal.figures && (signal.own.words || signal.own.dates))
            cells << toQt(core::errorText(*signal.figures, values->error));
        else if (signal.figures)
            cells << toQt(core::quantityText(values->error, signal.own.unit, 6));
    }
    for (std::size_t column = 1; column < extremesColumn; ++column)
        m_cells.at(row).at(column)->setText(cells.value(static_cast<qsizetype>(column) - 1));
}

} // namespace deltascope::ui
