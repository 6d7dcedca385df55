#include "core/trace/compare/common_rows.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/trace/compare/row_order.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/read_trace.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// How far rounding may have moved a position of this axis.
double roundOffOfAxis(const Signal& axis)
{
    const Exact largest = std::max(axis.samples.at(0).magnitude(),
                                   axis.samples.at(axis.samples.size() - 1).magnitude());
    return fullScale(axis.samples.type()) > 1
               ? 0
               : roundOffOf(axis.samples, axis.samples) * static_cast<double>(largest);
}

void countFromStart(Signal& axis)
{
    if (isComplex(axis.samples.type()))
        return;
    std::vector<Exact> stamps(axis.samples.size());
    axis.samples.read(0, stamps);
    Values positions(stamps.size());
    std::ranges::transform(stamps, positions.begin(), [&](Exact stamp) {
        return static_cast<double>(stamp - stamps[0]) / (axis.dates ? 1e9 : 1);
    });
    axis = {axis.name, axis.dates ? "s" : axis.unit, Samples(positions)};
}

} // namespace

PreparedAxes::PreparedAxes(Trace& reference, Trace& test, const Options& options, Sentences& notes)
    : fileRows(reference.rows())
{
    reconcileAxes(reference, test, options, notes);
    order = orderRows(reference, test, options, notes);
    std::array<double, 2> roundOffs{};
    Sentences starts;
    for (Trace* trace : {&reference, &test}) {
        if (!trace->axisColumn)
            continue;
        Signal& column = trace->columns[*trace->axisColumn];
        roundOffs.at(trace == &test ? 1 : 0) = roundOffOfAxis(column);
        if (options.fromStart) {
            const Axis axis = axisOf(*trace);
            starts.push_back(fmt::format("{} in the {}",
                                         positionText(axis, gridOf(*trace, axis)[0]),
                                         trace == &test ? "test" : "reference"));
            countFromStart(column);
        }
    }
    if (!starts.empty())
        notes.push_back(fmt::format("The axis counts from {}.", joined(starts, " and from ")));
    const auto conversion = test.axisColumn
                                ? convertUnit("The axis", axisOf(reference).unit,
                                              test.columns[*test.axisColumn], options, notes)
                                : std::nullopt;
    if (conversion || !starts.empty())
        roundOff = roundOffs[0] + conversion.value_or(Conversion())(roundOffs[1]);
}

CommonRows::CommonRows(const Trace& reference, const Trace& test, const PreparedAxes& axes,
                       const Options& options, AlignedTraces& out)
    : m_reference(reference), m_test(test), m_axes(axes), m_options(options), m_out(out),
      m_referenceGrid(out.ownGrids[0]), m_testGrid(out.ownGrids[1]), m_roundOff(axes.roundOff)
{
    Axis& axis = m_out.axis = axisOf(m_reference);
    const Axis other = axisOf(m_test);
    compareUnits("The axis", axis.unit, other.unit, m_options, m_out);
    const auto isOf = [](const Axis& own, std::string_view word) {
        return folded(own.name).starts_with(word);
    };
    if ((isOf(axis, "time") && isOf(other, "freq")) || (isOf(axis, "freq") && isOf(other, "time")))
        (m_options.samplesOnly ? m_out.notes : m_out.faults)
            .push_back(fmt::format("The axis is {} in the reference and {} in the test.", axis.name,
                                   other.name));
    if (!m_reference.named && m_test.named)
        axis.name = other.name;
    if (axis.unit.empty())
        axis.unit = other.unit;
    m_referenceGrid = gridOf(m_reference, axis);
    m_testGrid = gridOf(m_test, axis);
    axis.step = std::min(m_referenceGrid.step(), m_testGrid.step());
    axis.step = std::isnormal(axis.step) ? axis.step : 0;
}

