#include "core/trace/plot/density.h"

#include "core/base/machine.h"
#include "core/trace/plot/pyramid.h"

#include <random>

namespace deltascope::core {

namespace {

/// Whether a curve crosses the same values several times in these columns, as a slope or a single
/// spike does not.
bool swings(std::span<const PlotColumn> columns, PlotCurve curve, Bounds plotted)
{
    Bounds all;
    double travelled = 0;
    for (const PlotColumn& column : columns) {
        if ((column.*curve).empty())
            return false;
        all.include(column.*curve);
        travelled += (column.*curve).max - (column.*curve).min;
    }
    const double height = all.max - all.min;
    return height > (plotted.max - plotted.min) / 25 && travelled > 2 * height;
}

/// All rows if they are few. Otherwise short pieces at random places, since even steps would beat
/// with a periodic signal.
Values someValues(RowReader& reader, PlotCurve curve, Index first, Index end)
{
    constexpr Index pieces = 96;
    constexpr Index pieceRows = 4;
    constexpr Index mostReadWhole = 4096;
    Values values;
    if (end - first <= mostReadWhole) {
        reader.collect(first, end, curve, values);
        return values;
    }
    std::minstd_rand random(first + 1);
    const Index stride = (end - first - pieceRows) / pieces;
    for (Index piece = 0; piece < pieces; ++piece) {
        const Index row = first + piece * stride + static_cast<Index>(random() % stride);
        reader.collect(row, row + pieceRows, curve, values);
    }
    return values;
}

void spread(const Values& values, DensityCell& cell)
{
    for (const double value : values)
        cell.values.include({value, value});
    const double height = cell.values.max - cell.values.min;
    if (!std::isnormal(height) || height < 0)
        return;
    // Each value also counts in the bins beside its own, which evens out chance.
    const int last = static_cast<int>(cell.shares.size()) - 1;
    for (const double value : values) {
        const int bin =
            std::min(static_cast<int>((value - cell.values.min) / height * (last + 1)), last);
        for (const int near : {bin - 1, bin, bin, bin + 1})
            ++cell.shares.at(std::clamp(near, 0, last));
    }
    const float fullest = std::ranges::max(cell.shares);
    for (float& share : cell.shares)
        share /= fullest;
}

std::vector<DensityCell> densityOf(const PlottedSignal& signal, Component component,
                                   const PlotFrame& frame, PlotCurve curve, Bounds plotted)
{
    constexpr std::size_t width = DensityCell::columns;
    constexpr Index cellsPerTask = 32;
    constexpr Index fewestRows = 32;
    const Grid& grid = signal.traces.grid;
    std::vector<DensityCell> cells;
    for (std::size_t first = 0; first + width <= frame.columns.size();) {
        const auto columns = std::span(frame.columns).subspan(first, width);
        const bool dense =
            swings(columns, curve, plotted) &&
            grid.firstAfter(columns.back().position) - grid.firstFrom(columns[0].position) >=
                fewestRows;
        if (dense)
            cells.emplace_back().firstColumn = first;
        first += dense ? width : 1;
    }
    parallelFor((std::ssize(cells) + cellsPerTask - 1) / cellsPerTask, [&](Index task) {
        RowReader reader(signal, component);
        const Index end = std::min((task + 1) * cellsPerTask, std::ssize(cells));
        for (Index i = task * cellsPerTask; i < end; ++i) {
            const PlotColumn* columns = &frame.columns[cells[i].firstColumn];
            spread(someValues(reader, curve, grid.firstFrom(columns[0].position),
                              grid.firstAfter(columns[width - 1].position)),
                   cells[i]);
        }
    });
    std::erase_if(cells,
                  [](const DensityCell& cell) { return std::ranges::max(cell.shares) == 0; });
    return cells;
}

} // namespace

void addDensity(const PlottedSignal& signal, Component component, PlotFrame& frame)
{
    if (frame.perSample || signal.own.words)
        return;
    const PlotCurve curve =
        signal.in == PlottedSignal::In::Reference ? &PlotColumn::reference : &PlotColumn::test;
    frame.density = densityOf(signal, component, frame, curve, frame.values);
    frame.errorDensity = densityOf(signal, component, frame, &PlotColumn::error, frame.errors);
}

} // namespace deltascope::core
