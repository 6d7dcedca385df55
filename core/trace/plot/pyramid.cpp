#include "core/trace/plot/pyramid.h"

#include "core/base/error.h"
#include "core/base/machine.h"

#include <cmath>
#include <numbers>

namespace deltascope::core {

namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

Bounds finiteBounds(double low, double high)
{
    return std::isfinite(low) && std::isfinite(high) ? Bounds{low, high} : Bounds{};
}

double decibelsOf(double magnitude)
{
    return 20 * std::log10(magnitude);
}

Bounds boundsOf(std::span<const double> values)
{
    double low = Bounds{}.min;
    double high = Bounds{}.max;
    double sum = 0;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : sum)
    for (std::size_t i = 0; i < values.size(); ++i) { // NOLINT(modernize-loop-convert)
        low = low < values[i] ? low : values[i];
        high = high > values[i] ? high : values[i];
        sum += values[i];
    }
    if (std::isfinite(sum))
        return {low, high};
    Bounds bounds;
    for (const double value : values)
        bounds.include(finiteBounds(value, value));
    return bounds;
}

} // namespace

RowReader::RowReader(const PlottedSignal& signal, Component component)
    : m_traces(signal.traces), m_signal(signal.own), m_component(component)
{
}

PlotColumn RowReader::over(Index first, Index end)
{
    PlotColumn column;
    for (; first < end; first += blockRows) {
        const Index count = std::min(end - first, blockRows);
        readComponent(m_signal.reference, first, count, m_reference);
        readComponent(m_signal.test, first, count, m_test);
        column.reference.include(boundsOf(m_reference));
        column.test.include(boundsOf(m_test));
        for (Index row = first; !m_signal.envelope.empty() && row < first + count; ++row)
            column.envelope.include(asShown(boundsIn(m_signal.envelope, row, {})));
        addJudged(std::max(first, m_traces.first), std::min(first + count, m_traces.end), first,
                  column);
    }
    return column;
}

CursorValues RowReader::valuesIn(Index row)
{
    const PlotColumn column = over(row, row + 1);
    const bool compared = m_traces.isCompared(row);
    return {row,
            m_traces.grid[row],
            m_reference[0],
            m_test[0],
            compared ? m_rows.errors()[0] : nan,
            compared ? m_rows.allowed()[0] : nan,
            column.fails};
}

void RowReader::collect(Index first, Index end, PlotCurve curve, Values& values)
{
    const auto keep = [&](std::span<const double> found) {
        std::ranges::copy_if(found, std::back_inserter(values),
                             [](double value) { return std::isfinite(value); });
    };
    if (curve != &PlotColumn::error) {
        readComponent(curve == &PlotColumn::test ? m_signal.test : m_signal.reference, first,
                      end - first, m_test);
        keep(m_test);
    } else if (first >= m_traces.first && end <= m_traces.end && m_traces.isCompared(first)) {
        m_rows.load(m_traces, m_signal, first, end - first);
        m_rows.judge();
        keep(m_rows.errors());
    }
}

void RowReader::readComponent(const Samples& samples, Index first, Index count, Values& values)
{
    values.resize(count);
    samples.read(first, values, m_component == Component::Imaginary ? Part::Imaginary : Part::Real);
    if (m_component == Component::Real || m_component == Component::Imaginary)
        return;
    m_imaginary.resize(count);
    samples.read(first, m_imaginary, Part::Imaginary);
    std::ranges::transform(values, m_imaginary, values.begin(), [&](double re, double im) {
        return m_component == Component::Magnitude  ? std::hypot(re, im)
               : m_component == Component::Decibels ? decibelsOf(std::hypot(re, im))
                                                    : std::atan2(im, re) * 180 / std::numbers::pi;
    });
}