void CommonRows::choose(std::span<const BothSamples> signals, std::optional<double> known)
{
    if (const double most = distanceOf(m_options.maxDelay, "--max-delay"); most > 0) {
        const double delay = known ? *known
                                   : sharedDelay(m_referenceGrid, m_testGrid, signals, most,
                                                 m_out.axis.kind != Axis::Kind::Rows);
        m_out.delay = delay;
        m_out.notes.push_back(delay == 0 ? "No delay was found."
                                         : fmt::format("The test is {} {}, and that is taken out.",
                                                       distanceText(m_out.axis, std::abs(delay)),
                                                       delay > 0 ? "late" : "early"));
        m_testGrid = m_testGrid.shifted(-delay);
        if (delay != 0)
            m_roundOff +=
                8 * std::numeric_limits<double>::epsilon() *
                (std::abs(m_testGrid[0]) + std::abs(m_testGrid.extent().to) + std::abs(delay));
    }
    m_roundOff = std::min(m_roundOff, m_out.axis.step / 100);
    chooseGrid(signals);
    applySpan();
    if (!m_options.mask.empty())
        applyMask();
}

double CommonRows::inAxisUnit(double value, const std::string& unit, std::string_view option) const
{
    const Axis& axis = m_out.axis;
    std::string own = axis.kind == Axis::Kind::Date ? "s" : axis.unit;
    // A time or a frequency that states no unit is taken to be in the SI one.
    const std::string name = folded(axis.name);
    if (own.empty() && axis.origin == 0 && isAxisHeading(name) && !name.starts_with('x'))
        own = name.starts_with("freq") ? "Hz" : "s";
    const auto conversion = unit.empty() ? Conversion() : conversionOf(unit, own);
    if (!conversion)
        throw Error(m_reference.name,
                    fmt::format("{} is in {}, and its axis {}", option, unit,
                                axis.kind == Axis::Kind::Rows ? "counts rows"
                                : own.empty()                 ? "has no unit"
                                                              : "is in " + own),
                    "Give a plain number, in the units of the axis");
    return (*conversion)(value);
}

double CommonRows::distanceOf(const AxisAmount& amount, std::string_view option) const
{
    if (amount.percent)
        return amount.value * m_referenceGrid.extent().length() / 100;
    return inAxisUnit(amount.value, amount.unit, option) - inAxisUnit(0, amount.unit, option);
}

/// A number on an axis of dates counts seconds from the reference's start.
double CommonRows::positionOf(const SpanEnd& end) const
{
    const Axis& axis = m_out.axis;
    if (end.date && axis.kind != Axis::Kind::Date)
        throw Error(m_reference.name, "--span names a date, and its axis holds none",
                    "Give --span two numbers");
    if (end.date)
        return secondsAfter(axis.origin, end.value);
    const Exact value = end.unit.empty()
                            ? end.value
                            : inAxisUnit(static_cast<double>(end.value), end.unit, "--span");
    return static_cast<double>(axis.kind == Axis::Kind::Date ? value + m_referenceGrid[0]
                                                             : value - axis.origin);
}

/// The quick way after a delay. It has no rows outside the overlap, so it is not for traces that
/// differ in length, whose plots must show that.
bool CommonRows::interleave(std::span<const BothSamples> signals)
{
    const auto isWide = [](const BothSamples& own) {
        return exceedsDoubles(own.reference) || exceedsDoubles(own.test);
    };
    if (m_out.delay.value_or(0) != 0 && m_options.align == Alignment::Union &&
        m_options.interpolate == Interpolation::Linear &&
        m_referenceGrid.size() == m_testGrid.size() && std::ranges::none_of(signals, isWide))
        m_interleaving = Interleaving::of(m_referenceGrid, m_testGrid);
    return m_interleaving.has_value();
}

