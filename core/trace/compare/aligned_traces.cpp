#include "core/trace/compare/aligned_traces.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/base/units.h"
#include "core/model/verdict.h"
#include "core/trace/compare/common_rows.h"
#include "core/trace/compare/unread_parts.h"
#include "core/trace/compare/word_signals.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

/// Text does not state a type, so its values show whether they are integers. Gaps do not count.
bool holdsWholeNumbers(const Samples& samples)
{
    const Values values = valuesOf(samples, Part::Real, samples.size());
    return std::ranges::all_of(
        values, [](double value) { return std::isnan(value) || value == std::trunc(value); });
}

/// How a signal's samples map to -1..1, if they are audio or integers that are compared with audio.
std::optional<AudioCoding> codingOf(const Trace& trace, const Samples& samples,
                                    const std::optional<AudioCoding>& pairAudio)
{
    const SignalType type = samples.type();
    const double scale = fullScale(type);
    if (trace.audio || !pairAudio || isComplex(type))
        return trace.audio;
    if (scale == 1)
        return trace.format == textFormat && holdsWholeNumbers(samples) ? pairAudio : std::nullopt;
    // No audio has 64 bits. That is merely NumPy's usual integer, so it holds the audio's levels.
    if (scale >= 0x1p63)
        return pairAudio;
    const double middle = (scale + 1) / 2;
    return nameOf(type).ends_with('u') ? AudioCoding{middle, middle} : AudioCoding{0, scale};
}

/// Samples that are stored as `from` says, as they would be under `to`.
Samples recoded(const Samples& samples, const std::optional<AudioCoding>& from, AudioCoding to)
{
    if (!from || *from == to)
        return samples;
    Values values = valuesOf(samples, Part::Real, samples.size());
    for (double& value : values)
        value = (value - from->zero) / from->scale * to.scale + to.zero;
    return Samples(values);
}

/// The test's samples, with the reference's in place of those that differ only by the round-off of
/// converting their unit.
Samples withoutRoundOff(const BothSamples& own, const SignalPair& pair)
{
    std::vector<Values> parts(isComplex(own.test.type()) ? 2 : 1);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Values reference = valuesOf(own.reference, static_cast<Part>(part), own.test.size());
        parts[part] = valuesOf(own.test, static_cast<Part>(part), own.test.size());
        std::ranges::transform(
            parts[part], reference, parts[part].begin(), [&](double value, double expected) {
                return std::isfinite(value) && std::abs(value - expected) <=
                                                   pair.roundOff * (std::abs(value) + pair.zero)
                           ? expected
                           : value;
            });
    }
    return samplesOfParts(parts);
}

/// A file of Options::alsoAccept.
struct Accepted {
    Trace trace;
    Grid grid;
    std::vector<Pick> picks;               ///< For each row of the pair's grid.
    std::map<std::size_t, Signal> signals; ///< By SignalPair::index.
};

/// A signal as each file has it, in one coding and on the file's own grid.
struct OwnSamples {
    BothSamples pair;
    std::vector<Samples> accepted;
};

class Aligner {
public:
    Aligner(Trace reference, Trace test, const Options& options)
        : m_reference(std::move(reference)), m_test(std::move(test)), m_options(options)
    {
    }

    AlignedTraces run(std::optional<double> delay, const std::stop_token& stop)
    {
        m_out.notes = m_reference.notes;
        m_out.notes.insert(m_out.notes.end(), m_test.notes.begin(), m_test.notes.end());
        m_out.judgedBySnr = m_options.minSnr.has_value();
        const PreparedAxes axes(m_reference, m_test, m_options, m_out.notes);
        const SignalPairing pairing = pairSignals(m_reference, m_test, m_options, m_out);
        if (const auto difference = unreadDifference(m_reference, m_test))
            m_out.faults.push_back(*difference);
        CommonRows rows(m_reference, m_test, axes, m_options, m_out);
        for (const std::filesystem::path& path : m_options.alsoAccept)
            accept(path);

        const Index count = std::ssize(pairing.pairs);
        m_out.channels.resize(count);
        std::vector<OwnSamples> own(count);
        parallelFor(count,
                    [&](Index i) { own[i] = inOneCoding(pairing.pairs[i], m_out.channels[i]); });
        std::vector<BothSamples> pairs(count);
        std::ranges::transform(own, pairs.begin(), &OwnSamples::pair);
        rows.choose(pairs, delay);
        for (Accepted& accepted : m_accepted)
            accepted.picks =
                mergeGrids(m_out.grid, accepted.grid, Alignment::Reference, m_options.interpolate)
                    .test;
        parallelFor(count, [&](Index i) {
            throwIfStopped(stop);
            allow(m_out.channels[i], rows);
            align(m_out.channels[i], pairing.pairs[i], own[i], rows);
        });
        keepLone(pairing);
        return std::move(m_out);
    }

private:
    void accept(const std::filesystem::path& path)
    {
        Accepted accepted;
        Trace reference = m_reference;
        accepted.trace = readTrace(path, m_options);
        Findings findings;
        Sentences& faults = findings.faults;
        std::ignore = PreparedAxes(reference, accepted.trace, m_options, findings.notes);
        for (SignalPair& pair : pairSignals(reference, accepted.trace, m_options, findings).pairs)
            accepted.signals[pair.index] = std::move(pair.test);
        compareUnits("The axis", m_out.axis.unit, axisOf(accepted.trace).unit, m_options, findings);
        if (reference.hasAxis() != m_reference.hasAxis())
            faults.emplace_back("Its axis is not like the reference's.");
        if (!m_reference.hasAxis() && accepted.trace.rows() != m_reference.rows())
            faults.emplace_back("It has another number of rows.");
        if (!faults.empty())
            throw Error(path.string(),
                        "it does not match the reference, with which it is compared as the test",
                        faults.front() + " Give --also-accept another run of the same signals");
        accepted.grid = gridOf(accepted.trace, m_out.axis);
        m_accepted.push_back(std::move(accepted));
    }

