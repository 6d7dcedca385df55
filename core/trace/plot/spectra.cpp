#include "core/trace/plot/spectra.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/trace/fourier.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace deltascope::core {

namespace {

constexpr Index shortestTransform = 16;

/// The compared part of a range, in the steps of the finer trace.
class EvenStretch {
public:
    EvenStretch(const PlottedSignal& signal, AxisRange range)
        : m_signal(signal), m_step(signal.traces.axis.step)
    {
        const Grid& grid = signal.traces.grid;
        const Index first = std::max(grid.firstFrom(range.from), signal.traces.first);
        const Index end = std::min(grid.firstAfter(range.to), signal.traces.end);
        if (first < end && m_step > 0) {
            m_from = grid[first];
            m_rows =
                std::min(std::llround((grid[end - 1] - m_from) / m_step) + 1, 0LL + end - first);
        }
    }

    [[nodiscard]] Index rows() const { return m_rows; }
    [[nodiscard]] AxisRange extent() const
    {
        return {m_from, m_from + m_step * static_cast<double>(m_rows - 1)};
    }

    /// The reference and the test as shares of full scale. NaN, Inf and masked rows are 0.
    [[nodiscard]] std::array<ComplexValues, 2> read(Index first, Index count) const
    {
        const AlignedTraces& traces = m_signal.traces;
        const AlignedSignal& own = m_signal.own;
        const double from = m_from + m_step * static_cast<double>(first);
        std::array<ComplexValues, 2> both{ComplexValues(count), ComplexValues(count)};
        for (int part = 0; part < own.parts(); ++part) {
            const auto valuesIn = [&](const Samples& samples) {
                return evenSamples(traces.grid, samples, from, m_step, count, false,
                                   static_cast<Part>(part));
            };
            const std::array values{valuesIn(own.reference), valuesIn(own.test)};
            const std::complex<double> unit(1 - part, part);
            for (Index i = 0; i < count; ++i) {
                const double at = from + m_step * (static_cast<double>(i) - 0.5);
                if (!std::isfinite(values[0][i] - values[1][i]) ||
                    (!traces.mask.empty() && !traces.isCompared(traces.grid.firstFrom(at))))
                    continue;
                for (std::size_t side = 0; side < both.size(); ++side)
                    both.at(side)[i] += unit * ((values.at(side)[i] - own.zero) / own.fullScale);
            }
        }
        return both;
    }

    [[nodiscard]] bool isComplex() const { return m_signal.own.parts() > 1; }

    /// The distance between the bins of a transform.
    [[nodiscard]] double resolution(Index length) const
    {
        return 1 / (static_cast<double>(length) * inSeconds().value_or(Conversion())(m_step));
    }

    /// A complex signal has negative frequencies too, and so no logarithmic scale.
    [[nodiscard]] FrequencyScale scale(Index length, bool logarithmic) const
    {
        const Axis& axis = m_signal.traces.axis;
        const AlignedSignal& own = m_signal.own;
        const double highest = resolution(2);
        logarithmic &= !isComplex();
        const double lowest = isComplex() ? -highest : logarithmic ? resolution(length) : 0;
        return {
            {Axis::Kind::Number,
             inSeconds() ? "frequency"
                         : "cycles per " + (axis.unit.empty() ? "unit of " + axis.name : axis.unit),
             inSeconds() ? "Hz" : ""},
            {{lowest, highest}, logarithmic},
            own.fullScale > 1 ? "dB of full scale" : std::string(trimmed("dB re 1 " + own.unit))};
    }

private:
    [[nodiscard]] std::optional<Conversion> inSeconds() const
    {
        const Axis& axis = m_signal.traces.axis;
        return conversionOf(axis.kind == Axis::Kind::Date ? "s" : axis.unit, "s");
    }

