#include "core/trace/compare/pairing.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <map>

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

void addLone(const Sentences& names, std::string_view side, Sentences& faults)
{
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

} // namespace

void compareUnits(std::string_view subject, const std::string& reference, const std::string& test,
                  const Options& options, Findings& findings)
{
    if (unitsAgree(reference, test))
        return;
    findings.metadata.push_back({fmt::format("{} (unit)", subject), reference, test});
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
    if (without.named && namesake != without.columns.end() && without.columns.size() > 1) {
        without.axisColumn = namesake - without.columns.begin();
    } else if (without.columns.size() == signals + 1 && (!without.named || !with.named) &&
               !without.audio) {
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

Partners findPartners(const Trace& reference, const Trace& test)
{
    const std::vector<Signal> first = reference.signalColumns();
    const std::vector<Signal> second = test.signalColumns();
    std::multimap<std::string, Index> unpaired;
    for (Index i = 0; reference.named && test.named && i < std::ssize(second); ++i)
        unpaired.emplace(folded(second[i].name), i);

    Partners partners{std::vector<Index>(first.size(), -1)};
    // Names that differ only in case, as v and V may, pair with their exact spelling first.
    for (const bool exactly : {true, false}) {
        for (std::size_t i = 0; i < first.size(); ++i) {
            const auto [from, to] = unpaired.equal_range(folded(first[i].name));
            const auto found = std::find_if(from, to, [&](const auto& entry) {
                return !exactly || second[entry.second].name == first[i].name;
            });
            if (found != to && partners.ofReference[i] < 0) {
                partners.ofReference[i] = unpaired.extract(found).mapped();
                partners.byName = true;
            }
        }
    }
    for (Index i = 0; !partners.byName && i < std::min(std::ssize(first), std::ssize(second)); ++i)
        partners.ofReference[i] = i;
    return partners;
}

std::vector<SignalPair> pairSignals(const Trace& reference, const Trace& test,
                                    const Options& options, Findings& findings)
{
    const std::vector<Signal> first = reference.signalColumns();
    const std::vector<Signal> second = test.signalColumns();
    std::vector<Signal> all = first;
    all.insert(all.end(), second.begin(), second.end());
    checkChannels(all, options, reference);
    const Partners partners = findPartners(reference, test);
    if (!partners.byName && reference.named && test.named)
        findings.notes.emplace_back("The files share no signal name, so signals pair by position.");
    if (!partners.byName) {
        checkHeader(reference, test, "reference", findings.faults);
        checkHeader(test, reference, "test", findings.faults);
    }

    std::vector<SignalPair> pairs;
    std::vector<bool> paired(second.size());
    Sentences lone;
    for (std::size_t i = 0; i < first.size(); ++i) {
        const Index partner = partners.ofReference[i];
        if (partner < 0) {
            if (isOfInterest(first[i], options))
                lone.push_back(first[i].name);
            continue;
        }
        paired[partner] = true;
        SignalPair pair{first[i], second[partner], i};
        if (!isOfInterest(pair.reference, options) && !isOfInterest(pair.test, options))
            continue;
        if (!reference.named && test.named)
            pair.reference.name = pair.test.name;
        compareUnits(pair.reference.name, pair.reference.unit, pair.test.unit, options, findings);
        pairs.push_back(std::move(pair));
    }
    addLone(lone, "reference", findings.faults);
    lone.clear();
    for (std::size_t i = 0; i < second.size(); ++i) {
        if (!paired[i] && isOfInterest(second[i], options))
            lone.push_back(second[i].name);
    }
    addLone(lone, "test", findings.faults);
    return pairs;
}

} // namespace deltascope::core
