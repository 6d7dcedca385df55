#include "core/trace/compare/resample.h"

#include "deltascope/kernels/arithmetic.h"

#include <cmath>
#include <deque>

namespace deltascope::core {

namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Integers that a double would round are interpolated to the nearest integer instead.
template <class T>
Samples resampleIntegers(const Samples& samples, std::span<const Pick> picks)
{
    std::vector<Exact> values(samples.size());
    samples.read(0, values);
    std::vector<T> picked;
    picked.reserve(picks.size());
    for (const Pick pick : picks) {
        const Exact from =
            pick.row < 0 ? (picked.empty() ? values[0] : picked.back()) : values[pick.row];
        const Exact step = pick.fraction > 0 ? (values[pick.row + 1] - from) * pick.fraction : 0;
        picked.push_back(static_cast<T>(from + step.rounded()));
    }
    return Samples(picked);
}

Samples samplesOf(std::span<const Values> parts, const Samples& own, std::span<const Pick> picks)
{
    if (exceedsDoubles(own) && own.type() == SignalType(TypeTag<std::int64_t>{}))
        return resampleIntegers<std::int64_t>(own, picks);
    if (exceedsDoubles(own) && own.type() == SignalType(TypeTag<std::uint64_t>{}))
        return resampleIntegers<std::uint64_t>(own, picks);
    return samplesOfParts(parts);
}

/// The rows that may yet be the extreme of a window that only moves forward, the extreme first.
template <class Beats>
class SlidingExtreme {
public:
    explicit SlidingExtreme(const Values& values) : m_values(values) {}

    /// NaN if the rows from `first` up to `end` hold nothing finite.
    double over(Index first, Index end)
    {
        for (; m_end < end; ++m_end) {
            if (!std::isfinite(m_values[m_end]))
                continue;
            while (!m_rows.empty() && !Beats{}(m_values[m_rows.back()], m_values[m_end]))
                m_rows.pop_back();
            m_rows.push_back(m_end);
        }
        while (!m_rows.empty() && m_rows.front() < first)
            m_rows.pop_front();
        return m_rows.empty() ? nan : m_values[m_rows.front()];
    }

private:
    const Values& m_values;
    std::deque<Index> m_rows;
    Index m_end = 0;
};

} // namespace

Values valuesOf(const Samples& samples, Part part, Index rows)
{
    Values values(rows);
    samples.read(0, values, part);
    return values;
}

Samples samplesOfParts(std::span<const Values> parts)
{
    if (parts.size() == 1)
        return Samples(parts[0]);
    std::vector<kernels::Complex<double>> values(parts[0].size());
    for (std::size_t row = 0; row < values.size(); ++row)
        values[row] = {parts[0][row], parts[1][row]};
    return Samples(values);
}

Values evenSamples(const Grid& grid, const Samples& samples, double from, double step, Index count,
                   bool averaged, Part part)
{
    const Index first = std::max<Index>(grid.firstFrom(from - step) - 1, 0);
    const Index rows =
        std::min(grid.firstAfter(from + static_cast<double>(count) * step) + 1, grid.size()) -
        first;
    const Curve curve(grid.slice(first, rows), samples.slice(first, rows), part);
    const Grid& own = curve.grid;
    Values values(count);
    for (Index i = 0, next = 0, summed = 0; i < count; ++i) {
        const double at = from + static_cast<double>(i) * step;
        double sum = 0;
        Index inside = 0;
        for (; averaged && summed < rows && own[summed] < at + step / 2; ++summed) {
            if (own[summed] >= at - step / 2) {
                sum += curve.values[summed];
                ++inside;
            }
        }
        if (inside > 1) {
            values[i] = sum / static_cast<double>(inside);
            next = summed - 1;
            continue;
        }
        while (next < rows && own[next] <= at)
            ++next;
        values[i] = next == 0 || next == rows
                        ? curve.values[next == 0 ? 0 : rows - 1]
                        : curve.at({next - 1, (at - own[next - 1]) / (own[next] - own[next - 1])});
    }
    return values;
}

bool exceedsDoubles(const Samples& samples)
{
    if (fullScale(samples.type()) < 0x1p63)
        return samples.isRounded();
    return std::ranges::any_of(std::array{Part::Real, Part::Imaginary}, [&](Part part) {
        return std::ranges::any_of(valuesOf(samples, part, samples.size()),
                                   [](double value) { return std::abs(value) >= 0x1p53; });
    });
}

