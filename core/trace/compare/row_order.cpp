#include "core/trace/compare/row_order.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/compare/resample.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace deltascope::core {

namespace {

enum class Course { Ascends, Descends, Restarts, HasStrays, Wanders };

struct AxisCourse {
    Course course = Course::Ascends;
    Values positions{};         ///< Empty if it ascends.
    std::vector<Index> drops{}; ///< The rows that lie before the row above them.
};

bool neverDrops(const Samples& axis)
{
    Values block(1 << 13);
    for (Index first = 0; first + 1 < axis.size(); first += std::ssize(block) - 1) {
        axis.read(first, block);
        if (std::ranges::adjacent_find(block, std::greater()) != block.end())
            return false;
    }
    return true;
}

/// How many rows must go for the rest to ascend, if those are either all early or all late.
Index straysIn(const Values& positions)
{
    const auto countBehind = [](const auto& first, const auto& end, auto behind) {
        double furthest = *first;
        return std::count_if(first, end, [&](double position) {
            furthest = behind(position, furthest) ? furthest : position;
            return furthest != position;
        });
    };
    return std::min(countBehind(positions.begin(), positions.end(), std::less()),
                    countBehind(positions.rbegin(), positions.rend(), std::greater()));
}

AxisCourse courseOf(const Trace& trace)
{
    if (!trace.axisColumn || neverDrops(trace.columns[*trace.axisColumn].samples))
        return {};
    AxisCourse found{Course::Wanders,
                     valuesOf(trace.columns[*trace.axisColumn].samples, Part::Real, trace.rows())};
    const Values& positions = found.positions;
    if (!std::ranges::all_of(positions, [](double position) { return std::isfinite(position); }))
        return {};
    for (Index row = 1; row < trace.rows(); ++row) {
        if (positions[row] < positions[row - 1])
            found.drops.push_back(row);
    }
    const auto startsAgain = [&](Index row) {
        return positions[row] == positions[0] && row + 1 < trace.rows() &&
               positions[row + 1] <= positions[row - 1];
    };
    if (std::ranges::is_sorted(positions, std::greater()))
        found.course = Course::Descends;
    else if (std::ranges::all_of(found.drops, startsAgain))
        found.course = Course::Restarts;
    else if (straysIn(positions) <= std::max<Index>(2, trace.rows() / 20))
        found.course = Course::HasStrays;
    return found;
}

std::vector<Index> sortRows(Trace& trace, const AxisCourse& axis)
{
    std::vector<Index> order(trace.rows());
    std::iota(order.begin(), order.end(), 0);
    if (axis.course == Course::Descends)
        std::ranges::reverse(order);
    std::ranges::stable_sort(order, {}, [&](Index row) { return axis.positions[row]; });
    for (Signal& column : trace.columns)
        column.samples = column.samples.picked(order);
    return order;
}

/// One run of a signal at the positions of all runs. It is NaN where the run does not reach.
Samples runOnGrid(const Signal& column, const Samples& own, const Grid& grid,
                  std::span<const Pick> picks)
{
    std::vector<Values> parts(isComplex(own.type()) ? 2 : 1);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Curve curve(grid, own, static_cast<Part>(part), column.held);
        for (const Pick pick : picks)
            parts[part].push_back(curve.at(pick));
    }
    return samplesOfParts(parts);
}

void splitRuns(Trace& trace, const AxisCourse& axis, Interpolation interpolation)
{
    constexpr Index mostResampled = Index{1} << 29;
    std::vector<Index> starts = axis.drops;
    starts.insert(starts.begin(), 0);
    const std::vector<Signal> signals = trace.signalColumns();
    const Index count = std::ssize(starts) * std::ssize(signals);
    const auto refuse = [&] {
        throw Error(trace.name,
                    fmt::format("its axis starts again {}, and these runs are too many or too "
                                "unlike to be compared on one axis",
                                countText(std::ssize(axis.drops), "time")),
                    "Save fewer runs, or give --axis none to pair rows by position");
    };
    const Grid all(axis.positions);
    std::vector<Grid> runs;
    Grid common = all.slice(0, starts[1]);
    bool alike = true;
    for (std::size_t run = 0; run < starts.size(); ++run) {
        const Grid& own = runs.emplace_back(all.slice(
            starts[run], (run + 1 < starts.size() ? starts[run + 1] : trace.rows()) - starts[run]));
        alike = alike && own.size() == common.size() && own.runsWith(common);
        if (!alike)
            common = mergeGrids(common, own, Alignment::Union, interpolation).grid;
        if (count > maxColumns || (!alike && common.size() > mostResampled / count))
            refuse();
    }
    Signal first = trace.columns[*trace.axisColumn];
    Values positions(common.size());
    for (Index row = 0; row < common.size(); ++row)
        positions[row] = common[row];
    if (!alike && std::ranges::any_of(trace.columns, exceedsDoubles, &Signal::samples))
        refuse();
    first.samples = alike ? first.samples.slice(0, common.size()) : Samples(positions);
    trace.columns.assign(count + 1, first);
    trace.axisColumn = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        const std::vector<Pick> picks =
            alike ? std::vector<Pick>()
                  : mergeGrids(common, runs[run], Alignment::Reference, interpolation).test;
        for (std::size_t i = 0; i < signals.size(); ++i) {
            Signal& column = trace.columns[1 + i * runs.size() + run] = signals[i];
            column.name = withRun(column.name, run + 1);
            column.samples = column.samples.slice(starts[run], runs[run].size());
            if (!alike)
                column.samples = runOnGrid(column, column.samples, runs[run], picks);
        }
    }
}

} // namespace

std::vector<Index> orderRows(Trace& reference, Trace& test, const Options& options,
                             Sentences& notes)
{
    const std::array courses{courseOf(reference), courseOf(test)};
    const bool bothHaveStrays =
        courses[0].course == Course::HasStrays && courses[1].course == Course::HasStrays;
    const bool usesAxis = !options.span.empty() || options.timeTol.value > 0 ||
                          options.maxDelay.value > 0 ||
                          std::ranges::any_of(options.channelRules, [](const ChannelRule& rule) {
                              return rule.option == "span" || rule.option == "time-tol";
                          });
    if (courses[0].course == Course::Wanders && courses[0].positions == courses[1].positions &&
        !usesAxis) {
        notes.emplace_back(
            "The axis goes to and fro alike in both files, so rows pair by position.");
        reference.axisColumn = test.axisColumn = std::nullopt;
        return {};
    }
    std::array<std::vector<Index>, 2> orders;
    for (std::size_t side = 0; side < courses.size(); ++side) {
        Trace& trace = side == 0 ? reference : test;
        const AxisCourse& axis = courses.at(side);
        if (axis.course == Course::Restarts) {
            splitRuns(trace, axis, options.interpolate);
            notes.push_back(fmt::format("{}: its axis starts again, so it is read as {}.",
                                        trace.name, countText(std::ssize(axis.drops) + 1, "run")));
        } else if (axis.course == Course::Descends) {
            orders.at(side) = sortRows(trace, axis);
            notes.push_back(
                fmt::format("{}: its axis descends, so its rows count from the last.", trace.name));
        } else if (bothHaveStrays) {
            orders.at(side) = sortRows(trace, axis);
            notes.push_back(
                fmt::format("{}: its axis runs backwards, first in row {}, so its rows are sorted.",
                            trace.name, axis.drops[0]));
        }
    }
    return orders[0];
}

} // namespace deltascope::core