    const PlottedSignal& m_signal;
    double m_step;
    double m_from = 0;
    Index m_rows = 0;
};

/// The squared amplitudes of a segment under a Hann window. One thread at a time.
class Periodogram {
public:
    Periodogram(Index length, bool isComplex)
        : m_fourier(length), m_window(length), m_complex(isComplex)
    {
        // A real sine has half of its amplitude at the negative frequency.
        const auto size = static_cast<double>(length);
        for (Index i = 0; i < length; ++i)
            m_window[i] = (1 - std::cos(2 * std::numbers::pi * static_cast<double>(i) / size)) *
                          (isComplex ? 1 : 2) / size;
    }

    /// From the lowest frequency on.
    [[nodiscard]] Values operator()(std::span<const std::complex<double>> segment) const
    {
        ComplexValues values(m_window.size());
        std::ranges::transform(segment, m_window, values.begin(), std::multiplies());
        values = m_fourier(std::move(values));
        if (m_complex)
            std::ranges::rotate(values, values.begin() + std::ssize(values) / 2);
        Values powers(m_complex ? values.size() : values.size() / 2 + 1);
        std::transform(values.begin(), values.begin() + std::ssize(powers), powers.begin(),
                       [](std::complex<double> value) { return std::norm(value); });
        return powers;
    }

private:
    Fourier m_fourier;
    Values m_window;
    bool m_complex;
};

ComplexValues errorOf(const std::array<ComplexValues, 2>& both)
{
    ComplexValues error(both[0].size());
    std::ranges::transform(both[1], both[0], error.begin(), std::minus());
    return error;
}

/// The mean powers of the reference, the test and the error.
std::array<Values, 3> meanPowers(const EvenStretch& stretch, Index length, Index segments,
                                 const std::stop_token& stop)
{
    constexpr Index mostTasks = 16;
    const auto add = [](const Values& powers, double weight, Values& sum) {
        sum.resize(powers.size());
        for (std::size_t bin = 0; bin < sum.size(); ++bin)
            sum[bin] += weight * powers[bin];
    };
    std::vector<std::array<Values, 3>> sums(std::min(segments, mostTasks));
    parallelFor(std::ssize(sums), [&](Index task) {
        const Periodogram powersOf(length, stretch.isComplex());
        for (Index segment = task; segment < segments; segment += std::ssize(sums)) {
            throwIfStopped(stop);
            const auto both = stretch.read(
                (stretch.rows() - length) * segment / std::max<Index>(segments - 1, 1), length);
            add(powersOf(both[0]), 1, sums[task][0]);
            add(powersOf(both[1]), 1, sums[task][1]);
            add(powersOf(errorOf(both)), 1, sums[task][2]);
        }
    });
    std::array<Values, 3> means;
    for (const std::array<Values, 3>& sum : sums) {
        for (std::size_t curve = 0; curve < means.size(); ++curve)
            add(sum.at(curve), 1 / static_cast<double>(segments), means.at(curve));
    }
    return means;
}

/// The highest power in each bin, over the few half-overlapping segments with the most energy.
Values highestPowers(const ComplexValues& error, Index length, const Periodogram& powersOf)
{
    constexpr std::size_t mostSegments = 6;
    std::vector<std::pair<double, Index>> segments;
    for (Index first = 0; first + length / 2 < std::ssize(error); first += length / 2) {
        const Index start = std::min(first, std::ssize(error) - length);
        segments.emplace_back(
            std::transform_reduce(error.begin() + start, error.begin() + start + length, 0.0,
                                  std::plus(), [](auto value) { return std::norm(value); }),
            start);
    }
    std::ranges::sort(segments, std::greater());
    segments.resize(std::min(segments.size(), mostSegments));
    Values highest;
    for (const auto& [energy, start] : segments) {
        const Values powers = powersOf(std::span(error).subspan(start, length));
        highest.resize(powers.size());
        std::ranges::transform(powers, highest, highest.begin(), std::ranges::max);
    }
    return highest;
}

} // namespace