Curve::Curve(Grid own, const Samples& samples, Part part, bool isHeld)
    : grid(std::move(own)), values(valuesOf(samples, part, samples.size())), held(isHeld)
{
}

double Curve::at(Pick pick) const
{
    if (pick.row < 0)
        return nan;
    if (held)
        return values[pick.row + (pick.fraction > 1 ? 1 : 0)];
    const double from = values[pick.row];
    if (pick.fraction == 0 || from == values[pick.row + 1])
        return from;
    const double step = values[pick.row + 1] - from;
    return std::isfinite(step) ? from + step * pick.fraction
                               : from * (1 - pick.fraction) + values[pick.row + 1] * pick.fraction;
}

double Curve::roundOff(Pick pick) const
{
    if (pick.fraction == 0 || held)
        return 0;
    const double from = values[pick.row];
    const double to = values[pick.row + 1];
    const double start = grid[pick.row];
    const double end = grid[pick.row + 1];
    const double steps = std::max(std::abs(start), std::abs(end)) / (end - start);
    const double beyond = std::max({0.0, -pick.fraction, pick.fraction - 1});
    const double bound = 4 * epsilon * std::max(std::abs(from), std::abs(to)) +
                         (2 * epsilon * steps + beyond) * std::abs(to - from);
    return from != to && std::isfinite(bound) ? bound : 0;
}

std::pair<Samples, Samples> resample(const MergedGrid& merged, const Grid& referenceGrid,
                                     const Samples& reference, const Grid& testGrid,
                                     const Samples& test, bool held)
{
    const int parts = isComplex(reference.type()) || isComplex(test.type()) ? 2 : 1;
    std::vector<Values> expected(parts, Values(merged.grid.size()));
    std::vector<Values> actual = expected;
    for (int part = 0; part < parts; ++part) {
        const Curve first(referenceGrid, reference, static_cast<Part>(part), held);
        const Curve second(testGrid, test, static_cast<Part>(part), held);
        for (Index row = 0; row < merged.grid.size(); ++row) {
            double& a = expected[part][row] = first.at(merged.reference[row]);
            double& b = actual[part][row] = second.at(merged.test[row]);
            if (std::abs(a - b) <= first.roundOff(merged.reference[row]))
                a = b;
            else if (std::abs(a - b) <= second.roundOff(merged.test[row]))
                b = a;
        }
    }
    return {samplesOf(expected, reference, merged.reference), samplesOf(actual, test, merged.test)};
}

ValueLimits::ValueLimits(Index rows) : low(rows, nan), high(rows, nan) {}

void ValueLimits::include(Values values)
{
    std::ranges::replace_if(values, [](double value) { return std::isinf(value); }, nan);
    const auto viewOf = [](Values& all) {
        return kernels::signalView<Memory::Host>(all.data(), std::ssize(all));
    };
    kernels::CpuContext context;
    kernels::minEvery(context, viewOf(values), viewOf(low));
    kernels::maxEvery(context, viewOf(values), viewOf(high));
}

void ValueLimits::includeTube(const Curve& curve, const Grid& grid, double width,
                              Interpolation interpolation)
{
    const Grid& own = curve.grid;
    SlidingExtreme<std::less<>> least(curve.values);
    SlidingExtreme<std::greater<>> greatest(curve.values);
    const auto before = [&](Index next, double position) {
        if (next == 0 || next == own.size())
            return nan;
        const double fraction = (position - own[next - 1]) / (own[next] - own[next - 1]);
        return curve.at({next - 1, interpolation == Interpolation::Hold ? 0 : fraction});
    };
    Index first = 0;
    Index end = 0;
    for (Index row = 0; row < grid.size(); ++row) {
        // A sample that is exactly the width away stays inside, however the sum rounds.
        const double reach = width + 2 * epsilon * (width + std::abs(grid[row]));
        while (first < own.size() && own[first] < grid[row] - reach)
            ++first;
        while (end < own.size() && own[end] <= grid[row] + reach)
            ++end;
        for (const double value :
             {least.over(first, end), greatest.over(first, end), before(first, grid[row] - reach),
              before(end, grid[row] + reach)}) {
            if (std::isfinite(value)) {
                low[row] = low[row] < value ? low[row] : value;
                high[row] = high[row] > value ? high[row] : value;
            }
        }
    }
}

} // namespace deltascope::core