void RowReader::addJudged(Index first, Index end, Index firstRead, PlotColumn& column)
{
    if (first >= end)
        return;
    m_rows.load(m_traces, m_signal, first, end - first);
    m_rows.judge();
    const auto errors = m_rows.errors();
    const auto distances = m_rows.distances();
    const auto allowed = m_rows.allowed();
    const auto mask = m_rows.mask();
    const bool tolerant =
        m_signal.tolerance.floor > 0 || m_signal.tolerance.rel > 0 || !m_signal.tube.empty();
    PlotColumn own;
    for (Index i = 0; i < end - first; ++i) {
        if (!mask.empty() && mask[i] == 0)
            continue;
        own.fails |= distances[i] > allowed[i];
        if (std::isinf(errors[i]))
            own.nonFinite = true;
        else
            own.error.include({errors[i], errors[i]});
        if (!tolerant)
            continue;
        if (allowed[i] > 0)
            own.allowed.include({allowed[i], allowed[i]});
        const double shown = m_reference[first + i - firstRead];
        const double value =
            m_component == Component::Decibels ? std::pow(10.0, shown / 20) : shown;
        // Where the test never reaches the reference, the tube does not excuse it and is not drawn.
        const bool inTube = !m_signal.tube.empty() && !m_rows.isUnreached(i);
        const Bounds core =
            boundsIn(inTube ? m_signal.tube : m_signal.envelope, first + i, {value, value});
        if (m_component != Component::Phase)
            own.band.include(asShown({core.min - allowed[i], core.max + allowed[i]}));
    }
    column.include(own);
}

Bounds RowReader::asShown(Bounds band) const
{
    // A band that reaches down to 0 has no end in decibels.
    constexpr double deepest = 1e-2;
    return m_component == Component::Decibels
               ? finiteBounds(decibelsOf(std::max(band.min, deepest * band.max)),
                              decibelsOf(band.max))
               : finiteBounds(band.min, band.max);
}

Bounds RowReader::boundsIn(const std::vector<ValueLimits>& bands, Index row, Bounds fallback) const
{
    const auto part = static_cast<std::size_t>(m_component);
    if (part < bands.size())
        return finiteBounds(bands[part].low[row], bands[part].high[row]);
    if (m_component == Component::Imaginary || m_component == Component::Phase || bands.empty())
        return fallback;
    // The nearest and the farthest point of the box that the parts span.
    Bounds magnitude{0, 0};
    for (const ValueLimits& band : bands) {
        magnitude.min = std::hypot(magnitude.min, std::max({band.low[row], -band.high[row], 0.0}));
        magnitude.max = std::hypot(magnitude.max, std::max(-band.low[row], band.high[row]));
    }
    return finiteBounds(magnitude.min, magnitude.max);
}

Pyramid::Pyramid(const PlottedSignal& signal, Component component, const std::stop_token& stop)
{
    constexpr Index cellsPerTask = 1024;
    std::vector<PlotColumn> cells(signal.traces.grid.size() / cellRows);
    parallelFor((std::ssize(cells) + cellsPerTask - 1) / cellsPerTask, [&](Index task) {
        throwIfStopped(stop);
        RowReader reader(signal, component);
        const Index end = std::min((task + 1) * cellsPerTask, std::ssize(cells));
        for (Index cell = task * cellsPerTask; cell < end; ++cell)
            cells[cell] = reader.over(cell * cellRows, (cell + 1) * cellRows);
    });
    while (!cells.empty()) {
        std::vector<PlotColumn> coarser(cells.size() / fanOut);
        for (std::size_t i = 0; i < coarser.size() * fanOut; ++i)
            coarser[i / fanOut].include(cells[i]);
        m_levels.push_back(std::exchange(cells, std::move(coarser)));
    }
}

PlotColumn Pyramid::over(Index first, Index end, RowReader& reader) const
{
    Index from = (first + cellRows - 1) / cellRows;
    Index to = end / cellRows;
    if (from >= to)
        return reader.over(first, end);
    PlotColumn column = reader.over(first, from * cellRows);
    column.include(reader.over(to * cellRows, end));
    for (std::size_t level = 0; from < to; ++level, from /= fanOut, to /= fanOut) {
        for (; from < to && from % fanOut != 0; ++from)
            column.include(m_levels[level][from]);
        for (; from < to && to % fanOut != 0; --to)
            column.include(m_levels[level][to - 1]);
    }
    return column;
}

} // namespace deltascope::core
