#include "core/trace/compare/grid.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "kernels/math/sample_error.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

using kernels::math::infinity;

/// The first row whose position does not satisfy `before`.
template <class Before>
Index search(const Grid& grid, Before before)
{
    Index low = 0;
    for (Index high = grid.size(); low < high;) {
        const Index middle = low + (high - low) / 2;
        if (before(grid[middle]))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

std::vector<double> positionsOf(const Signal& column, const Axis& axis)
{
    std::vector<double> positions(column.samples.size());
    if (axis.origin == 0 && !column.dates) {
        column.samples.read(0, positions);
        return positions;
    }
    std::vector<Exact> values(positions.size());
    column.samples.read(0, values);
    const double perUnit = column.dates ? 1e9 : 1;
    const Exact origin = Exact(axis.origin) * perUnit;
    std::ranges::transform(values, positions.begin(), [&](Exact value) {
        return static_cast<double>(value - origin) / perUnit;
    });
    return positions;
}

/// Walks a grid one position at a time.
class Walker {
public:
    explicit Walker(const Grid& grid) : m_grid(grid) { advance(); }

    [[nodiscard]] bool done() const { return m_first == m_grid.size(); }
    [[nodiscard]] double position() const { return done() ? infinity : m_grid[m_first]; }
    [[nodiscard]] Index repeats() const { return m_end - m_first; }
    [[nodiscard]] double slack() const { return m_grid.slackAt(m_first); }
    [[nodiscard]] Pick own(Index repeat) const { return {std::min(m_first + repeat, m_end - 1)}; }

    /// For a position before this one.
    [[nodiscard]] Pick between(double at, Interpolation interpolation) const
    {
        if (done() || m_first == 0)
            return {};
        const double previous = m_grid[m_first - 1];
        const double fraction = std::clamp((at - previous) / (position() - previous), 0.0, 1.0);
        return {m_first - 1, interpolation == Interpolation::Hold ? 0 : fraction};
    }

    void advance()
    {
        m_first = m_end;
        while (m_end < m_grid.size() && m_grid[m_end] == m_grid[m_first])
            ++m_end;
    }

private:
    const Grid& m_grid;
    Index m_first = 0;
    Index m_end = 0;
};

} // namespace

Grid::Grid(std::vector<double> positions)
    : m_size(std::ssize(positions)),
      m_positions(std::make_shared<std::vector<double>>(std::move(positions)))
{
}

Index Grid::firstFrom(double position) const
{
    return search(*this, [=](double own) { return own < position; });
}

Index Grid::firstAfter(double position) const
{
    return search(*this, [=](double own) { return own <= position; });
}

double Grid::slackAt(Index row) const
{
    const double own = (*this)[row];
    Index before = row - 1;
    Index after = row + 1;
    if (before >= 0 && (*this)[before] == own)
        before = firstFrom(own) - 1;
    if (after < m_size && (*this)[after] == own)
        after = firstAfter(own);
    const double step = std::min(before < 0 ? infinity : own - (*this)[before],
                                 after < m_size ? (*this)[after] - own : infinity);
    return std::isinf(step) ? 0 : step * 1e-9;
}

bool Grid::isEven() const
{
    const double mean = step();
    for (Index row = 1; m_positions && row < m_size; ++row) {
        if (!(std::abs((*this)[row] - (*this)[0] - static_cast<double>(row) * mean) < mean / 20))
            return false;
    }
    return m_size > 1;
}

Grid Grid::slice(Index first, Index count) const
{
    Grid part = *this;
    part.m_first += first;
    part.m_size = count;
    return part;
}

Grid Grid::shifted(double by) const
{
    Grid moved = *this;
    moved.m_shift += by;
    return moved;
}

bool Grid::runsWith(const Grid& other, double roundOff) const
{
    if (!m_positions && !other.m_positions)
        return m_rate == other.m_rate && std::abs((*this)[0] - other[0]) <= roundOff;
    const Index shared = std::min(m_size, other.m_size);
    for (Index row = 0; row < shared; ++row) {
        if (std::abs((*this)[row] - other[row]) > roundOff)
            return false;
    }
    const Grid& longer = m_size > shared ? *this : other;
    return longer.size() == shared || longer[shared] != longer[shared - 1];
}

Axis axisOf(const Trace& trace)
{
    if (!trace.axisColumn)
        return trace.rate > 0 ? Axis{Axis::Kind::Number, "time", "s"} : Axis{};
    const Signal& column = trace.columns[*trace.axisColumn];
    const Exact first = column.samples.at(0);
    if (column.dates)
        return {Axis::Kind::Date, column.name, "", splitMoment(first).first};
    const Exact largest = std::numeric_limits<std::int64_t>::max();
    const bool huge = fullScale(column.samples.type()) >= 0x1p63 && first.magnitude() >= 0x1p52;
    return {Axis::Kind::Number, column.name, column.unit,
            huge ? static_cast<std::int64_t>(std::min(first, largest)) : 0};
}

Grid gridOf(const Trace& trace, const Axis& axis)
{
    const Signal* column = trace.axisColumn ? &trace.columns[*trace.axisColumn] : nullptr;
    const auto reject = [&](const std::string& cause, std::string_view remedy) {
        throw Error(trace.name, cause,
                    fmt::format("{}, or give --axis none to pair rows by position", remedy));
    };
    if (axis.kind == Axis::Kind::Rows)
        return {trace.rows(), 1};
    if (!trace.hasAxis())
        reject("it has no axis, and the reference has one", "Name the axis with --axis");
    if ((column && column->dates) != (axis.kind == Axis::Kind::Date))
        reject("one axis holds dates and the other numbers", "Write both alike");
    if (!column)
        return {trace.rows(), trace.rate};
    if (isComplex(column->samples.type()))
        reject(fmt::format("its axis '{}' is complex", column->name), "Name another with --axis");

    std::vector<double> positions = positionsOf(*column, axis);
    for (std::size_t row = 0; row < positions.size(); ++row) {
        if (!std::isfinite(positions[row]))
            reject(fmt::format("its axis '{}' has no finite value in row {}", column->name, row),
                   "Fill it in");
        if (row > 0 && positions[row] < positions[row - 1])
            reject(fmt::format("its axis '{}' runs backwards in row {}, from {} to {}",
                               column->name, row, exactText(axis, positions[row - 1]),
                               exactText(axis, positions[row])),
                   "Sort the rows, name another column with --axis");
    }
    return Grid(std::move(positions));
}

MergedGrid mergeGrids(const Grid& reference, const Grid& test, Alignment alignment,
                      Interpolation interpolation)
{
    MergedGrid merged;
    std::vector<double> positions;
    // Room that stays unused is never touched, and so costs nothing.
    const Index most = reference.size() + test.size();
    positions.reserve(most);
    merged.reference.reserve(most);
    merged.test.reserve(most);
    Walker first(reference);
    Walker second(test);
    while (!first.done() || !second.done()) {
        const double gap = second.position() - first.position();
        const bool same = gap == 0 || (std::isfinite(gap) &&
                                       std::abs(gap) <= std::min(first.slack(), second.slack()));
        const bool inFirst = same || gap > 0;
        const bool inSecond = same || gap < 0;
        const double at = inFirst ? first.position() : second.position();
        const Index repeats =
            std::max(inFirst && alignment != Alignment::Test ? first.repeats() : 0,
                     inSecond && alignment != Alignment::Reference ? second.repeats() : 0);
        for (Index repeat = 0; repeat < repeats; ++repeat) {
            positions.push_back(at);
            merged.reference.push_back(inFirst ? first.own(repeat)
                                               : first.between(at, interpolation));
            merged.test.push_back(inSecond ? second.own(repeat)
                                           : second.between(at, interpolation));
        }
        if (inFirst)
            first.advance();
        if (inSecond)
            second.advance();
    }
    merged.grid = Grid(std::move(positions));
    return merged;
}

} // namespace deltascope::core
