#include "core/trace/compare/aligned_traces.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/model/verdict.h"
#include "core/trace/compare/unread_parts.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/read/readers.h"
#include "kernels/math/sample_error.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

using kernels::math::infinity;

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

/// A file of Options::alsoAccept.
struct Accepted {
    Trace trace;
    Grid grid;
    std::vector<Pick> picks; ///< For each row of the pair's grid.
    std::vector<Signal> signals;
    Partners partners;
};

class Aligner {
public:
    Aligner(Trace reference, Trace test, const Options& options)
        : m_reference(std::move(reference)), m_test(std::move(test)), m_options(options)
    {
    }

    AlignedTraces run(const std::stop_token& stop)
    {
        m_out.notes = m_reference.notes;
        m_out.notes.insert(m_out.notes.end(), m_test.notes.begin(), m_test.notes.end());
        reconcileAxes(m_reference, m_test, m_options, m_out.notes);
        const std::vector<SignalPair> pairs = pairSignals(m_reference, m_test, m_options, m_out);
        if (const auto difference = unreadDifference(m_reference, m_test))
            m_out.faults.push_back(*difference);
        chooseAxis();
        chooseGrid();
        chooseRows();
        if (!m_options.mask.empty())
            readMask();
        for (const std::filesystem::path& path : m_options.alsoAccept)
            accept(path);
        m_out.channels.resize(pairs.size());
        parallelFor(std::ssize(pairs), [&](Index index) {
            throwIfStopped(stop);
            m_out.channels[index] = alignSignal(pairs[index]);
        });
        return std::move(m_out);
    }

private:
    void chooseAxis()
    {
        Axis& axis = m_out.axis = axisOf(m_reference);
        const Axis other = axisOf(m_test);
        compareUnits("The axis", axis.unit, other.unit, m_options, m_out);
        if (!m_reference.named && m_test.named)
            axis.name = other.name;
        if (axis.unit.empty())
            axis.unit = other.unit;
    }

    void chooseGrid()
    {
        m_referenceGrid = gridOf(m_reference, m_out.axis);
        m_testGrid = gridOf(m_test, m_out.axis);
        if (m_referenceGrid.runsWith(m_testGrid)) {
            m_out.grid = m_reference.rows() < m_test.rows() ? m_testGrid : m_referenceGrid;
            m_out.end = std::min(m_reference.rows(), m_test.rows());
            return;
        }
        m_merged = mergeGrids(m_referenceGrid, m_testGrid, m_options.align, m_options.interpolate);
        m_out.grid = m_merged->grid;
        const auto shared = [&](Index row) {
            return m_merged->reference[row].row >= 0 && m_merged->test[row].row >= 0;
        };
        for (m_out.end = m_out.grid.size(); m_out.end > 0 && !shared(m_out.end - 1);)
            --m_out.end;
        while (m_out.first < m_out.end && !shared(m_out.first))
            ++m_out.first;
    }

    /// A number on an axis of dates counts seconds from the reference's start.
    [[nodiscard]] double positionOf(SpanEnd end) const
    {
        const Axis& axis = m_out.axis;
        if (end.date && axis.kind != Axis::Kind::Date)
            throw Error(m_reference.name, "--span names a date, and its axis holds none",
                        "Give --span two numbers");
        if (end.date)
            return static_cast<double>((end.value - axis.origin * 1e9L) / 1e9L);
        return static_cast<double>(axis.kind == Axis::Kind::Date ? end.value + m_referenceGrid[0]
                                                                 : end.value - axis.origin);
    }

    void chooseRows()
    {
        AxisRange span{-infinity, infinity};
        if (!m_options.span.empty()) {
            const SpanEnds ends = parseSpan(m_options.span).value();
            span = {positionOf(ends.from), positionOf(ends.to)};
        }
        const Grid& grid = m_out.grid;
        const auto slackNear = [&](double position) {
            return grid.slackAt(std::min(grid.firstFrom(position), grid.size() - 1));
        };
        const bool covered = checkCoverage(span);
        m_out.first = std::max(m_out.first, grid.firstFrom(span.from - slackNear(span.from)));
        m_out.end = std::min(m_out.end, grid.firstAfter(span.to + slackNear(span.to)));
        if (m_out.first >= m_out.end)
            m_out.first = m_out.end = 0;
        if (m_out.first == m_out.end && covered)
            throw Error(m_reference.name,
                        fmt::format("--span {} leaves nothing to compare", m_options.span),
                        fmt::format("Choose a part of {}:{}", exactText(m_out.axis, grid[0]),
                                    exactText(m_out.axis, grid.extent().to)));
    }