    /// Also fills in what `signal` says about that coding.
    [[nodiscard]] OwnSamples inOneCoding(SignalPair pair, AlignedSignal& signal) const
    {
        std::vector<Signal> others;
        others.reserve(m_accepted.size());
        std::vector<WordSide> sides{{&pair.reference, m_reference.missingWord},
                                    {&pair.test, m_test.missingWord}};
        for (const Accepted& accepted : m_accepted) {
            if (!accepted.signals.contains(pair.index))
                throw Error(accepted.trace.name, "it has no signal " + pair.reference.name,
                            "Give --also-accept another run of the same signals");
            sides.push_back({&others.emplace_back(accepted.signals.at(pair.index)),
                             accepted.trace.missingWord});
        }
        if (std::ranges::any_of(sides,
                                [](const WordSide& side) { return side.signal->words != nullptr; }))
            shareWords(sides);
        signal.name = pair.reference.name;
        signal.unit = pair.reference.unit.empty() ? pair.test.unit : pair.reference.unit;
        signal.words = pair.reference.words;
        signal.dates = pair.reference.dates && pair.test.dates;
        signal.held = pair.reference.held || pair.test.held;

        // Errors are in native units only if both sides are stored alike.
        const SignalType type = pair.reference.samples.type();
        const bool alike =
            type == pair.test.samples.type() &&
            (!m_reference.audio || !m_test.audio || m_reference.audio == m_test.audio);
        const auto audio = m_reference.audio ? m_reference.audio : m_test.audio;
        const AudioCoding coding = alike ? audio.value_or(AudioCoding{}) : AudioCoding{};
        const auto codingIn = [&](const Trace& trace, const Samples& samples) {
            return alike && samples.type() == type ? trace.audio : codingOf(trace, samples, audio);
        };
        const auto inCoding = [&](const Trace& trace, const Samples& samples) {
            return recoded(samples, codingIn(trace, samples), coding);
        };
        if (const auto own = codingIn(m_reference, pair.reference.samples))
            signal.level = coding.scale / own->scale;
        if (alike && m_reference.format != textFormat)
            signal.fullScale = audio ? audio->scale : fullScale(type);
        signal.zero = coding.zero;
        OwnSamples own{
            {inCoding(m_reference, pair.reference.samples), inCoding(m_test, pair.test.samples)},
            {}};
        for (std::size_t i = 0; i < others.size(); ++i)
            own.accepted.push_back(inCoding(m_accepted[i].trace, others[i].samples));
        return own;
    }

    void allow(AlignedSignal& signal, const CommonRows& rows) const
    {
        const Options options = optionsOfChannel(m_options, signal.name);
        signal.timeTolerance = rows.distanceOf(options.timeTol, "--time-tol");
        signal.hasSnr = m_out.judgedBySnr && !signal.words && !signal.dates;
        if (signal.words)
            return;
        const auto asError = [&](Amount amount) {
            const bool inLevels = !amount.percent && amount.value >= 1;
            return amount.of(signal.fullScale) * (inLevels ? signal.level : 1);
        };
        signal.tolerance = {asError(options.abs), options.rel, options.relInf, options.rangeTol};
        for (const Amount limit : maxErrorsOf(options, signal.name))
            signal.errorLimit = std::min(signal.errorLimit, asError(limit));
    }

