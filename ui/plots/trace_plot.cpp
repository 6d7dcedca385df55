#include "ui/plots/trace_plot.h"

#include "ui/plots/painter_canvas.h"

#include <QMouseEvent>

#include <cmath>

namespace deltascope::ui {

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

const core::PlotModel* TracePlot::model() const
{
    const core::PlotModel* compared = m_controller.model();
    return compared && !compared->order().empty() ? compared : nullptr;
}

core::TraceView TracePlot::view() const
{
    std::vector<std::size_t> shown(m_shown.size());
    std::ranges::transform(m_shown, shown.begin(), &NamedSignal::number);
    return {shownStyle(), std::move(shown),
            signal(),     m_component.value_or(core::usualView(*model()).component),
            range(),      core::isSpectral(shownStyle()) ? isLogarithmic() : range().logarithmic,
            m_cursors};
}

std::optional<core::TraceView> TracePlot::adjustedView() const
{
    return model() && view() != core::usualView(*model()) ? std::optional(view()) : std::nullopt;
}

void TracePlot::reset()
{
    m_test.clear();
    m_current = {};
    m_chosen = false;
    m_style = Style::Stacked;
    m_component.reset();
    m_logarithmic.clear();
    m_range.reset();
}

void TracePlot::setSignal(std::size_t signal)
{
    constexpr std::size_t roomy = 4;
    if (!model() || signal >= model()->order().size())
        return;
    bringIn(signal, roomy);
    refresh();
}

void TracePlot::setShown(std::size_t signal, bool shown)
{
    m_chosen = true;
    if (shown) {
        bringIn(signal, mostShown);
    } else if (m_shown.size() > 1) {
        std::erase_if(m_shown, [&](const NamedSignal& each) { return each.number == signal; });
        m_current = m_current.number == signal ? m_shown.front() : m_current;
    }
    refresh();
}

/// Also makes it the current one.
void TracePlot::bringIn(std::size_t signal, std::size_t most)
{
    const NamedSignal wanted{signal, model()->signal(signal).own.name};
    if (std::ranges::count(m_shown, signal, &NamedSignal::number) == 0) {
        const auto current = std::ranges::find(m_shown, m_current.number, &NamedSignal::number);
        if (m_shown.size() >= most)
            m_shown.erase(current == m_shown.end() ? current - 1 : current);
        m_shown.push_back(wanted);
        std::ranges::sort(m_shown, {}, [this](const NamedSignal& each) {
            return std::ranges::find(model()->order(), each.number);
        });
    }
    m_current = wanted;
}

void TracePlot::setComponent(core::Component component)
{
    m_component = component;
    refresh();
}

void TracePlot::setPlotStyle(core::TraceView::Style style)
{
    m_style = style;
    refresh();
}

void TracePlot::setLogarithmic(bool logarithmic)
{
    if (model())
        m_logarithmic[core::isSpectral(shownStyle()) ? shownStyle() : Style::Stacked] = logarithmic;
    refresh();
}

TracePlot::Style TracePlot::shownStyle() const
{
    return core::isSpectral(m_style) && !model()->hasSpectrum(signal()) ? Style::Stacked : m_style;
}

bool TracePlot::isLogarithmic() const
{
    const Style shown = core::isSpectral(shownStyle()) ? shownStyle() : Style::Stacked;
    if (const auto chosen = m_logarithmic.find(shown); chosen != m_logarithmic.end())
        return chosen->second;
    return shown == Style::Spectrum || model()->isSweep();
}

core::AxisWindow TracePlot::wholeRange() const
{
    return model()->wholeWindow(!core::isSpectral(shownStyle()) && isLogarithmic());
}

core::AxisWindow TracePlot::range() const
{
    if (!model())
        return core::AxisRange{0, 1};
    const core::AxisWindow whole = wholeRange();
    // The range may be from another pair, or from a linear axis.
    if (!m_range || m_range->to <= whole.from || m_range->from >= whole.to)
        return whole;
    return {{whole.logarithmic && m_range->from <= 0 ? whole.from : m_range->from, m_range->to},
            whole.logarithmic};
}

void TracePlot::fit()
{
    m_range.reset();
    refresh();
}

void TracePlot::zoomBy(double factor)
{
    const bool onCursor = m_cursors[0] && area().shows(m_cursors[0]->position);
    zoomAbout(onCursor ? range().shareOf(m_cursors[0]->position) : 0.5, factor);
}

void TracePlot::frameRows(core::Place first, core::Place last)
{
    if (!model())
        return;
    const core::AxisWindow whole = wholeRange();
    const double from = std::max(whole.shareOf(first.position), 0.0);
    const double to = std::max(whole.shareOf(last.position), 0.0);
    const auto rows =
        static_cast<double>(std::max<core::Index>(model()->pair().result().compared, 1));
    const double reach = std::max(1.25 * (to - from), 30 / rows);
    setRange(whole.part((from + to) / 2 - reach, (from + to) / 2 + reach));
}

std::optional<core::CursorValues> TracePlot::reading(std::size_t cursor) const
{
    if (!model() || !m_cursors.at(cursor))
        return {};
    return model()->valuesAt(signal(), component(), *m_cursors.at(cursor));
}

void TracePlot::setCursorRow(std::size_t cursor, core::Index row)
{
    if (!model())
        return;
    const core::Grid& grid = current().traces.grid;
    row = std::clamp<core::Index>(row, 0, grid.size() - 1);
    m_cursors.at(cursor) = core::Place{row, grid[row]};
    update();
    emit changed();
}

core::PlotLayout TracePlot::plotLayout() const
{
    return {{width(), height()}, 1.0 * fontMetrics().height(), *m_plotted.model, m_plotted.scene};
}

core::PlotArea TracePlot::area() const
{
    return core::PlotLayout::across({width(), height()}, fontMetrics().height(), range());
}

void TracePlot::takeModel()
{
    if (!model()) {
        m_plotted = {};
        m_cursors = {};
        refresh();
        return;
    }
    findSignalsAgain();
    for (std::optional<core::Place>& cursor : m_cursors) {
        if (cursor) { // The rows may be others now.
            const core::CursorValues values = model()->valuesAt(signal(), component(), *cursor);
            cursor = core::Place{values.row, values.position};
        }
    }
    refresh();
}

/// The same pair keeps its plots in place while tolerances change. Another one opens on its worst
/// signals, unless the user has chosen some that it has too.
void TracePlot::findSignalsAgain()
{
    const std::vector<std::size_t>& order = model()->order();
    const auto numberOf = [&](const NamedSignal& wanted) -> std::optional<std::size_t> {
        const auto isIt = [&](std::size_t number) {
            return number < order.size() && model()->signal(number).own.name == wanted.name;
        };
        if (isIt(wanted.number))
            return wanted.number;
        const auto found = std::ranges::find_if(order, isIt);
        return found == order.end() ? std::nullopt : std::optional(*found);
    };
    const std::string& test = model()->pair().result().test;
    const bool keeps = std::exchange(m_test, test) == test || m_chosen;
    for (const NamedSignal& before : std::exchange(m_shown, {})) {
        const std::optional<std::size_t> number = keeps ? numberOf(before) : std::nullopt;
        if (number && std::ranges::count(m_shown, *number, &NamedSignal::number) == 0)
            m_shown.push_back({*number, before.name});
    }
    for (const std::size_t number :
         m_shown.empty() ? core::usualView(*model()).shown : std::vector<std::size_t>())
        m_shown.push_back({number, model()->signal(number).own.name});
    bringIn(numberOf(m_current).value_or(m_shown.front().number), mostShown);
}

void TracePlot::refresh()
{
    if (model())
        m_controller.draw(view(), std::max(1, qRound(area().width() * devicePixelRatioF())));
    update();
    emit changed();
}

void TracePlot::setRange(core::AxisRange wanted)
{
    if (!model())
        return;
    const core::AxisWindow whole = wholeRange();
    const double from = whole.shareOf(wanted.from);
    const double to = whole.shareOf(wanted.to);
    const double middle = std::clamp((from + to) / 2, 0.0, 1.0);
    // No closer than doubles can resolve.
    const double shortest =
        1e-13 * (whole.logarithmic ? 1 : std::max(std::abs(wanted.from) / whole.length(), 0.01));
    const double reach = std::max(to - from, shortest) / 2;
    m_range = whole.part(middle - reach, middle + reach);
    if (!(to - from <= 1.01) || m_range->length() <= 0)
        m_range.reset();
    refresh();
}

void TracePlot::centreOn(double position)
{
    const double share = range().shareOf(position);
    if (m_range)
        setRange(range().part(share - 0.5, share + 0.5));
}

void TracePlot::zoomAbout(double share, double factor)
{
    setRange(range().part(share - share / factor, share + (1 - share) / factor));
}

/// Goes to the failing interval there, or else only to the place.
void TracePlot::pickInOverview(std::size_t row, double x)
{
    constexpr double near = 4;
    const core::PlotLayout layout = plotLayout();
    if (row >= layout.overviewRows.size())
        return;
    const std::vector<std::size_t>& members = layout.overviewRows[row];
    for (const core::Interval& interval : model()->pair().result().trace().merged) {
        if (std::ranges::count(members, interval.channel) > 0 &&
            x > layout.overview.x(interval.first.position) - near &&
            x < layout.overview.x(interval.last.position) + near) {
            setSignal(interval.channel);
            frameRows(interval.first, interval.last);
            setCursorRow(0, interval.worst.row);
            return;
        }
    }
    setSignal(members.front());
    centreOn(layout.overview.positionAt(x));
}

void TracePlot::pickSignalAt(double y)
{
    const core::PlotLayout layout = plotLayout();
    const auto holds = [&](const core::PlotArea& each) {
        return y >= each.box.from.y - layout.line && y <= each.box.to.y;
    };
    const auto found = std::ranges::find_if(layout.areas, holds);
    if (found != layout.areas.end() && !holds(layout.values))
        setSignal(m_plotted.scene.frames[found - layout.areas.begin()].signal);
}

void TracePlot::placeCursor(std::size_t cursor, double x)
{
    if (model())
        setCursorRow(cursor, model()->valuesAt(signal(), component(), area().positionAt(x)).row);
}

/// By one row, or by one pixel where that is further.
void TracePlot::stepCursor(std::size_t cursor, int by)
{
    const std::optional<core::CursorValues> from = reading(cursor);
    placeCursor(cursor,
                area().x(from ? from->position : range().positionAt(0.5)) + (from ? by : 0));
    if (!from)
        return;
    if ((m_cursors.at(cursor)->row - from->row) * by <= 0)
        setCursorRow(cursor, from->row + by);
    if (const double at = m_cursors.at(cursor)->position; !area().shows(at))
        centreOn(at);
}

void TracePlot::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_plotted.model)
        return;
    QPainter painter(this);
    PainterCanvas canvas(painter, palette());
    core::drawScene(canvas, plotLayout(), *m_plotted.model, m_plotted.scene, m_cursors);
}

