#include "core/trace/trace_comparer.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/model/verdict.h"
#include "core/trace/compare/delay.h"
#include "core/trace/compare/signal_rows.h"

#include <fmt/core.h>

#include <cmath>
#include <complex>

namespace deltascope::core {

namespace {

using Kind = Diagnosis::Kind;
using Number = std::complex<double>;

std::vector<Number> numbersOf(const Samples& samples, Index first, Index count)
{
    Values real(count);
    Values imaginary(isComplex(samples.type()) ? count : 0);
    samples.read(first, real);
    samples.read(first, imaginary, Part::Imaginary);
    std::vector<Number> numbers(real.begin(), real.end());
    for (std::size_t i = 0; i < imaginary.size(); ++i)
        numbers[i].imag(imaginary[i]);
    return numbers;
}

/// The test minus the reference, whose values must not be rounded first.
std::vector<Number> errorsOf(const AlignedSignal& signal, Index first, Index count)
{
    std::vector<Number> errors = numbersOf(signal.test, first, count);
    std::ranges::transform(errors, numbersOf(signal.reference, first, count), errors.begin(),
                           std::minus());
    if (signal.reference.isWide() || signal.test.isWide()) {
        std::vector<Exact> expected(count);
        std::vector<Exact> actual(count);
        signal.reference.read(first, expected);
        signal.test.read(first, actual);
        for (Index i = 0; i < count; ++i)
            errors[i].real(static_cast<double>(actual[i] - expected[i]));
    }
    return errors;
}

bool isFinite(Number number)
{
    return std::isfinite(number.real()) && std::isfinite(number.imag());
}

/// Tests what may have become of one signal against all its compared samples.
class Prover {
public:
    Prover(const AlignedTraces& traces, const ChannelResult& channel, const std::stop_token& stop)
        : m_traces(traces), m_channel(channel), m_figures(*channel.signal),
          m_signal(traces.channels.at(channel.channel)), m_stop(stop)
    {
    }

    [[nodiscard]] Number reference(Index row) const
    {
        return numbersOf(m_signal.reference, row, 1)[0];
    }
    [[nodiscard]] Number test(Index row) const { return numbersOf(m_signal.test, row, 1)[0]; }
    [[nodiscard]] Number error(Index row) const { return errorsOf(m_signal, row, 1)[0]; }

    /// Whether test = gain * reference + offset leaves no more than a thousandth of the error.
    [[nodiscard]] bool isLinear(double gain, Number offset) const
    {
        if (m_signal.words)
            return false;
        return everyBlock([&](Index first, Index count) {
            const auto expected = numbersOf(m_signal.reference, first, count);
            const auto errors = errorsOf(m_signal, first, count);
            for (Index i = 0; i < count; ++i) {
                if (m_traces.isCompared(first + i) && isFinite(errors[i]) &&
                    !(std::abs(errors[i] - (gain - 1) * expected[i] - offset) <=
                      m_channel.maxError / 1000))
                    return false;
            }
            return true;
        });
    }

    /// Delays that would explain its extremes or its worst row.
    [[nodiscard]] Values guessDelays() const
    {
        const Grid& grid = m_traces.grid;
        const Index row = m_figures.worst.row;
        Values delays{m_figures.testMax.at.position - m_figures.referenceMax.at.position,
                      m_figures.testMin.at.position - m_figures.referenceMin.at.position,
                      delayBySlope()};
        constexpr Index nearRows = 32;
        for (Index other = std::max<Index>(row - nearRows, 0);
             other < std::min(row + nearRows, grid.size()); ++other)
            delays.push_back(grid[row] - grid[other]);
        return delays;
    }

    /// Whether a delay leaves no more than this share of the error.
    [[nodiscard]] bool isDelayedBy(double delay, double share) const
    {
        return isDelayed(delay, share * m_channel.maxError);
    }

private:
    /// The worst row goes first, since it rules most guesses out.
    [[nodiscard]] bool everyBlock(const std::function<bool(Index, Index)>& holds) const
    {
        bool held = holds(m_figures.worst.row, 1);
        for (Index first = m_traces.first, count = 64; held && first < m_traces.end;
             first += count, count = std::min(2 * count, blockRows)) {
            throwIfStopped(m_stop);
            held = holds(first, std::min(count, m_traces.end - first));
        }
        return held;
    }

