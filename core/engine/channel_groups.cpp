#include "core/engine/comparison.h"

#include "core/base/text.h"
#include "core/model/verdict.h"

#include <fmt/core.h>

#include <ranges>

namespace deltascope::core {

namespace {

void absorbGroup(PairResult& whole, PairResult part)
{
    if (auto* details = std::get_if<TraceDetails>(&whole.details)) {
        for (const auto list : {&TraceDetails::intervals, &TraceDetails::merged}) {
            for (Interval interval : part.trace().*list) {
                interval.channel += whole.channels.size();
                if ((details->*list).size() < maxIntervals)
                    (details->*list).push_back(interval);
            }
        }
        details->intervalCount += part.trace().intervalCount;
        for (ChannelResult& signal : part.channels)
            signal.channel += static_cast<int>(whole.channels.size());
    }
    std::ranges::move(part.channels, std::back_inserter(whole.channels));

    whole.maxError = std::max(whole.maxError, part.maxError);
    whole.relativeInfNorm = std::max(whole.relativeInfNorm, part.relativeInfNorm);
    whole.uncovered += part.uncovered;
    // A figure of all channels would mislead if the leading group had no part in it.
    for (const auto& [metric, figure] : listed(part.metrics)) {
        const auto worst = whole.metrics.find(metric->name);
        if (worst == whole.metrics.end() ? metric->covers != Metric::Covers::AllChannels
                                         : metric->isWorse(figure, worst->second))
            whole.metrics[std::string(metric->name)] = figure;
    }
}

/// Raises each grade of `whole` to that of `part`. An empty whole takes the part's.
void join(Grades& whole, const Grades& part)
{
    whole.resize(part.size());
    for (std::size_t page = 0; page < part.size(); ++page) {
        whole[page].resize(std::max(whole[page].size(), part[page].size()), Grade::LeftOut);
        std::ranges::transform(whole[page], part[page], whole[page].begin(),
                               [](Grade a, Grade b) { return std::max(a, b); });
    }
}

/// The pixels or rows that fared as badly as `least`, or worse.
Index countFrom(Grade least, std::span<const std::vector<Grade>> pages)
{
    Index count = 0;
    for (const std::vector<Grade>& page : pages)
        count += std::ranges::count_if(page, [=](Grade grade) { return grade >= least; });
    return count;
}

/// The same without those beyond the overlap.
Index countWithin(Grade least, const Grades& grades)
{
    return countFrom(least, grades) - countFrom(Grade::BeyondOverlap, grades);
}

void setCounts(PairResult& result, const Grades& grades)
{
    result.compared = countWithin(Grade::Equal, grades);
    result.differing = countFrom(Grade::Differing, grades);
    result.excused = countFrom(Grade::Excused, grades) - result.differing;
    result.nonFinite = countWithin(Grade::NonFinite, grades);
    for (std::size_t page = 0; page < grades.size(); ++page)
        result.pages[page].differing = countFrom(Grade::Differing, {&grades[page], 1});
}

/// A --max-differing, and the grades of all the channels that it bounds together.
struct CountLimit {
    Amount most;
    std::optional<ChannelRule> rule{}; ///< Nothing for the pair's own limit.
    std::vector<std::string> channels{};
    Grades grades{};

    [[nodiscard]] bool covers(const Options& group) const
    {
        return !rule || matches(*rule, group.channels.front());
    }

    [[nodiscard]] std::optional<std::string> fault(PairKind kind) const
    {
        const auto sentence = countFault(countFrom(Grade::Differing, grades),
                                         countWithin(Grade::Equal, grades), most, kind);
        return sentence && rule ? fmt::format("{}: {}", joined(channels), *sentence) : sentence;
    }
};

std::vector<CountLimit> countLimitsOf(const Options& options)
{
    std::vector<CountLimit> limits;
    if (options.maxDiffering)
        limits.push_back({*options.maxDiffering});
    for (const ChannelRule& rule : limitingRules(options)) {
        if (rule.option == "max-differing")
            limits.push_back({parseAmount(rule.value, "--max-differing"), rule});
    }
    return limits;
}

/// The groups of the channels that may move: all under --allow-moves, and those that are given a
/// shift, even if a later rule takes it back. They
/// move as one: if each could find a match of its own, a stricter rule for one would free the rest.
std::vector<Options> shiftedGroups(const Options& options, std::vector<ChannelResult> channels)
{
    std::erase_if(channels, [&](const ChannelResult& channel) {
        Options own;
        own.shift = options.shift;
        for (const ChannelRule& rule : options.channelRules) {
            if (own.shift == 0 && rule.option == "shift" && matches(rule, channel.name))
                optionNamed(rule.option)->apply(own, rule.value);
        }
        return own.shift == 0 && !options.allowMoves;
    });
    return groupsOfChannels(options, channels);
}

constexpr Amount anyCount{100, true};

/// Allows every difference. A comparison under these options names the channels, and finds the
/// faults that belong to no group, such as a channel that one file lacks.
Options withoutLimits(Options options)
{
    options.channelRules.clear();
    options.maxDiffering = anyCount;
    options.maxError.reset();
    options.limits.clear();
    options.deltaE.reset();
    options.minSnr.reset();
    options.shift = 0;
    options.allowMoves = false;
    return options;
}

} // namespace

PairResult compareInGroups(Comparer& comparer, const Options& options, const std::stop_token& stop)
{
    PairResult overall = comparer.compare(withoutLimits(options), stop);
    overall.options = options;
    if (overall.channels.empty())
        return overall;

    std::vector<PairResult> parts;
    std::vector<std::string> reasons = overall.reasons;
    std::vector<CountLimit> limits = countLimitsOf(options);
    const std::vector<Options> shifted = shiftedGroups(options, overall.channels);
    Grades grades;
    for (Options group : groupsOfChannels(options, overall.channels)) {
        // A limit may cover several groups, so it is applied once all of them are compared.
        const auto covers = [&](const CountLimit& limit) { return limit.covers(group); };
        if (std::ranges::any_of(limits, covers))
            group.maxDiffering = anyCount;
        GroupResult part = comparer.compareGroup(parts.size(), group, shifted, stop);
        for (const std::string& reason : part.result.reasons) {
            if (std::ranges::count(overall.reasons, reason) == 0)
                reasons.push_back(fmt::format("{}: {}", joined(group.channels), reason));
        }
        for (CountLimit& limit : limits | std::views::filter(covers)) {
            join(limit.grades, part.grades);
            std::ranges::copy(group.channels, std::back_inserter(limit.channels));
        }
        join(grades, part.grades);
        parts.push_back(std::move(part.result));
    }
    for (const CountLimit& limit : limits) {
        if (const auto fault = limit.fault(overall.kind))
            reasons.push_back(*fault);
    }

    const auto worst = std::ranges::max_element(parts, {}, [](const PairResult& part) {
        return std::pair(part.reasons.size(), part.differing);
    });
    comparer.joinGroups(worst - parts.begin());
    PairResult whole = std::move(*worst);
    parts.erase(worst);
    for (PairResult& part : parts)
        absorbGroup(whole, std::move(part));

    setCounts(whole, grades);
    whole.options = options;
    whole.verdict = reasons.empty() ? Verdict::Pass : Verdict::Fail;
    whole.reasons = std::move(reasons);
    whole.notes = overall.notes;
    for (const ChannelRule& rule : options.channelRules) {
        if (std::ranges::none_of(overall.channels, [&](auto& c) { return matches(rule, c.name); }))
            addOnce(whole.notes, fmt::format("The rule for '{}' matches nothing.", rule.channel));
    }
    return whole;
}

} // namespace deltascope::core
