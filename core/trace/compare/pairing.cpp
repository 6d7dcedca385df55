#include "core/trace/compare/pairing.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/compare/resample.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <set>

namespace deltascope::core {

namespace {

std::string listOf(Sentences names)
{
    constexpr std::size_t longest = 12;
    if (names.size() > longest) {
        names[longest - 1] = fmt::format("and {} more", names.size() - longest + 1);
        names.resize(longest);
    }
    return joined(names);
}

bool isOfInterest(const Signal& signal, const Options& options)
{
    return options.channels.empty() ||
           std::ranges::any_of(options.channels, [&](const std::string& name) {
               return isCalled(signal.name, signal.unit, name);
           });
}

void checkChannels(const std::vector<Signal>& signals, const Options& options, const Trace& trace)
{
    for (const std::string& name : options.channels) {
        if (std::ranges::any_of(
                signals, [&](const Signal& own) { return isCalled(own.name, own.unit, name); }))
            continue;
        Sentences known;
        for (const Signal& signal : trace.signalColumns())
            known.push_back(signal.name);
        throw Error(trace.name, fmt::format("the pair has no signal '{}'", name),
                    "Give --channel one of " + listOf(known));
    }
}

void addLone(std::span<const Signal> signals, std::string_view side, Sentences& faults)
{
    Sentences names(signals.size());
    std::ranges::transform(signals, names.begin(), &Signal::name);
    if (!names.empty())
        faults.push_back(fmt::format("Only the {} has the signal{} {}.", side,
                                     names.size() > 1 ? "s" : "", listOf(names)));
}

/// A header that another text file does not confirm, by sharing a name, may be a failed row.
void checkHeader(const Trace& own, const Trace& other, std::string_view side, Sentences& faults)
{
    if (own.doubtfulHeader && other.format == textFormat)
        faults.push_back(fmt::format("In the {}, line {} may be the header or a row without valid "
                                     "numbers, and the other file has none of its names.",
                                     side, *own.doubtfulHeader));
}

/// For each signal of the reference, the index of the test's that `maps` pair it with, or -1.
std::vector<Index> mappedPartners(const std::vector<Signal>& first,
                                  const std::vector<Signal>& second, std::span<const NameMap> maps,
                                  Sentences& notes)
{
    std::vector<Index> partners(first.size(), -1);
    std::multimap<std::string, std::size_t> unpaired;
    for (std::size_t i = 0; !maps.empty() && i < first.size(); ++i)
        unpaired.emplace(folded(first[i].name), i);
    Sentences made;
    for (Index i = 0; !maps.empty() && i < std::ssize(second); ++i) {
        const std::string& name = second[i].name;
        std::optional<std::string> meant = mappedName(maps, name);
        const std::string signal(withoutRun(name));
        if (const auto ofAllRuns = mappedName(maps, signal); !meant && ofAllRuns)
            meant = *ofAllRuns + name.substr(signal.size());
        if (const auto found = meant ? unpaired.find(folded(*meant)) : unpaired.end();
            found != unpaired.end()) {
            made.push_back(first[found->second].name + " with " + name);
            partners[unpaired.extract(found).mapped()] = i;
        }
    }
    if (!maps.empty())
        notes.push_back(made.empty() ? "--map pairs no signals here."
                                     : fmt::format("--map pairs {}.", listOf(made)));
    return partners;
}

/// Pairs the signals that have no partner yet by their names.
void addNamesakes(const std::vector<Signal>& first, const std::vector<Signal>& second,
                  std::vector<Index>& partners)
{
    const std::set<Index> taken(partners.begin(), partners.end());
    std::multimap<std::string, Index> unpaired;
    for (Index i = 0; i < std::ssize(second); ++i) {
        if (!taken.contains(i))
            unpaired.emplace(folded(second[i].name), i);
    }
    // Names that differ only in case, as v and V may, pair with their exact spelling first.
    for (const bool exactly : {true, false}) {
        for (std::size_t i = 0; i < first.size(); ++i) {
            const auto [from, to] = unpaired.equal_range(folded(first[i].name));
            const auto found = std::find_if(from, to, [&](const auto& entry) {
                return !exactly || second[entry.second].name == first[i].name;
            });
            if (found != to && partners[i] < 0)
                partners[i] = unpaired.extract(found).mapped();
        }
    }
}

} // namespace

void compareUnits(std::string_view subject, const std::string& reference, const std::string& test,
                  const Options& options, Findings& findings)
{
    const bool byCaseAlone = reference != test && folded(reference) == folded(test);
    // Oscilloscopes write mS for a time, but a signal in mS is a conductance.
    const bool areOtherSymbols = byCaseAlone && subject != "The axis" && conversionOf(test, test) &&
                                 conversionOf(reference, reference) &&
                                 !conversionOf(test, reference);
    const bool agree = unitsAgree(reference, test) && !areOtherSymbols;
    if (!agree || byCaseAlone)
        findings.metadata.push_back({fmt::format("{} (unit)", subject), reference, test});
    if (agree)
        return;
    findings.convertible |= conversionOf(test, reference).has_value();
    (options.samplesOnly ? findings.notes : findings.faults)
        .push_back(fmt::format("{} is in {} in the reference and in {} in the test.", subject,
                               reference, test));
}

void reconcileAxes(Trace& reference, Trace& test, const Options& options, Sentences& notes)
{
    if (!reference.hasAxis() && !test.hasAxis() && !options.axis.empty() && options.axis != "none")
        throw Error(reference.name, fmt::format("it names no column '{}'", options.axis),
                    "Give --axis the column's number, from 1");
    if (reference.hasAxis() == test.hasAxis())
        return;
    Trace& with = reference.hasAxis() ? reference : test;
    Trace& without = reference.hasAxis() ? test : reference;
    const std::size_t column = with.axisColumn.value_or(0);
    const std::size_t signals = with.columns.size() - (with.axisColumn ? 1 : 0);
    const auto namesake = std::ranges::find_if(without.columns, [&](const Signal& own) {
        return with.axisColumn && with.named &&
               isCalled(own.name, own.unit, with.columns[column].name);
    });
    if (without.named && namesake != without.columns.end() && !namesake->words &&
        without.columns.size() > 1) {
        without.axisColumn = namesake - without.columns.begin();
    } else if (without.columns.size() == signals + 1 && (!without.named || !with.named) &&
               !without.audio && !without.columns[column].words) {
        without.axisColumn = column;
    } else {
        if (!with.axisColumn || (!without.named && without.columns.size() == signals)) {
            notes.push_back(
                fmt::format("Only {} has an axis, so rows pair by position.", with.name));
            with.columns = with.signalColumns();
        }
        with.axisColumn.reset();
        with.rate = 0;
    }
}

double roundOffOf(const Samples& first, const Samples& second)
{
    const bool floats =
        nameOf(first.type()).starts_with("32f") || nameOf(second.type()).starts_with("32f");
    return 2 * (floats ? std::numeric_limits<float>::epsilon()
                       : std::numeric_limits<double>::epsilon());
}

std::optional<Conversion> convertUnit(std::string_view subject, const std::string& unit,
                                      Signal& test, const Options& options, Sentences& notes)
{
    const auto conversion = conversionOf(test.unit, unit);
    if (!options.convertUnits || !conversion || unitsAgree(unit, test.unit) || test.words ||
        test.dates)
        return std::nullopt;
    std::vector<Values> parts{valuesOf(test.samples, Part::Real, test.samples.size())};
    if (isComplex(test.samples.type()))
        parts.push_back(valuesOf(test.samples, Part::Imaginary, test.samples.size()));
    for (Values& part : parts)
        std::ranges::transform(part, part.begin(), *conversion);
    notes.push_back(
        fmt::format("{} is converted from {} to {} in the test.", subject, test.unit, unit));
    test.samples = samplesOfParts(parts);
    test.unit = unit;
    return conversion;
}

SignalPairing pairSignals(const Trace& reference, const Trace& test, const Options& options,
                          Findings& findings)
{
    const std::vector<Signal> first = reference.signalColumns();
    const std::vector<Signal> second = test.signalColumns();
    std::vector<Signal> all = first;
    all.insert(all.end(), second.begin(), second.end());
    checkChannels(all, options, reference);

    std::vector<Index> partners = mappedPartners(first, second, options.map, findings.notes);
    if (reference.named && test.named)
        addNamesakes(first, second, partners);
    const bool byName = std::ranges::any_of(partners, [](Index partner) { return partner >= 0; });
    if (!byName && reference.named && test.named)
        findings.notes.emplace_back("The files share no signal name, so signals pair by position.");
    if (!byName) {
        checkHeader(reference, test, "reference", findings.faults);
        checkHeader(test, reference, "test", findings.faults);
        std::iota(partners.begin(),
                  partners.begin() + std::min(std::ssize(first), std::ssize(second)), 0);
    }

    SignalPairing pairing;
    std::vector<bool> paired(second.size());
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (partners[i] < 0) {
            if (isOfInterest(first[i], options))
                pairing.lone[0].push_back(first[i]);
            continue;
        }
        paired[partners[i]] = true;
        SignalPair pair{first[i], second[partners[i]], i};
        if (!isOfInterest(pair.reference, options) && !isOfInterest(pair.test, options))
            continue;
        if (!reference.named && test.named)
            pair.reference.name = pair.test.name;
        if (const auto conversion = convertUnit(pair.reference.name, pair.reference.unit, pair.test,
                                                options, findings.notes)) {
            pair.roundOff = roundOffOf(first[i].samples, second[partners[i]].samples);
            pair.zero = std::abs(conversion->plus);
        }
        compareUnits(pair.reference.name, pair.reference.unit, pair.test.unit, options, findings);
        pairing.pairs.push_back(std::move(pair));
    }
    for (std::size_t i = 0; i < second.size(); ++i) {
        if (!paired[i] && isOfInterest(second[i], options))
            pairing.lone[1].push_back(second[i]);
    }
    addLone(pairing.lone[0], "reference", findings.faults);
    addLone(pairing.lone[1], "test", findings.faults);
    return pairing;
}

} // namespace deltascope::core
