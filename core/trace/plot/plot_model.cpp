#include "core/trace/plot/plot_model.h"

#include "core/base/dates.h"
#include "core/trace/plot/pyramid.h"
#include "core/trace/words.h"

#include <cmath>

namespace deltascope::core {

namespace {

bool isFrequency(const Axis& axis)
{
    return conversionOf(axis.unit, "Hz") ||
           (axis.unit.empty() && folded(axis.name).starts_with("freq"));
}

} // namespace

double AxisWindow::shareOf(double position) const
{
    return logarithmic ? std::log(std::max(position, 0.0) / from) / std::log(to / from)
                       : (position - from) / length();
}

double AxisWindow::positionAt(double share) const
{
    return logarithmic ? from * std::pow(to / from, share) : from + share * length();
}

Component PlottedSignal::componentFor(Component wanted) const
{
    const std::string unit = unitSymbol(own.unit);
    const bool isLevel =
        !own.words && !own.dates && !unit.starts_with("dB") && !conversionOf(unit, "rad");
    return own.parts() > 1 || (wanted == Component::Decibels && isLevel) ? wanted : Component::Real;
}

std::string_view PlottedSignal::unitOf(Component component) const
{
    return component == Component::Phase      ? "°"
           : component == Component::Decibels ? "dB"
                                              : std::string_view(own.unit);
}

std::string PlottedSignal::valueText(Component component, double value) const
{
    if (own.words)
        return wordText(*own.words, value);
    if (std::isnan(value) && in != In::Both)
        return "-";
    if (!own.dates || !std::isfinite(value))
        return quantityText(value, unitOf(component), 6);
    // A double holds a moment only to some hundred nanoseconds.
    std::string text = momentText(Exact(std::round(value / 1e3)) * 1e3);
    return text.replace(text.find('T'), 1, " ");
}

PlotModel::PlotModel(ComparedTraces pair)
    : m_pair(std::move(pair)), m_order(signalsWorstFirst(m_pair.result())),
      m_even(std::ranges::all_of(m_pair.aligned().ownGrids, &Grid::isEven))
{
    std::size_t number = m_order.size();
    for (const AlignedTraces& lone : m_pair.aligned().lone) {
        for (std::size_t i = 0; i < lone.channels.size(); ++i)
            m_order.push_back(number++);
    }
    std::ranges::stable_partition(m_order, [&](std::size_t index) {
        const ChannelResult* figures = signal(index).figures;
        return !figures || !figures->signal->passes;
    });
}

PlottedSignal PlotModel::signal(std::size_t number) const
{
    using In = PlottedSignal::In;
    const AlignedTraces& both = m_pair.aligned();
    if (number < both.channels.size())
        return {In::Both, both, both.channels[number], &m_pair.result().channels.at(number)};
    number -= both.channels.size();
    const AlignedTraces& reference = both.lone.at(0);
    if (number < reference.channels.size())
        return {In::Reference, reference, reference.channels[number], nullptr};
    const AlignedTraces& test = both.lone.at(1);
    return {In::Test, test, test.channels.at(number - reference.channels.size()), nullptr};
}

AxisWindow PlotModel::wholeWindow(bool logarithmic) const
{
    const AlignedTraces& traces = m_pair.aligned();
    const AxisRange extent = m_pair.extent();
    const double least = traces.grid[std::min(traces.grid.firstAfter(0), traces.grid.size() - 1)];
    if (logarithmic && traces.axis.kind == Axis::Kind::Number && traces.axis.origin == 0 &&
        least > 0 && least < extent.to && std::isfinite(extent.to / least))
        return AxisWindow({least, extent.to}, true).part(-0.01, 1.01);
    const double margin = std::max(1.0, std::abs(extent.from) / 16);
    return extent.length() > 0 ? AxisWindow(extent).part(-0.01, 1.01)
                               : AxisRange{extent.from - margin, extent.from + margin};
}

bool PlotModel::isSweep() const
{
    const AxisWindow whole = wholeWindow(true);
    return isFrequency(m_pair.aligned().axis) && whole.logarithmic && whole.to >= 10 * whole.from;
}

bool PlotModel::hasSpectrum(std::size_t number) const
{
    constexpr Index fewestRows = 64;
    const PlottedSignal plotted = signal(number);
    return m_even && plotted.traces.end - plotted.traces.first >= fewestRows &&
           !plotted.own.words && !plotted.own.dates && !isFrequency(plotted.traces.axis);
}

std::shared_ptr<const Pyramid> PlotModel::pyramidOf(Subject subject,
                                                    const std::stop_token& stop) const
{
    constexpr std::size_t mostKept = 12;
    std::unique_lock lock(m_mutex);
    if (const auto found = std::ranges::find(m_pyramids, subject, &Kept::first);
        found != m_pyramids.end())
        return found->second;
    lock.unlock();
    auto built = std::make_shared<const Pyramid>(signal(subject.first), subject.second, stop);
    lock.lock();
    m_pyramids.emplace_front(subject, built);
    m_pyramids.resize(std::min(m_pyramids.size(), mostKept));
    return built;
}

void PlotColumn::include(const PlotColumn& other)
{
    reference.include(other.reference);
    test.include(other.test);
    error.include(other.error);
    allowed.include(other.allowed);
    band.include(other.band);
    envelope.include(other.envelope);
    fails |= other.fails;
    nonFinite |= other.nonFinite;
}

PlotFrame PlotModel::frame(std::size_t number, Component component, AxisWindow range, int width,
                           const std::stop_token& stop) const
{
    const PlottedSignal plotted = signal(number);
    const Grid& grid = plotted.traces.grid;
    const Index first = grid.firstFrom(range.from);
    const Index end = std::max(grid.firstAfter(range.to), first);
    width = std::max(width, 1);
    RowReader reader(plotted, component);
    PlotFrame frame;
    frame.held = plotted.own.held || m_pair.result().options.interpolate == Interpolation::Hold;
    const auto add = [&](PlotColumn column, double position) {
        column.position = position;
        frame.columns.push_back(column);
    };
    const auto addSample = [&](Index row) { add(reader.over(row, row + 1), grid[row]); };

    frame.perSample = end - first <= width;
    if (first > 0)
        addSample(first - 1);
    if (frame.perSample) {
        for (Index row = first; row < end; ++row)
            addSample(row);
    } else {
        const auto pyramid = end - first > Pyramid::cellRows * width
                                 ? pyramidOf({number, component}, stop)
                                 : nullptr;
        const auto positionAt = [&](double x) { return range.positionAt(x / width); };
        Index from = first;
        for (int x = 1; x <= width; ++x) {
            Index to = x == width ? end : std::min(grid.firstFrom(positionAt(x)), end);
            // A column may end up to an eighth of a pixel early, at the edge of a pyramid cell, so
            // that it is drawn from whole cells and no samples have to be read.
            const Index whole = to - to % Pyramid::cellRows;
            if (x < width && whole > from && whole < to && grid[whole] > positionAt(x - 0.125))
                to = whole;
            if (to > from)
                add(pyramid ? pyramid->over(from, to, reader) : reader.over(from, to),
                    positionAt(x - 0.5));
            // Across the empty columns that follow, it is the last row that is held.
            if (frame.held && to > from + 1 && to < grid.size() && grid[to] > positionAt(x + 1))
                add(reader.over(to - 1, to), positionAt(x));
            from = std::max(from, to);
        }
    }
    if (end < grid.size())
        addSample(end);

    PlotColumn all;
    for (const PlotColumn& column : frame.columns)
        all.include(column);
    for (const Bounds bounds : {all.reference, all.test, all.band, all.envelope})
        frame.values.include(bounds);
    frame.errors = {0, std::max({0.0, all.error.max, all.allowed.max})};
    return frame;
}

CursorValues PlotModel::valuesAt(std::size_t number, Component component, double position) const
{
    const Grid& grid = signal(number).traces.grid;
    const Index next = std::min(grid.firstFrom(position), grid.size() - 1);
    const bool earlier = next > 0 && position - grid[next - 1] < grid[next] - position;
    return RowReader(signal(number), component).valuesIn(earlier ? next - 1 : next);
}

CursorValues PlotModel::valuesAt(std::size_t number, Component component, Place place) const
{
    const Grid& grid = signal(number).traces.grid;
    // A signal of one file has other rows.
    return place.row < grid.size() && grid[place.row] == place.position
               ? RowReader(signal(number), component).valuesIn(place.row)
               : valuesAt(number, component, place.position);
}

} // namespace deltascope::core