    void align(AlignedSignal& signal, const SignalPair& pair, const OwnSamples& own,
               const CommonRows& rows) const
    {
        const auto& [reference, test] = own.pair;
        const double width = signal.timeTolerance;
        const bool complex = isComplex(reference.type()) || isComplex(test.type());
        const bool inDoubles =
            width > 0 || !m_accepted.empty() || (!rows.pairAsTheyAre() && complex);
        if (inDoubles && (exceedsDoubles(reference) || exceedsDoubles(test)))
            throw Error(
                m_reference.name,
                fmt::format("{} holds integers beyond 2^53, which would be rounded", signal.name),
                "Compare it without --time-tol and --also-accept, or leave it out with --channel");
        if (!rows.pairAsTheyAre() && (reference.isRounded() || test.isRounded()))
            throw Error(m_reference.name,
                        fmt::format("{} holds integers beyond 2^53 beside other values, which "
                                    "cannot be interpolated",
                                    signal.name),
                        "Give both files the same axis, or leave it out with --channel");
        const BothSamples common = rows.onGrid(own.pair, signal.held);
        signal.reference = common.reference;
        signal.test = pair.roundOff > 0 ? withoutRoundOff(common, pair) : common.test;

        for (int index = 0; (width > 0 || !m_accepted.empty()) && index < signal.parts(); ++index) {
            const auto part = static_cast<Part>(index);
            std::vector<Curve> curves{{m_out.ownGrids[0], reference, part, signal.held}};
            for (std::size_t i = 0; i < m_accepted.size(); ++i)
                curves.emplace_back(m_accepted[i].grid, own.accepted[i], part, signal.held);
            if (!m_accepted.empty())
                signal.envelope.push_back(envelopeOf(signal, part, curves));
            if (width > 0)
                signal.tube.push_back(tubeOf(signal, curves, signal.test, signal.reference));
            if (width > 0 && m_options.align != Alignment::Test)
                signal.testTube.push_back(
                    tubeOf(signal, std::array{Curve(m_out.ownGrids[1], test, part, signal.held)},
                           signal.reference, signal.test));
        }
    }

    /// What the `curves` take within the time tolerance. For words, which have no order, that can
    /// only say whether they take the one of `judged`, or else stay with that of `own`.
    [[nodiscard]] ValueLimits tubeOf(const AlignedSignal& signal, std::span<const Curve> curves,
                                     const Samples& judged, const Samples& own) const
    {
        const Grid& grid = m_out.grid;
        if (signal.words)
            return wordsWithin(curves, grid, signal.timeTolerance,
                               valuesOf(judged, Part::Real, grid.size()),
                               valuesOf(own, Part::Real, grid.size()));
        ValueLimits tube(grid.size());
        for (const Curve& curve : curves)
            tube.includeTube(curve, grid, signal.timeTolerance, m_options.interpolate);
        return tube;
    }

    /// `curves` are the reference's and then those of the accepted files.
    [[nodiscard]] ValueLimits envelopeOf(const AlignedSignal& signal, Part part,
                                         const std::vector<Curve>& curves) const
    {
        if (signal.words)
            return wordsWithin(std::span(curves).subspan(1), m_out.grid, 0,
                               valuesOf(signal.test, part, m_out.grid.size()),
                               valuesOf(signal.reference, part, m_out.grid.size()));
        ValueLimits band(m_out.grid.size());
        band.include(valuesOf(signal.reference, part, m_out.grid.size()));
        for (std::size_t i = 0; i < m_accepted.size(); ++i) {
            const Curve& curve = curves[i + 1];
            Values values = valuesOf(signal.test, part, m_out.grid.size());
            for (std::size_t row = 0; row < values.size(); ++row) {
                // Where the accepted value differs from the test's only by round-off, the test's is
                // kept, so that it lies exactly on the envelope.
                const Pick pick = m_accepted[i].picks[row];
                if (!(std::abs(curve.at(pick) - values[row]) <= curve.roundOff(pick)))
                    values[row] = curve.at(pick);
            }
            band.include(std::move(values));
        }
        return band;
    }

    void keepLone(const SignalPairing& pairing)
    {
        if (pairing.lone[0].empty() && pairing.lone[1].empty())
            return;
        m_out.lone.resize(2);
        for (std::size_t side = 0; side < 2; ++side) {
            m_out.lone[side].grid = m_out.ownGrids.at(side);
            for (const Signal& column : pairing.lone.at(side)) {
                AlignedSignal& signal = m_out.lone[side].channels.emplace_back();
                std::tie(signal.name, signal.unit, signal.words, signal.dates, signal.held) =
                    std::tie(column.name, column.unit, column.words, column.dates, column.held);
                (side == 0 ? signal.reference : signal.test) = column.samples;
            }
        }
    }

    Trace m_reference;
    Trace m_test;
    const Options& m_options;
    std::vector<Accepted> m_accepted;
    AlignedTraces m_out;
};

} // namespace

AlignedTraces alignTraces(Trace reference, Trace test, const Options& options,
                          const std::stop_token& stop, std::optional<double> delay)
{
    return Aligner(std::move(reference), std::move(test), options).run(delay, stop);
}

} // namespace deltascope::core