    /// Whether both traces cover the same part of `span`.
    bool checkCoverage(AxisRange span)
    {
        const AxisRange first = m_referenceGrid.extent();
        const AxisRange second = m_testGrid.extent();
        const auto gap = [&](double a, double b) {
            return std::clamp(b, span.from, span.to) - std::clamp(a, span.from, span.to);
        };
        const double startSlack = std::min(m_referenceGrid.slackAt(0), m_testGrid.slackAt(0));
        const double endSlack = std::min(m_referenceGrid.slackAt(m_reference.rows() - 1),
                                         m_testGrid.slackAt(m_test.rows() - 1));
        const bool startsAlike = std::abs(gap(first.from, second.from)) <= startSlack;
        const bool meet = m_out.first < m_out.end || span.from != span.to;
        if (startsAlike && meet && std::abs(gap(first.to, second.to)) <= endSlack)
            return true;
        if (startsAlike && second.to < first.to)
            m_out.earlyEnd = second.to;
        const auto text = [&](AxisRange range) {
            return fmt::format("{} to {}", positionText(m_out.axis, range.from),
                               positionText(m_out.axis, range.to));
        };
        m_out.faults.push_back(m_out.axis.kind == Axis::Kind::Rows
                                   ? fmt::format("The reference has {} and the test has {}.",
                                                 countText(m_reference.rows(), "row"),
                                                 countText(m_test.rows()))
                                   : fmt::format("The reference covers {} and the test {}.",
                                                 text(first), text(second)));
        return false;
    }

    /// Between two rows of the reference, the test is compared if either row is.
    void readMask()
    {
        Options plain;
        plain.encoding = m_options.encoding;
        Trace trace = readTrace(m_options.mask, plain);
        if (trace.rows() != m_reference.rows())
            throw Error(trace.name,
                        fmt::format("the mask has {} and the reference has {}",
                                    countText(trace.rows(), "row"), countText(m_reference.rows())),
                        "Give the mask a row for each of the reference's");
        Trace reference = m_reference;
        Sentences ignored;
        if (!trace.hasAxis() && trace.columns.size() > 1)
            reconcileAxes(reference, trace, plain, ignored);
        std::vector<std::uint8_t> lit(trace.rows());
        for (const Signal& signal : trace.signalColumns()) {
            const Values values =
                valuesOf(recoded(signal.samples, trace.audio, {}), Part::Real, trace.rows());
            for (Index row = 0; row < trace.rows(); ++row)
                lit[row] |= values[row] != 0 ? 1 : 0;
        }
        m_out.mask.resize(m_out.grid.size());
        for (Index row = m_out.first; row < m_out.end; ++row) {
            const Pick pick = m_merged ? m_merged->reference[row] : Pick{row};
            m_out.mask[row] = lit[pick.row] | lit[pick.row + (pick.fraction > 0 ? 1 : 0)];
        }
        if (m_out.first < m_out.end && std::ranges::count(m_out.mask, 1) == 0)
            throw Error(trace.name, "the mask leaves nothing to compare",
                        "Put a value other than 0 in the rows to compare");
    }

    void accept(const std::filesystem::path& path)
    {
        Accepted accepted;
        Trace reference = m_reference;
        accepted.trace = readTrace(path, m_options);
        Findings findings;
        Sentences& faults = findings.faults;
        reconcileAxes(reference, accepted.trace, m_options, findings.notes);
        Options selection;
        selection.channels = m_options.channels;
        selection.samplesOnly = m_options.samplesOnly;
        std::ignore = pairSignals(reference, accepted.trace, selection, findings);
        compareUnits("The axis", m_out.axis.unit, axisOf(accepted.trace).unit, selection, findings);
        if (reference.hasAxis() != m_reference.hasAxis())
            faults.emplace_back("Its axis is not like the reference's.");
        if (!m_reference.hasAxis() && accepted.trace.rows() != m_reference.rows())
            faults.emplace_back("It has another number of rows.");
        if (!faults.empty())
            throw Error(path.string(),
                        "it does not match the reference, with which it is compared as the test",
                        faults.front() + " Give --also-accept another run of the same signals");
        accepted.grid = gridOf(accepted.trace, m_out.axis);
        accepted.picks =
            mergeGrids(m_out.grid, accepted.grid, Alignment::Reference, m_options.interpolate).test;
        accepted.signals = accepted.trace.signalColumns();
        accepted.partners = findPartners(reference, accepted.trace);
        m_accepted.push_back(std::move(accepted));
    }

