#include "core/trace/compare/reducer.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/trace/compare/failing_runs.h"
#include "core/trace/compare/signal_rows.h"
#include "deltascope/kernels/norms.h"

#include <cmath>

namespace deltascope::core {

namespace {

using Extremes = kernels::Extremes<Exact>;

/// The rows of one task.
constexpr Index stretchRows = 32 * blockRows;

struct RowCounts {
    Index unequal = 0;
    Index differing = 0;
    Index nonFinite = 0;
    Index uncovered = 0; ///< They differ in a signal that has no SNR.

    void add(const RowCounts& other)
    {
        unequal += other.unequal;
        differing += other.differing;
        nonFinite += other.nonFinite;
        uncovered += other.uncovered;
    }
};

/// The figures of one signal over some rows.
struct Tally {
    Extremes reference = noExtremes;
    Extremes test = noExtremes;
    Extremes finiteReference = noExtremes;
    double maxError = 0;
    Index worstRow = 0; ///< The first with that error.
    LargeSum sum = 0;
    LargeSum squares = 0;
    LargeSum referenceSquares = 0; ///< Only for the SNR.
    double needed = 0;             ///< The largest distance that fails.
    RowCounts rows;
    FailingRuns runs;

    void append(const Tally& later)
    {
        mergeExtremes(reference, later.reference, 0);
        mergeExtremes(test, later.test, 0);
        mergeExtremes(finiteReference, later.finiteReference, 0);
        if (later.maxError > maxError) {
            maxError = later.maxError;
            worstRow = later.worstRow;
        }
        sum += later.sum;
        squares += later.squares;
        referenceSquares += later.referenceSquares;
        needed = std::max(needed, later.needed);
        rows.add(later.rows);
        runs.append(later.runs);
    }

    [[nodiscard]] double maxReference() const
    {
        return std::fmax(std::fmax(-static_cast<double>(finiteReference.min),
                                   static_cast<double>(finiteReference.max)),
                         0);
    }
};

/// Counts are doubles too, so that the loop that adds them vectorises without shuffles.
struct Sums {
    double errors = 0;
    double squares = 0;
    double unequal = 0;
    double differing = 0;
};

Sums sumsOf(const SignalRows& rows, Index first, Index end)
{
    const double* const errors = rows.errors().data();
    const double* const distances = rows.distances().data();
    const double* const allowed = rows.allowed().data();
    double sum = 0;
    double squares = 0;
    double unequal = 0;
    double differing = 0;
#pragma omp simd reduction(+ : sum, squares, unequal, differing)
    for (Index i = first; i < end; ++i) {
        sum += errors[i];
        squares += errors[i] * errors[i];
        unequal += errors[i] != 0 ? 1.0 : 0.0;
        differing += distances[i] > allowed[i] ? 1.0 : 0.0;
    }
    return {sum, squares, unequal, differing};
}

/// Measures the blocks of one stretch.
class BlockMeasurer {
public:
    /// Unless empty, `grades` has a place for each row of the grid.
    BlockMeasurer(Reducer& reducer, const AlignedTraces& traces, std::span<Grade> grades)
        : m_reducer(reducer), m_traces(traces), m_outcomes(grades)
    {
    }