void CommonRows::chooseGrid(std::span<const BothSamples> signals)
{
    if (m_out.delay.value_or(0) != 0)
        m_uncovered = {m_referenceGrid.firstFrom(m_testGrid[0] - m_roundOff),
                       m_testGrid.firstFrom(m_referenceGrid[0] - m_roundOff)};
    const Grid first =
        m_referenceGrid.slice(m_uncovered[0], m_referenceGrid.size() - m_uncovered[0]);
    const Grid second = m_testGrid.slice(m_uncovered[1], m_testGrid.size() - m_uncovered[1]);
    m_out.end = std::min(first.size(), second.size());
    if (m_out.end > 0 && first.runsWith(second, m_roundOff)) {
        m_out.grid = first.size() < second.size() ? second : first;
        return;
    }
    if (interleave(signals)) {
        m_out.grid = m_interleaving->grid();
        m_out.end = m_out.grid.size();
        return;
    }
    m_merged = mergeGrids(m_referenceGrid, m_testGrid, m_options.align, m_options.interpolate);
    m_out.grid = m_merged->grid;
    // A dump has rows only where something changes, so it has no step that an end could fall short
    // of.
    if (m_out.delay.value_or(0) == 0 && !m_reference.columns.back().held &&
        !m_test.columns.back().held)
        reachEnds();
    const auto shared = [&](Index row) {
        return m_merged->reference[row].row >= 0 && m_merged->test[row].row >= 0;
    };
    for (m_out.end = m_out.grid.size(); m_out.end > 0 && !shared(m_out.end - 1);)
        --m_out.end;
    while (m_out.first < m_out.end && !shared(m_out.first))
        ++m_out.first;
}

/// An end that falls short by less than half a step of the finer axis is the same end. The shorter
/// trace is continued to it, so that the other's last sample is compared too.
void CommonRows::reachEnds()
{
    for (const bool atEnd : {false, true}) {
        const auto outermost = [&](const Grid& grid) { return grid[atEnd ? grid.size() - 1 : 0]; };
        // The row from which the outermost step starts.
        const auto stepRow = [&](const Grid& grid) {
            return (atEnd ? grid.firstFrom(outermost(grid)) : grid.firstAfter(outermost(grid))) - 1;
        };
        const auto stepOf = [&](const Grid& grid) {
            return grid.extent().length() > 0
                       ? std::min(grid[stepRow(grid) + 1] - grid[stepRow(grid)], grid.step())
                       : 0;
        };
        const double gap = outermost(m_testGrid) - outermost(m_referenceGrid);
        if (!(std::abs(gap) <
              std::min(stepOf(m_referenceGrid), stepOf(m_testGrid)) / 2 * (1 - 1e-6)))
            continue;
        const bool testIsShort = (gap < 0) == atEnd;
        const Grid& grid = testIsShort ? m_testGrid : m_referenceGrid;
        std::vector<Pick>& picks = testIsShort ? m_merged->test : m_merged->reference;
        const Index own = atEnd ? grid.size() - 1 : 0;
        const Index from = stepRow(grid);
        const bool sloped =
            m_options.interpolate == Interpolation::Linear && own == from + (atEnd ? 1 : 0);
        for (Index row = atEnd ? std::ssize(picks) - 1 : 0;
             row >= 0 && row < std::ssize(picks) && picks[row].row < 0; row += atEnd ? -1 : 1)
            picks[row] =
                sloped ? Pick{from, (m_out.grid[row] - grid[from]) / (grid[from + 1] - grid[from])}
                       : Pick{own};
        m_sameEnd.at(atEnd ? 1 : 0) = true;
        if (std::abs(gap) > std::max(grid.slackAt(own), m_roundOff))
            m_out.notes.push_back(fmt::format(
                "The {} {} {} {}, which is less than half a step and counts as the same {}.",
                testIsShort ? "test" : "reference", atEnd ? "ends" : "starts",
                distanceText(m_out.axis, std::abs(gap)), atEnd ? "earlier" : "later",
                atEnd ? "end" : "start"));
    }
}

