#include "core/engine/comparison.h"

#include "core/base/text.h"
#include "core/model/verdict.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

void absorbGroup(PairResult& whole, PairResult part)
{
    if (auto* details = std::get_if<TraceDetails>(&whole.details)) {
        for (Interval interval : part.trace().intervals) {
            interval.channel += whole.channels.size();
            if (details->intervals.size() < maxIntervals)
                details->intervals.push_back(interval);
        }
        details->intervalCount += part.trace().intervalCount;
        for (ChannelResult& signal : part.channels)
            signal.channel += static_cast<int>(whole.channels.size());
    }
    std::ranges::move(part.channels, std::back_inserter(whole.channels));
    for (const auto count : {&PairResult::compared, &PairResult::differing, &PairResult::excused,
                             &PairResult::nonFinite})
        whole.*count = std::max(whole.*count, part.*count);
    for (std::size_t page = 0; page < whole.pages.size(); ++page)
        whole.pages[page].differing =
            std::max(whole.pages[page].differing, part.pages[page].differing);
    whole.maxError = std::max(whole.maxError, part.maxError);
    whole.relativeInfNorm = std::max(whole.relativeInfNorm, part.relativeInfNorm);
    for (const auto& [metric, figure] : listed(part.metrics)) {
        double& worst = whole.metrics.emplace(metric->name, figure).first->second;
        worst = metric->isWorse(figure, worst) ? figure : worst;
    }
}

} // namespace

PairResult compareInGroups(Comparer& comparer, const Options& options, const std::stop_token& stop)
{
    // A first comparison allows every difference. It names the channels, and finds the faults that
    // belong to no group, such as a channel that one file lacks.
    Options lenient = options;
    lenient.channelRules.clear();
    lenient.maxDiffering = {100, true};
    lenient.limits.clear();
    PairResult overall = comparer.compare(lenient, stop);
    overall.options = options;
    if (overall.channels.empty())
        return overall;

    std::vector<PairResult> parts;
    std::vector<std::string> reasons = overall.reasons;
    for (const Options& group : groupsOfChannels(options, overall.channels)) {
        for (const std::string& reason :
             parts.emplace_back(comparer.compare(group, stop)).reasons) {
            if (std::ranges::count(overall.reasons, reason) == 0)
                reasons.push_back(fmt::format("{}: {}", joined(group.channels), reason));
        }
        comparer.keepGroup(parts.size() - 1);
    }
    const auto worst = std::ranges::max_element(parts, {}, [](const PairResult& part) {
        return std::pair(part.reasons.size(), part.differing);
    });
    comparer.joinGroups(worst - parts.begin());
    PairResult whole = std::move(*worst);
    parts.erase(worst);
    for (PairResult& part : parts)
        absorbGroup(whole, std::move(part));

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