void TracePlot::mousePressEvent(QMouseEvent* event)
{
    if (!isUpToDate())
        return;
    const auto [x, y] = std::pair(event->position().x(), event->position().y());
    const core::PlotLayout layout = plotLayout();
    // The spectra have another axis.
    if (m_plotted.scene.style == Style::Spectrum && y > layout.values.box.to.y &&
        !layout.overviewRowAt(y))
        return;
    m_drag = Drag{x, range(), {}, layout.overviewRowAt(y)};
    for (std::size_t i = 0; i < m_cursors.size(); ++i) {
        if (m_cursors.at(i) && std::abs(area().x(m_cursors.at(i)->position) - x) <= 6)
            m_drag->cursor = i;
    }
    if (event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier))
        m_drag->cursor = 1;
}

void TracePlot::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag || !model())
        return;
    const double x = event->position().x();
    const double share = (x - m_drag->startX) / area().width();
    m_drag->moved = m_drag->moved || std::abs(x - m_drag->startX) > 3;
    if (m_drag->overviewRow && m_drag->moved)
        centreOn(wholeRange().positionAt(area().shareAt(x)));
    else if (m_drag->cursor && !m_drag->overviewRow)
        placeCursor(*m_drag->cursor, x);
    else if (m_drag->moved)
        setRange(m_drag->startRange.part(-share, 1 - share));
}

void TracePlot::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Drag> drag = std::exchange(m_drag, {});
    if (!drag || drag->moved || !isUpToDate())
        return;
    if (drag->overviewRow) {
        pickInOverview(*drag->overviewRow, event->position().x());
        return;
    }
    pickSignalAt(event->position().y());
    placeCursor(drag->cursor.value_or(0), event->position().x());
}

void TracePlot::wheelEvent(QWheelEvent* event)
{
    zoomAbout(area().shareAt(event->position().x()), std::exp2(event->angleDelta().y() / 240.0));
}

void TracePlot::keyPressEvent(QKeyEvent* event)
{
    const int by = int{event->key() == Qt::Key_Right} - int{event->key() == Qt::Key_Left};
    if (by == 0)
        QWidget::keyPressEvent(event);
    else if (event->modifiers().testFlag(Qt::ControlModifier))
        setRange(range().part(0.2 * by, 1 + 0.2 * by));
    else
        stepCursor(event->modifiers().testFlag(Qt::ShiftModifier) ? 1 : 0, by);
}

} // namespace deltascope::ui
