#include "core/trace/plot/plot_model.h"

#include "core/trace/plot/pyramid.h"

#include <cmath>

namespace deltascope::core {

std::shared_ptr<const Pyramid> PlotModel::pyramidOf(Subject subject,
                                                    const std::stop_token& stop) const
{
    constexpr std::size_t mostKept = 4;
    std::unique_lock lock(m_mutex);
    if (const auto found = std::ranges::find(m_pyramids, subject, &Kept::first);
        found != m_pyramids.end())
        return found->second;
    lock.unlock();
    auto built =
        std::make_shared<const Pyramid>(m_pair.aligned(), subject.first, subject.second, stop);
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

PlotFrame PlotModel::frame(std::size_t signal, Component component, AxisRange range, int width,
                           const std::stop_token& stop) const
{
    const AlignedTraces& traces = m_pair.aligned();
    const Grid& grid = traces.grid;
    const Index first = grid.firstFrom(range.from);
    const Index end = std::max(grid.firstAfter(range.to), first);
    width = std::max(width, 1);
    RowReader reader(traces, signal, component);
    PlotFrame frame;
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
                                 ? pyramidOf({signal, component}, stop)
                                 : nullptr;
        const double pixel = range.length() / width;
        Index from = first;
        for (int x = 1; x <= width; ++x) {
            const double edge = range.from + x * pixel;
            Index to = x == width ? end : std::min(grid.firstFrom(edge), end);
            // A column may end up to an eighth of a pixel early, at the edge of a pyramid cell, so
            // that it is drawn from whole cells and no samples have to be read.
            const Index whole = to - to % Pyramid::cellRows;
            if (x < width && whole > from && whole < to && edge - grid[whole] < pixel / 8)
                to = whole;
            if (to > from)
                add(pyramid ? pyramid->over(from, to, reader) : reader.over(from, to),
                    range.from + (x - 0.5) * pixel);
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

CursorValues PlotModel::valuesAt(std::size_t signal, Component component, double position) const
{
    const Grid& grid = m_pair.aligned().grid;
    const Index next = std::min(grid.firstFrom(position), grid.size() - 1);
    const bool earlier = next > 0 && position - grid[next - 1] < grid[next] - position;
    return valuesInRow(signal, component, earlier ? next - 1 : next);
}

CursorValues PlotModel::valuesInRow(std::size_t signal, Component component, Index row) const
{
    return RowReader(m_pair.aligned(), signal, component).valuesIn(row);
}

} // namespace deltascope::core
