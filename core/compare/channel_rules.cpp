#include "core/compare/channel_rules.h"

#include "core/data/text.h"

#include <fmt/core.h>

#include <fnmatch.h>

namespace deltascope::core {

namespace {

using Texts = std::vector<std::string>;

bool matches(const ChannelRule& rule, const std::string& name)
{
    return rule.channel == name || fnmatch(rule.channel.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

void addOnce(Texts& texts, const std::string& text)
{
    if (std::ranges::count(texts, text) == 0)
        texts.push_back(text);
}

/// One set of options for each group, with its members as Options::channels.
std::vector<Options> groupsOf(const Options& options, const std::vector<ChannelResult>& channels)
{
    std::vector<Options> groups;
    for (const ChannelResult& channel : channels) {
        Options own = optionsOfChannel(options, channel.name);
        auto group = std::ranges::find_if(groups, [&](const Options& other) {
            own.channels = other.channels;
            return own == other;
        });
        if (group == groups.end()) {
            own.channels.clear();
            group = groups.insert(group, own);
        }
        addOnce(group->channels, channel.name);
    }
    return groups;
}

void absorb(PairResult& whole, const PairResult& part)
{
    for (Interval interval : part.intervals) {
        interval.channel += whole.channels.size();
        if (whole.intervals.size() < maxIntervals)
            whole.intervals.push_back(interval);
    }
    whole.intervalCount += part.intervalCount;
    whole.channels.insert(whole.channels.end(), part.channels.begin(), part.channels.end());
    for (const auto count : {&PairResult::compared, &PairResult::differing, &PairResult::excused,
                             &PairResult::nonFinite})
        whole.*count = std::max(whole.*count, part.*count);
    whole.maxError = std::max(whole.maxError, part.maxError);
    whole.relativeInfNorm = std::max(whole.relativeInfNorm, part.relativeInfNorm);
}

} // namespace

Options optionsOfChannel(const Options& options, const std::string& name)
{
    Options own = options;
    own.channelRules.clear();
    for (const ChannelRule& rule : options.channelRules) {
        if (matches(rule, name))
            optionNamed(rule.option)->apply(own, rule.value);
    }
    return own;
}

PairResult compareByChannel(const Options& options,
                            const std::function<PairResult(const Options&)>& compare)
{
    // With every difference allowed, what still fails is what no group would see, such as a
    // channel that one file lacks.
    Options lenient = options;
    lenient.channelRules.clear();
    lenient.maxDiffering = {100, true};
    lenient.minSsim.reset();
    PairResult frame = compare(lenient);
    frame.options = options;
    if (frame.channels.empty())
        return frame;

    const std::vector<Options> groups = groupsOf(options, frame.channels);
    std::vector<PairResult> parts;
    Texts reasons = frame.reasons;
    for (const Options& group : groups) {
        for (const std::string& reason : parts.emplace_back(compare(group)).reasons) {
            if (std::ranges::count(frame.reasons, reason) == 0)
                reasons.push_back(fmt::format("{}: {}", joined(group.channels), reason));
        }
    }
    const auto worst = std::ranges::max_element(parts, {}, [](const PairResult& part) {
        return std::pair(part.reasons.size(), part.differing);
    });
    PairResult whole = worst + 1 == parts.end() ? *worst : compare(groups[worst - parts.begin()]);
    parts.erase(worst);
    for (const PairResult& part : parts)
        absorb(whole, part);

    whole.options = options;
    whole.suggestion.reset();
    whole.verdict = reasons.empty() ? Verdict::Pass : Verdict::Fail;
    whole.reasons = std::move(reasons);
    whole.notes = frame.notes;
    for (const ChannelRule& rule : options.channelRules) {
        if (std::ranges::none_of(frame.channels, [&](auto& c) { return matches(rule, c.name); }))
            addOnce(whole.notes, fmt::format("The rule for '{}' matches nothing.", rule.channel));
    }
    return whole;
}

} // namespace deltascope::core