    /// With `referenceOnly`, only what the tolerances need.
    RowCounts measureBlock(Index first, Index count, std::span<Tally> tallies, bool referenceOnly)
    {
        m_first = first;
        m_count = count;
        m_states.assign(tallies.size() > 1 || !m_outcomes.empty() ? count : 0, Grade::Equal);
        RowCounts counts;
        std::vector<bool> uncovered(m_traces.judgedBySnr ? count : 0);
        for (std::size_t i = 0; i < tallies.size(); ++i) {
            const AlignedSignal& signal = m_traces.channels[i];
            m_rows.load(m_traces, signal, first, count);
            const Extremes reference = addReference(signal, tallies[i]);
            if (referenceOnly)
                continue;
            std::optional<double> error;
            if (m_rows.haveOneType())
                error = m_reducer.maximumError(m_rows.reference(), m_rows.test());
            mergeExtremes(tallies[i].test,
                          error == 0 ? reference : extremesOf(m_rows.test(), signal.test, false),
                          first);
            // A mask, an envelope or words lower some errors, so the largest must then be looked
            // for.
            const bool isLargest =
                m_rows.mask().empty() && signal.envelope.empty() && !signal.words;
            if (error != 0)
                counts.add(addErrors(isLargest ? error : std::nullopt, tallies[i]));
            if (signal.hasSnr)
                tallies[i].referenceSquares += m_rows.referenceSquares();
            for (Index row = 0; !signal.hasSnr && error != 0 && row < std::ssize(uncovered); ++row)
                uncovered[row] = uncovered[row] || m_rows.distances()[row] > m_rows.allowed()[row];
        }
        for (Index i = 0; !m_outcomes.empty() && i < count; ++i)
            m_outcomes[first + i] = m_traces.isCompared(first + i) ? m_states[i] : Grade::LeftOut;
        counts = m_states.empty() || counts.unequal == 0 ? counts : countStates();
        counts.uncovered = std::ranges::count(uncovered, true);
        return counts;
    }

private:
    Extremes addReference(const AlignedSignal& signal, Tally& tally)
    {
        const Extremes all = extremesOf(m_rows.reference(), signal.reference, false);
        const bool finite = std::isfinite(static_cast<double>(all.min)) &&
                            std::isfinite(static_cast<double>(all.max));
        mergeExtremes(tally.reference, all, m_first);
        mergeExtremes(tally.finiteReference,
                      finite ? all : extremesOf(m_rows.reference(), signal.reference, true),
                      m_first);
        return all;
    }

    /// Samples that do not count are turned into NaN, which the primitive skips.
    Extremes extremesOf(Block block, const Samples& samples, bool finiteOnly)
    {
        const auto mask = m_rows.mask();
        if (mask.empty() && !finiteOnly && !samples.isRounded())
            return m_reducer.extremes(block);
        if (samples.isWide() && !isComplex(samples.type()))
            return exactExtremes(samples, m_first, m_count, mask, finiteOnly);
        Values values(m_count);
        Values imaginary(isComplex(samples.type()) ? m_count : 0);
        samples.read(m_first, values);
        samples.read(m_first, imaginary, Part::Imaginary);
        for (Index i = 0; i < m_count; ++i) {
            if (!imaginary.empty())
                values[i] = std::hypot(values[i], imaginary[i]);
            if ((!mask.empty() && mask[i] == 0) || (finiteOnly && std::isinf(values[i])))
                values[i] = std::numeric_limits<double>::quiet_NaN();
        }
        return m_reducer.extremes(std::span<const double>(values));
    }

    RowCounts addErrors(std::optional<double> knownLargest, Tally& tally)
    {
        m_rows.judge();
        const auto errors = m_rows.errors();
        const double largest =
            knownLargest ? *knownLargest : static_cast<double>(m_reducer.extremes(errors).max);
        if (largest > tally.maxError) {
            tally.maxError = largest;
            tally.worstRow = m_first + m_reducer.extremes(errors).maxIndex;
        }

        // Only slices in which some rows fail and others pass are walked row by row.
        constexpr Index sliceRows = 512;
        Sums sums;
        Index failingFrom = 0;
        for (Index first = 0; first < m_count; first += sliceRows) {
            const Index end = std::min(first + sliceRows, m_count);
            const Sums slice = sumsOf(m_rows, first, end);
            sums = {sums.errors + slice.errors, sums.squares + slice.squares,
                    sums.unequal + slice.unequal, sums.differing + slice.differing};
            if (static_cast<Index>(slice.differing) == end - first)
                continue;
            addRun(failingFrom, first, tally);
            failingFrom = end;
            if (slice.differing > 0)
                addRuns(first, end, tally);
        }
        addRun(failingFrom, m_count, tally);
        tally.sum += sums.errors;
        tally.squares +=
            std::isnormal(sums.squares) || sums.errors == 0 ? sums.squares : largeSquares();

        RowCounts counts{static_cast<Index>(sums.unequal), static_cast<Index>(sums.differing), 0};
        if (std::isinf(largest))
            counts.nonFinite = std::ranges::count(errors, largest);
        tally.rows.add(counts);
        raiseStates();
        return counts;
    }

    void raiseStates()
    {
        const auto errors = m_rows.errors();
        const auto distances = m_rows.distances();
        const auto allowed = m_rows.allowed();
        for (std::size_t i = 0; i < m_states.size(); ++i) {
            const int state = static_cast<int>(Grade::Equal) + (errors[i] != 0) +
                              (distances[i] > allowed[i]) + std::isinf(errors[i]);
            m_states[i] = std::max(m_states[i], static_cast<Grade>(state));
        }
    }

