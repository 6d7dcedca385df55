#include "core/model/verdict.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <cmath>

#include <fmt/core.h>

namespace deltascope::core {

namespace {

bool isJudgedByMetrics(const PairResult& result)
{
    return !result.options.limits.empty() && result.kind == PairKind::Image;
}

std::string countReason(const PairResult& result)
{
    const Amount most = result.options.maxDiffering;
    return fmt::format("{} of {} differ{} ({}){}.", countText(result.differing),
                       countText(result.compared, countedNoun(result)),
                       result.differing == 1 ? "s" : "",
                       shareText(result.differing, result.compared),
                       most.value > 0 ? fmt::format(", and {} may", toText(most)) : "");
}

} // namespace

std::vector<std::pair<const Metric*, double>> missedLimits(const PairResult& result)
{
    auto missed = listed(isJudgedByMetrics(result) ? result.options.limits : MetricValues());
    std::erase_if(missed, [&](const auto& limit) {
        const auto figure = result.metrics.find(limit.first->name);
        return figure != result.metrics.end() && !std::isnan(figure->second) &&
               !limit.first->isWorse(figure->second, limit.second);
    });
    return missed;
}

bool samplesPass(const PairResult& result)
{
    if (isJudgedByMetrics(result))
        return missedLimits(result).empty();
    const Amount most = result.options.maxDiffering;
    const auto differing = static_cast<double>(result.differing);
    return (most.percent ? 100 * differing / result.compared : differing) <= most.value;
}

void judgeSamples(PairResult& result)
{
    if (result.nonFinite > 0)
        result.reasons.push_back(fmt::format(
            "NaN or Inf appeared, vanished or changed in {}, which no tolerance excuses.",
            countText(result.nonFinite, countedNoun(result))));
    if (result.compared > 0 && !samplesPass(result)) {
        for (const auto& [metric, limit] : missedLimits(result))
            result.reasons.push_back(fmt::format(
                "{} is {}, {} {}.", metric->label,
                metric->text(result.metrics.at(std::string(metric->name))),
                metric->worse == Metric::Worse::Lower ? "below the required" : "above the allowed",
                limit));
        if (!isJudgedByMetrics(result))
            result.reasons.push_back(countReason(result));
    }
    result.verdict = result.reasons.empty() ? Verdict::Pass : Verdict::Fail;
}

bool matches(const ChannelRule& rule, const std::string& name)
{
    return rule.channel == name || matchesGlob(rule.channel, name, LetterCase::Ignored);
}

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

std::vector<Options> groupsOfChannels(const Options& options,
                                      std::span<const ChannelResult> channels)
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

} // namespace deltascope::core