    /// A delay much shorter than the signal's features makes an error in proportion to its slope.
    [[nodiscard]] double delayBySlope() const
    {
        const Index first = std::max(m_figures.worst.row - 1, m_traces.first);
        const Index last = std::min(m_figures.worst.row + 1, m_traces.end - 1);
        const Number change = reference(last) - reference(first) + test(last) - test(first);
        return -(error(m_figures.worst.row) / change).real() * 2 *
               (m_traces.grid[last] - m_traces.grid[first]);
    }

    [[nodiscard]] bool isDelayed(double delay, double limit) const
    {
        const Grid& grid = m_traces.grid;
        const double slack = std::abs(delay) * 1e-6;
        double explained = 0;
        const bool held = everyBlock([&](Index first, Index count) {
            const Index from = std::max<Index>(grid.firstFrom(grid[first] - delay - slack) - 1, 0);
            const Index to =
                std::min(grid.firstAfter(grid[first + count - 1] - delay + slack) + 1, grid.size());
            const auto earlier = numbersOf(m_signal.reference, from, to - from);
            const auto expected = numbersOf(m_signal.reference, first, count);
            const auto actual = numbersOf(m_signal.test, first, count);
            for (Index i = 0, next = from; i < count; ++i) {
                const double at = grid[first + i] - delay;
                while (next < to && grid[next] < at - slack)
                    ++next;
                if (!m_traces.isCompared(first + i) || next == to || at + slack < grid[0])
                    continue;
                // At an event, either side of the jump will do.
                double miss = std::numeric_limits<double>::infinity();
                for (Index row = next; row < to && grid[row] <= at + slack; ++row)
                    miss = std::min(miss, std::abs(actual[i] - earlier[row - from]));
                if (grid[next] > at + slack) {
                    const Number before = earlier[next - 1 - from];
                    const double fraction = (at - grid[next - 1]) / (grid[next] - grid[next - 1]);
                    miss =
                        std::abs(actual[i] - before - (earlier[next - from] - before) * fraction);
                }
                if (miss > limit)
                    return false;
                explained =
                    std::max(explained, std::isnan(miss) ? 0 : std::abs(actual[i] - expected[i]));
            }
            return true;
        });
        return held && explained >= m_channel.maxError / 2;
    }