    /// For errors whose squares are too large or too small for a double.
    [[nodiscard]] LargeSum largeSquares() const
    {
        LargeSum squares = 0;
        for (const LargeSum error : m_rows.errors())
            squares += error * error;
        return squares;
    }

    /// Rows that all fail.
    void addRun(Index first, Index end, Tally& tally) const
    {
        if (first >= end)
            return;
        const auto errors = m_rows.errors().subspan(first, end - first);
        const auto distances = m_rows.distances().subspan(first, end - first);
        const Index worst = m_reducer.extremes(errors).maxIndex;
        const bool tube = distances.data() != errors.data();
        tally.needed = std::max(tally.needed, tube ? std::ranges::max(distances) : errors[worst]);
        tally.runs.add(
            {0, {m_first + first}, {m_first + end - 1}, errors[worst], {m_first + first + worst}});
    }

    void addRuns(Index from, Index end, Tally& tally) const
    {
        const auto errors = m_rows.errors();
        const auto distances = m_rows.distances();
        const auto allowed = m_rows.allowed();
        for (Index i = from; i < end; ++i) {
            const Index first = i;
            Index worst = i;
            for (; i < end && distances[i] > allowed[i]; ++i) {
                worst = errors[i] > errors[worst] ? i : worst;
                tally.needed = std::max(tally.needed, distances[i]);
            }
            if (i > first)
                tally.runs.add(
                    {0, {m_first + first}, {m_first + i - 1}, errors[worst], {m_first + worst}});
        }
    }

    [[nodiscard]] RowCounts countStates() const
    {
        RowCounts counts;
        for (const Grade state : m_states)
            counts.add(
                {state >= Grade::Excused, state >= Grade::Differing, state == Grade::NonFinite});
        return counts;
    }

