#include "core/trace/plot/svg.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// Which part the user's view shows, and what its cursors read.
std::string captionOfView(const PlotModel& model, const TraceView& view)
{
    const Axis& axis = model.pair().result().trace().axis;
    const AxisRange extent = model.pair().extent();
    const PlottedSignal signal = model.signal(view.current);
    const Component component = signal.componentFor(view.component);
    std::string caption = fmt::format("As in the window, from {} to {}.",
                                      positionText(axis, std::max(view.range.from, extent.from)),
                                      positionText(axis, std::min(view.range.to, extent.to)));
    const auto& [first, second] = view.cursors;
    for (const auto& [name, cursor] : {std::pair('A', first), {'B', second}}) {
        if (!cursor)
            continue;
        const CursorValues values = model.valuesAt(view.current, component, *cursor);
        caption += fmt::format(" {} at {}: {} is {} in the reference and {} in the test.", name,
                               positionText(axis, values.position), signal.own.name,
                               signal.valueText(component, values.reference),
                               signal.valueText(component, values.test));
    }
    if (first && second)
        caption +=
            fmt::format(" B − A is {}.", distanceText(axis, second->position - first->position));
    return caption;
}

/// The rows around an interval, unless they are much of the axis anyway.
std::optional<AxisRange> closeUpOf(const Interval& interval, const Grid& grid, AxisWindow whole)
{
    const Index margin = std::max<Index>(interval.last.row - interval.first.row, 20);
    const AxisRange close{
        std::max(grid[std::max<Index>(interval.first.row - margin, 0)], whole.from),
        grid[std::min(interval.last.row + margin, grid.size() - 1)]};
    const bool isClose =
        close.length() > 0 && whole.shareOf(close.to) - whole.shareOf(close.from) < 0.2;
    return isClose ? std::optional(close) : std::nullopt;
}

} // namespace

std::vector<Plot> plotsOf(const PlotModel& model, const std::optional<TraceView>& view,
                          const std::stop_token& stop)
{
    constexpr std::size_t mostSignals = 6;
    constexpr Index rowsForSpectra = 4096;
    const PairResult& result = model.pair().result();
    const std::vector<std::size_t>& order = model.order();
    std::vector<Plot> plots;
    if (view && std::ranges::max(view->shown) < order.size())
        plots.push_back(svgPlotOf(model, *view, captionOfView(model, *view), stop));
    if (result.verdict != Verdict::Fail || order.empty())
        return plots;

    const TraceView usual = usualView(model);
    const auto add = [&](std::size_t number, TraceView shown, const std::string& remark) {
        const PlottedSignal signal = model.signal(number);
        shown.shown = {shown.current = number};
        plots.push_back(svgPlotOf(
            model, shown, titleOf(signal, signal.componentFor(shown.component)) + remark, stop));
    };
    add(order[0], usual, "");
    const PlottedSignal worst = model.signal(order[0]);
    TraceView other = usual;
    if (usual.component == Component::Decibels) {
        other.component = Component::Phase;
        add(order[0], other, "");
    } else if (model.hasSpectrum(order[0]) && result.compared >= rowsForSpectra &&
               worst.figures->signal->differing > result.compared / 10) {
        other.style = TraceView::Style::Spectrum;
        other.logarithmic = true;
        add(order[0], other, ", spectra");
    }
    if (!result.trace().intervals.empty()) {
        const Interval& interval = result.trace().intervals.front();
        TraceView close = usual;
        if (const auto range = closeUpOf(interval, model.pair().aligned().grid,
                                         {usual.range, usual.logarithmic})) {
            close.range = *range;
            add(interval.channel, close,
                ", around " + positionText(result.trace().axis, interval.worst.position));
        }
    }
    for (std::size_t i = 1; i < std::min(order.size(), mostSignals); ++i) {
        const ChannelResult* figures = model.signal(order[i]).figures;
        if (!figures || figures->signal->differing > 0)
            add(order[i], usual, "");
    }
    return plots;
}

} // namespace deltascope::core