    const AlignedTraces& m_traces;
    const ChannelResult& m_channel;
    const SignalFigures& m_figures;
    const AlignedSignal& m_signal;
    const std::stop_token& m_stop;
};

TraceDiagnosis nonFinite(const Prover& prover, const ChannelResult& channel, const Axis& axis)
{
    const auto text = [&](Number number) {
        const double value = std::isfinite(number.imag()) ? number.real() : number.imag();
        return std::isnan(value)   ? "NaN"
               : std::isinf(value) ? (value > 0 ? "Inf" : "-Inf")
                                   : "a number";
    };
    const Place place = channel.signal->worst;
    return {{Kind::NonFinite,
             fmt::format("In {}, the test has {} where the reference has {}, first at {}.",
                         channel.name, text(prover.test(place.row)),
                         text(prover.reference(place.row)), positionText(axis, place.position))}};
}

/// What may have become of a signal.
struct SignalChange {
    Kind kind;
    std::string words; ///< They follow "the test is".
    std::function<bool(const Prover&)> holds;
    double share = 0;
    double delay = 0;
};

std::vector<SignalChange> linearChanges(const Prover& prover, const SignalFigures& figures)
{
    const Number expected = prover.reference(figures.worst.row);
    const Number actual = prover.test(figures.worst.row);
    const double offset = prover.error(figures.worst.row).real();
    const double gain = (actual / expected).real();
    const auto linear = [](double times, double plus) {
        return [=](const Prover& other) { return other.isLinear(times, plus); };
    };
    std::vector<SignalChange> changes{
        {Kind::SignFlip, "the reference with its sign flipped", linear(-1, 0)},
        {Kind::Offset,
         fmt::format("the reference {} {}", offset < 0 ? "minus" : "plus",
                     quantityText(std::abs(offset), figures.dates ? "ns" : figures.unit)),
         linear(1, offset)}};
    if (figures.differing > 1)
        changes.push_back({Kind::Gain,
                           gain == 0 ? "0 throughout"
                           : std::abs(gain - 1) > 1e-5
                               ? fmt::format("the reference times {:.6g}", gain)
                               : fmt::format("the reference times 1{:+.3g}", gain - 1),
                           linear(gain, 0), std::abs(gain - 1)});
    return changes;
}

/// Whether most rows in which the reference moves are the same in the test. No delay explains
/// such a signal, and this is far quicker to see than looking for one.
bool keepsStep(const BothSamples& own)
{
    const Values reference = valuesOf(own.reference, Part::Real, own.reference.size());
    const Values test = valuesOf(own.test, Part::Real, own.reference.size());
    Index moving = 0;
    Index same = 0;
    for (std::size_t row = 1; row < reference.size(); ++row) {
        const bool moves = reference[row] != reference[row - 1];
        moving += moves ? 1 : 0;
        same += moves && test[row] == reference[row] && test[row - 1] == reference[row - 1] ? 1 : 0;
    }
    return 4 * same > 3 * moving;
}

/// The delay that the rows around the worst one suggest, in the first few of these signals
/// together.
double delayNearWorst(const AlignedTraces& traces, std::span<const ChannelResult* const> failing)
{
    constexpr Index reach = 4096;
    const Index first = std::max(failing[0]->signal->worst.row - reach, traces.first);
    const Index count = std::min(failing[0]->signal->worst.row + reach, traces.end) - first;
    std::vector<BothSamples> signals;
    for (const ChannelResult* channel : failing.first(std::min<std::size_t>(failing.size(), 3))) {
        const AlignedSignal& signal = traces.channels.at(channel->channel);
        signals.push_back({signal.reference.slice(first, count), signal.test.slice(first, count)});
    }
    const Grid grid = traces.grid.slice(first, count);
    return keepsStep(signals[0])
               ? 0
               : sharedDelay(grid, grid, signals, grid.extent().length() / 2, true);
}

/// The shortest first.
std::vector<SignalChange> delaysAmong(Values delays, const AlignedTraces& traces)
{
    const double longest = (traces.grid[traces.end - 1] - traces.grid[traces.first]) / 2;
    std::erase_if(
        delays, [&](double delay) { return !std::isnormal(delay) || std::abs(delay) >= longest; });
    std::ranges::sort(delays, {}, [](double delay) { return std::abs(delay); });
    // An exact fit is tried first. A delay that falls between samples fits only roughly, as the
    // reference is interpolated there.
    std::vector<SignalChange> changes;
    for (const double share : {1e-3, 0.05}) {
        for (const double delay : delays)
            changes.push_back(
                {Kind::Delay,
                 fmt::format("the reference {} by {}", delay > 0 ? "delayed" : "advanced",
                             distanceText(traces.axis, std::abs(delay))),
                 [=](const Prover& prover) { return prover.isDelayedBy(delay, share); }, 0, delay});
    }
    return changes;
}

/// Of the changes that the first of the `failing` signals bears out, the first that most others
/// share.
std::optional<TraceDiagnosis> changeOf(const AlignedTraces& traces,
                                       std::span<const ChannelResult* const> failing,
                                       const std::stop_token& stop)
{
    const Prover worst(traces, *failing[0], stop);
    std::optional<SignalChange> best;
    std::vector<std::string> sharing;
    const auto tryAll = [&](const std::vector<SignalChange>& changes) {
        for (const SignalChange& change : changes) {
            if (sharing.size() == failing.size() || !change.holds(worst))
                continue;
            std::vector<std::string> names{failing[0]->name};
            for (const ChannelResult* other : failing.subspan(1)) {
                if (change.holds(Prover(traces, *other, stop)))
                    names.push_back(other->name);
            }
            if (names.size() > sharing.size()) {
                best = change;
                sharing = std::move(names);
            }
        }
    };
    tryAll(linearChanges(worst, *failing[0]->signal));
    if (!best)
        tryAll(delaysAmong(worst.guessDelays(), traces));
    if (!best || (best->kind == Kind::Delay && sharing.size() < failing.size()))
        tryAll(delaysAmong({delayNearWorst(traces, failing)}, traces));
    if (!best)
        return std::nullopt;
    const Index others = std::ssize(failing) - std::ssize(sharing);
    const std::string last =
        sharing.size() > 3 ? countText(std::ssize(sharing) - 2, "other signal") : sharing.back();
    sharing.resize(std::min<std::size_t>(sharing.size() - 1, 2));
    const std::string sentence = fmt::format(
        "In {}{}{}, the test is {}.{}", joined(sharing), sharing.empty() ? "" : " and ", last,
        best->words,
        others > 0 ? fmt::format(" That does not explain {}.", countText(others, "other signal"))
                   : "");
    return TraceDiagnosis{{best->kind, sentence, best->share}, best->delay};
}

/// Whether an error is in the last digits, or else is slight and spread over the signal. A limit
/// for any other would hide what changed.
bool isRoundingOrNoise(const PairResult& result, const ChannelResult& channel, double error)
{
    constexpr double lastDigits = 1e-5;
    constexpr double slight = 0.02;
    const SignalFigures& signal = *channel.signal;
    const double range = signal.complex ? channel.maxReference
                                        : signal.referenceMax.value - signal.referenceMin.value;
    if (signal.words || signal.dates)
        return false;
    return error <= lastDigits * channel.maxReference ||
           (error <= slight * range && 10 * signal.differing >= result.compared);
}

} // namespace

std::optional<TraceDiagnosis> diagnose(const AlignedTraces& traces, const PairResult& result,
                                       const std::stop_token& stop)
{
    if (result.differing == 0 && traces.earlyEnd && traces.faults.size() == 1)
        return {
            {{Kind::EndedEarly, fmt::format("The test ends early, at {}. Up to there it passes.",
                                            positionText(traces.axis, *traces.earlyEnd))}}};
    if (result.differing == 0)
        return std::nullopt;
    const ChannelResult& channel =
        result.nonFinite > 0
            ? *std::ranges::max_element(result.channels, {}, &ChannelResult::maxError)
            : result.channels[signalsWorstFirst(result)[0]];
    const Prover prover(traces, channel, stop);
    const Index row = channel.signal->worst.row;
    if (!isFinite(prover.reference(row)) || !isFinite(prover.test(row)))
        return nonFinite(prover, channel, traces.axis);
    // Two samples fit any line.
    if (result.compared < 3 || std::isinf(channel.maxError))
        return std::nullopt;
    std::vector<const ChannelResult*> failing;
    for (const std::size_t index : signalsWorstFirst(result)) {
        if (result.channels[index].signal->differing > 0 && !traces.channels[index].passesAsAWhole)
            failing.push_back(&result.channels[index]);
    }
    return failing.empty() ? std::nullopt : changeOf(traces, failing, stop);
}

std::optional<Options> suggest(const AlignedTraces& traces, const PairResult& result,
                               const Values& needed, const std::optional<TraceDiagnosis>& cause,
                               const std::function<bool(const Options&)>& passes)
{
    if (cause && cause->remedy && passes(*cause->remedy))
        return cause->remedy;
    if (result.nonFinite > 0 || !traces.faults.empty() || beyondMaxError(result))
        return std::nullopt;
    Options options = result.options;
    // Round-off may leave a delay of 0.002 slightly above that, which must not round up to 0.00201.
    const double delay = cause ? roundedUp(std::abs(cause->delay) * (1 - 1e-9)) : 0;
    for (const auto option : {&Options::maxDelay, &Options::timeTol}) {
        options = result.options;
        options.*option = {delay};
        if (delay > 0 && passes(options))
            return options;
    }
    options = result.options;
    for (const double share : sharesForGain(cause ? cause->diagnosis.share : 0)) {
        options.rel = share;
        if (passes(options))
            return options;
    }

    double error = 0;
    double share = 0;
    for (std::size_t i = 0; i < needed.size(); ++i) {
        if (needed[i] > 0 && !isRoundingOrNoise(result, result.channels[i], needed[i]))
            return std::nullopt;
        error = std::max({error, needed[i], traces.channels[i].tolerance.abs});
        if (needed[i] > 0)
            share = std::max(share, needed[i] / result.channels[i].maxReference);
    }
    options = result.options;
    // Signals have their own units, so several are better served by a share than by one figure.
    if (needed.size() > 1 && std::isfinite(share))
        options.relInf = roundedUp(share * (1 + 1e-15));
    else // From 1 on, --abs counts the reference's levels.
        options.abs = {roundedUp(error) < 1 ? roundedUp(error)
                                            : roundedUp(error / traces.channels[0].level),
                       false};
    return error > 0 && ((options.channelRules.empty() && !options.minSnr) || passes(options))
               ? std::optional(options)
               : std::nullopt;
}

} // namespace deltascope::core