    Reducer& m_reducer;
    const AlignedTraces& m_traces;
    std::span<Grade> m_outcomes;
    Index m_first = 0;
    Index m_count = 0;
    SignalRows m_rows;
    std::vector<Grade> m_states; ///< Each row's worst. Only for several signals, or m_outcomes.
};

struct Totals {
    std::vector<Tally> tallies;
    RowCounts rows;
};

Totals sweep(Reducer& reducer, const AlignedTraces& traces, bool referenceOnly,
             std::span<Grade> grades, const std::stop_token& stop)
{
    const Totals empty{std::vector<Tally>(traces.channels.size()), {}};
    std::vector<Totals> stretches((traces.end - traces.first + stretchRows - 1) / stretchRows,
                                  empty);
    parallelFor(std::ssize(stretches), [&](Index index) {
        BlockMeasurer measurer(reducer, traces, grades);
        Totals& own = stretches[index];
        const Index first = traces.first + index * stretchRows;
        const Index end = std::min(first + stretchRows, traces.end);
        for (Index row = first; row < end; row += blockRows) {
            throwIfStopped(stop);
            own.rows.add(measurer.measureBlock(row, std::min(blockRows, end - row), own.tallies,
                                               referenceOnly));
        }
    });
    Totals totals = empty;
    for (const Totals& stretch : stretches) {
        totals.rows.add(stretch.rows);
        for (std::size_t i = 0; i < totals.tallies.size(); ++i)
            totals.tallies[i].append(stretch.tallies[i]);
    }
    return totals;
}

void settleTolerances(Reducer& reducer, AlignedTraces& traces, const std::stop_token& stop)
{
    const bool scaled = std::ranges::any_of(traces.channels, [](const AlignedSignal& signal) {
        return signal.tolerance.relInf > 0 || signal.tolerance.rangeTol > 0;
    });
    const std::vector<Tally> tallies = scaled ? sweep(reducer, traces, true, {}, stop).tallies
                                              : std::vector<Tally>(traces.channels.size());
    for (std::size_t i = 0; i < tallies.size(); ++i) {
        SignalTolerance& tolerance = traces.channels[i].tolerance;
        const Extremes& finite = tallies[i].finiteReference;
        // Each end is scaled on its own, since the range may be too large for a double.
        const auto share =
            static_cast<double>(finite.max * tolerance.rangeTol - finite.min * tolerance.rangeTol);
        tolerance.floor =
            std::fmax(std::max(tolerance.abs, tolerance.relInf * tallies[i].maxReference()), share);
    }
}

ChannelResult channelOf(const AlignedTraces& traces, std::size_t index, const Tally& tally,
                        Index compared)
{
    const AlignedSignal& signal = traces.channels[index];
    const auto placeOf = [&](Index row) { return Place{row, traces.grid[row]}; };
    const auto extreme = [&](Exact value, Index row) {
        return Extreme{static_cast<double>(value), placeOf(row)};
    };
    ChannelResult channel;
    channel.name = signal.name;
    channel.channel = static_cast<int>(index);
    channel.maxError = tally.maxError;
    channel.errorLimit = signal.errorLimit;
    channel.at.x = channel.maxError > 0 ? tally.worstRow : traces.first;
    channel.maxReference = signal.words ? 1 : tally.maxReference();
    channel.relativeInfNorm = kernels::RelativeError{channel.maxError, channel.maxReference}.norm();
    channel.meanError = static_cast<double>(tally.sum / std::max<Index>(compared, 1));
    channel.rmsError = static_cast<double>(std::sqrt(tally.squares / std::max<Index>(compared, 1)));
    channel.psnr = 20 * std::log10(signal.fullScale / channel.rmsError);
    channel.signal = {signal.unit,
                      signal.parts() > 1,
                      tally.rows.differing,
                      placeOf(channel.at.x),
                      extreme(tally.reference.min, tally.reference.minIndex),
                      extreme(tally.reference.max, tally.reference.maxIndex),
                      extreme(tally.test.min, tally.test.minIndex),
                      extreme(tally.test.max, tally.test.maxIndex),
                      signal.words != nullptr,
                      signal.dates};
    if (signal.hasSnr && compared > 0)
        channel.metrics["snr"] =
            tally.squares == 0
                ? HUGE_VAL
                : static_cast<double>(10 * std::log10(tally.referenceSquares / tally.squares));
    return channel;
}

/// Signals have their own units, so intervals rank by their share of the signal's largest value.
void rankIntervals(const Grid& grid, std::span<const ChannelResult> channels,
                   std::vector<Interval>& intervals)
{
    std::ranges::sort(intervals, {}, [&](const Interval& interval) {
        const double share = interval.maxError / channels[interval.channel].maxReference;
        return std::tuple(-share, -interval.maxError, interval.first.row, interval.channel);
    });
    intervals.resize(std::min(intervals.size(), maxIntervals));
    for (Interval& interval : intervals) {
        for (Place* place : {&interval.first, &interval.last, &interval.worst})
            place->position = grid[place->row];
    }
}

} // namespace

Values measure(Reducer& reducer, AlignedTraces& traces, PairResult& result,
               std::vector<Grade>* grades, const std::stop_token& stop)
{
    settleTolerances(reducer, traces, stop);
    if (grades)
        grades->assign(traces.grid.size(), Grade::LeftOut);
    const Totals totals =
        sweep(reducer, traces, false, grades ? *grades : std::span<Grade>(), stop);
    if (!traces.channels.empty())
        result.compared =
            traces.mask.empty() ? traces.end - traces.first : std::ranges::count(traces.mask, 1);
    result.differing = totals.rows.differing;
    result.excused = totals.rows.unequal - totals.rows.differing;
    result.nonFinite = totals.rows.nonFinite;
    result.uncovered = totals.rows.uncovered;

    Values needed;
    auto& details = result.details.emplace<TraceDetails>();
    details.axis = traces.axis;
    for (std::size_t i = 0; i < totals.tallies.size(); ++i) {
        const Tally& tally = totals.tallies[i];
        const ChannelResult& channel =
            result.channels.emplace_back(channelOf(traces, i, tally, result.compared));
        result.maxError = std::max(result.maxError, channel.maxError);
        result.relativeInfNorm = std::max(result.relativeInfNorm, channel.relativeInfNorm);
        details.intervalCount += tally.runs.count();
        for (const Interval& interval : tally.runs.worst())
            details.intervals.emplace_back(interval).channel = i;
        for (const Interval& interval : tally.runs.merged())
            details.merged.emplace_back(interval).channel = i;
        needed.push_back(tally.needed);
    }
    rankIntervals(traces.grid, result.channels, details.intervals);
    rankIntervals(traces.grid, result.channels, details.merged);
    return needed;
}

} // namespace deltascope::core