void CommonRows::applySpan()
{
    AxisRange span{-endless, endless};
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

/// Whether both traces cover the same part of `span`, but for what a delay has uncovered.
bool CommonRows::checkCoverage(AxisRange span)
{
    const AxisRange first = m_referenceGrid.extent();
    const AxisRange second = m_testGrid.extent();
    const double delay = m_out.delay.value_or(0);
    const auto agree = [&](double a, double b, bool atEnd) {
        const double gap = std::clamp(a, span.from, span.to) - std::clamp(b, span.from, span.to);
        const double slack =
            std::max(std::min(m_referenceGrid.slackAt(atEnd ? m_reference.rows() - 1 : 0),
                              m_testGrid.slackAt(atEnd ? m_test.rows() - 1 : 0)),
                     delay == 0 ? m_roundOff : m_out.axis.step / 2);
        return m_sameEnd.at(atEnd ? 1 : 0) ||
               (gap >= std::min(delay, 0.0) - slack && gap <= std::max(delay, 0.0) + slack);
    };
    const bool startsAlike = agree(first.from, second.from, false);
    const bool meet = m_out.first < m_out.end || span.from != span.to;
    if (startsAlike && meet && agree(first.to, second.to, true))
        return true;
    if (startsAlike && second.to < first.to)
        m_out.earlyEnd = second.to;
    const auto text = [&](AxisRange range) {
        return fmt::format("{} to {}", positionText(m_out.axis, range.from),
                           positionText(m_out.axis, range.to));
    };
    m_out.faults.push_back(
        m_out.axis.kind == Axis::Kind::Rows
            ? fmt::format("The reference has {} and the test has {}.",
                          countText(m_reference.rows(), "row"), countText(m_test.rows()))
            : fmt::format("The reference covers {} and the test {}.", text(first), text(second)));
    return false;
}

/// Between two rows of the reference, the test is compared if either row is.
void CommonRows::applyMask()
{
    Options plain;
    plain.encoding = m_options.encoding;
    Trace trace = readTrace(m_options.mask, plain);
    if (m_axes.fileRows != m_reference.rows())
        throw Error(trace.name, "a mask cannot be used on a file of several runs",
                    "Choose with --span and --channel");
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
        const Values values = valuesOf(signal.samples, Part::Real, trace.rows());
        if (signal.words)
            throw Error(trace.name, fmt::format("the mask has words in {}", signal.name),
                        "Put 0 in the rows to leave out, and 1 in the others");
        for (Index row = 0; row < trace.rows(); ++row)
            lit[row] |= values[m_axes.order.empty() ? row : m_axes.order[row]] !=
                                trace.audio.value_or(AudioCoding()).zero
                            ? 1
                            : 0;
    }
    m_out.mask.resize(m_out.grid.size());
    for (Index row = m_out.first; row < m_out.end; ++row) {
        const Pick pick = m_merged         ? m_merged->reference[row]
                          : m_interleaving ? m_interleaving->pick(0, row)
                                           : Pick{row + m_uncovered[0]};
        m_out.mask[row] = lit[pick.row] | lit[pick.row + (pick.fraction > 0 ? 1 : 0)];
    }
    if (m_out.first < m_out.end && std::ranges::count(m_out.mask, 1) == 0)
        throw Error(trace.name, "the mask leaves nothing to compare",
                    "Put a value other than 0 in the rows to compare");
}

BothSamples CommonRows::onGrid(const BothSamples& own, bool held) const
{
    if (m_interleaving)
        return m_interleaving->resampled(own, held);
    if (m_merged) {
        auto [reference, test] =
            resample(*m_merged, m_referenceGrid, own.reference, m_testGrid, own.test, held);
        return {std::move(reference), std::move(test)};
    }
    return {own.reference.slice(m_uncovered[0], own.reference.size() - m_uncovered[0]),
            own.test.slice(m_uncovered[1], own.test.size() - m_uncovered[1])};
}

} // namespace deltascope::core