Spectra spectraOf(const PlottedSignal& signal, AxisRange range, bool logarithmic, int width,
                  const std::stop_token& stop)
{
    constexpr Index longestTransform = 8192;
    constexpr Index mostSegments = 256;
    constexpr double deepest = 180; // In dB below the highest level.
    const EvenStretch stretch(signal, range);
    const auto length = static_cast<Index>(std::bit_floor<std::size_t>(
        std::clamp(stretch.rows(), shortestTransform, longestTransform)));
    Spectra spectra{stretch.scale(length, logarithmic)};
    if (stretch.rows() < length)
        return spectra;
    const Index overlapping = (2 * stretch.rows() - 1) / length;
    spectra.sampled = overlapping > mostSegments;
    const auto powers = meanPowers(stretch, length, std::min(overlapping, mostSegments), stop);
    const double top =
        10 * std::log10(std::ranges::max({std::ranges::max(powers[0]), std::ranges::max(powers[1]),
                                          std::ranges::max(powers[2])}));
    if (!std::isfinite(top))
        return spectra;

    const AxisWindow& window = spectra.scale.range;
    PlotFrame& frame = spectra.frame;
    const bool hasError = std::ranges::max(powers[2]) > 0;
    const auto pixelOf = [&](double position) {
        return std::floor(window.shareOf(position) * width);
    };
    for (std::size_t bin = window.logarithmic ? 1 : 0; bin < powers[0].size(); ++bin) {
        const double position =
            std::min(window.from, 0.0) + stretch.resolution(length) * static_cast<double>(bin);
        if (frame.columns.empty() || pixelOf(position) > pixelOf(frame.columns.back().position))
            frame.columns.emplace_back().position = position;
        constexpr std::array curves{&PlotColumn::reference, &PlotColumn::test, &PlotColumn::error};
        for (std::size_t i = 0; i < (hasError ? 3U : 2U); ++i) {
            const double level = std::max(10 * std::log10(powers.at(i)[bin]), top - deepest);
            (frame.columns.back().*curves.at(i)).include({level, level});
            frame.values.include({level, level});
        }
    }
    return spectra;
}

Spectrogram spectrogramOf(const PlottedSignal& signal, AxisRange range, bool logarithmic, int width,
                          const std::stop_token& stop)
{
    constexpr Index longestTransform = 1024;
    constexpr double depth = 72; // In dB.
    const EvenStretch stretch(signal, range);
    const Index rows = stretch.rows();
    const auto length = static_cast<Index>(
        std::bit_floor<std::size_t>(std::clamp(rows / 16, shortestTransform, longestTransform)));
    Spectrogram made{stretch.scale(length, logarithmic), stretch.extent()};
    if (rows < length)
        return made;
    const AxisWindow& window = made.scale.range;
    const Index columns = std::clamp<Index>(width / 4, 1, 8 * rows / length);
    made.columns.resize(columns);
    parallelFor(columns, [&](Index column) {
        throwIfStopped(stop);
        // With half a segment more, so that each row is near the middle of one.
        const Index count = std::clamp(rows / columns + length / 2, length, rows);
        const Index first =
            std::clamp(rows * (2 * column + 1) / (2 * columns) - count / 2, Index{0}, rows - count);
        const Values powers = highestPowers(errorOf(stretch.read(first, count)), length,
                                            Periodogram(length, stretch.isComplex()));
        const auto binAt = [&](int band) {
            const double above =
                window.positionAt(1.0 * band / Spectrogram::bands) - std::min(window.from, 0.0);
            return powers.begin() +
                   std::min<Index>(std::llround(above / stretch.resolution(length)),
                                   std::ssize(powers) - 1);
        };
        for (int band = 0; band < Spectrogram::bands; ++band)
            made.columns[column].at(band) = static_cast<float>(
                10 * std::log10(*std::max_element(binAt(band), binAt(band + 1) + 1)));
    });
    double top = -HUGE_VAL;
    for (const auto& levels : made.columns)
        top = std::max<double>(top, std::ranges::max(levels));
    if (std::isfinite(top))
        made.levels = {std::ceil(top) - depth, std::ceil(top)};
    return made;
}

} // namespace deltascope::core