    [[nodiscard]] AlignedSignal alignSignal(const SignalPair& pair) const
    {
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
        const Samples reference = inCoding(m_reference, pair.reference.samples);
        const Samples test = inCoding(m_test, pair.test.samples);

        AlignedSignal signal;
        signal.name = pair.reference.name;
        signal.unit = pair.reference.unit.empty() ? pair.test.unit : pair.reference.unit;
        signal.reference = reference;
        signal.test = test;
        if (const auto own = codingIn(m_reference, pair.reference.samples))
            signal.level = coding.scale / own->scale;
        if (alike && m_reference.format != textFormat)
            signal.fullScale = audio ? audio->scale : fullScale(type);
        const Options options = optionsOfChannel(m_options, signal.name);
        const auto asError = [&](Amount amount) {
            const bool inLevels = !amount.percent && amount.value >= 1;
            return amount.of(signal.fullScale) * (inLevels ? signal.level : 1);
        };
        signal.tolerance = {asError(options.abs), options.rel, options.relInf, options.rangeTol};
        for (const Amount limit : maxErrorsOf(options, signal.name))
            signal.errorLimit = std::min(signal.errorLimit, asError(limit));

        const double width = options.timeTol.of(m_referenceGrid.extent().length());
        const bool inDoubles = width > 0 || !m_accepted.empty() || (m_merged && signal.parts() > 1);
        if (inDoubles && (exceedsDoubles(reference) || exceedsDoubles(signal.test)))
            throw Error(
                m_reference.name,
                fmt::format("{} holds integers beyond 2^53, which would be rounded", signal.name),
                "Compare it without --time-tol and --also-accept, or leave it out with --channel");
        if (m_merged && (reference.isRounded() || test.isRounded()))
            throw Error(m_reference.name,
                        fmt::format("{} holds integers beyond 2^53 beside other values, which "
                                    "cannot be interpolated",
                                    signal.name),
                        "Give both files the same axis, or leave it out with --channel");
        if (m_merged)
            std::tie(signal.reference, signal.test) =
                resample(*m_merged, m_referenceGrid, reference, m_testGrid, signal.test);

        for (int index = 0; (width > 0 || !m_accepted.empty()) && index < signal.parts(); ++index) {
            const auto part = static_cast<Part>(index);
            std::vector<Curve> curves{{m_referenceGrid, reference, part}};
            for (const Accepted& accepted : m_accepted) {
                const Signal& own = accepted.signals[accepted.partners.ofReference[pair.index]];
                curves.emplace_back(accepted.grid, inCoding(accepted.trace, own.samples), part);
            }
            if (!m_accepted.empty())
                signal.envelope.push_back(envelopeOf(signal, part, curves));
            if (width > 0) {
                ValueLimits& tube = signal.tube.emplace_back(m_out.grid.size());
                for (const Curve& curve : curves)
                    tube.includeTube(curve, m_out.grid, width, m_options.interpolate);
            }
            if (width > 0 && m_options.align != Alignment::Test)
                signal.testTube.emplace_back(m_out.grid.size())
                    .includeTube({m_testGrid, test, part}, m_out.grid, width,
                                 m_options.interpolate);
        }
        return signal;
    }

    /// `curves` are the reference's and then those of the accepted files.
    [[nodiscard]] ValueLimits envelopeOf(const AlignedSignal& signal, Part part,
                                         const std::vector<Curve>& curves) const
    {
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

    Trace m_reference;
    Trace m_test;
    const Options& m_options;
    Grid m_referenceGrid;
    Grid m_testGrid;
    std::optional<MergedGrid> m_merged; ///< Unless the rows pair as they are.
    std::vector<Accepted> m_accepted;
    AlignedTraces m_out;
};

} // namespace

AlignedTraces alignTraces(Trace reference, Trace test, const Options& options,
                          const std::stop_token& stop)
{
    return Aligner(std::move(reference), std::move(test), options).run(stop);
}

} // namespace deltascope::core
