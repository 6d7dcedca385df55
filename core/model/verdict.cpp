#include "core/model/verdict.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <cmath>

#include <fmt/core.h>

namespace deltascope::core {

namespace {

bool isJudgedByMetrics(const PairResult& result)
{
    return !result.options.limits.empty() && result.kind == PairKind::Image;
}

bool isLimiting(const ChannelRule& rule)
{
    return rule.option == "max-differing" || rule.option == "max-error";
}

std::optional<std::string> countFaultOf(const PairResult& result)
{
    const std::optional<Amount>& most = result.options.maxDiffering;
    if (!most && result.kind == PairKind::Trace && result.options.minSnr) {
        std::optional<std::string> fault =
            countFault(result.uncovered, result.compared, {}, result.kind);
        if (fault)
            fault->insert(fault->size() - 1, " in words or dates, which --min-snr does not cover");
        return fault;
    }
    if (most || !isJudgedByMetrics(result))
        return countFault(result.differing, result.compared, most.value_or(Amount()), result.kind);
    std::optional<std::string> fault =
        countFault(result.uncovered, result.compared, {}, result.kind);
    if (fault)
        fault->insert(fault->size() - 1,
                      fmt::format(" in channels that --{} does not cover",
                                  listed(result.options.limits).front().first->limitOption));
    return fault;
}

/// Names the worst of the signals that miss Options::minSnr.
std::optional<std::string> snrFault(const PairResult& result)
{
    const ChannelResult* worst = nullptr;
    Index count = 0;
    for (const ChannelResult& channel : result.channels) {
        if (!missesSnr(channel, result.options))
            continue;
        ++count;
        if (!worst || channel.metrics.at("snr") < worst->metrics.at("snr"))
            worst = &channel;
    }
    if (!worst)
        return std::nullopt;
    const auto [metric, figure] = listed(worst->metrics).front();
    return fmt::format(
        "The SNR of {} is {}, below the required {} dB{}.", worst->name, metric->text(figure),
        *result.options.minSnr,
        count > 1 ? fmt::format(", and so is that of {}", countText(count - 1, "other signal"))
                  : "");
}

/// Why the pair misses a limit. A metric of colour has no figure if it covers no channel.
std::vector<std::string> limitFaults(const PairResult& result, const Metric& metric, double limit)
{
    const auto figure = result.metrics.find(metric.name);
    if (figure == result.metrics.end() && metric.covers == Metric::Covers::Colour)
        return {};
    if (figure == result.metrics.end())
        return {fmt::format("{} could not be measured.", metric.label)};
    if (metric.faults)
        return metric.faults(result.metrics, limit);
    if (!std::isnan(figure->second) && !metric.isWorse(figure->second, limit))
        return {};
    return {fmt::format(
        "{} is {}, {} {}.", metric.label, metric.text(figure->second),
        metric.worse == Metric::Worse::Lower ? "below the required" : "above the allowed", limit)};
}

} // namespace

std::vector<std::pair<const Metric*, double>> missedLimits(const PairResult& result)
{
    auto missed = listed(isJudgedByMetrics(result) ? result.options.limits : MetricValues());
    std::erase_if(missed, [&](const auto& limit) {
        return limitFaults(result, *limit.first, limit.second).empty();
    });
    return missed;
}

bool missesSnr(const ChannelResult& channel, const Options& options)
{
    const auto snr = channel.metrics.find("snr");
    return options.minSnr && snr != channel.metrics.end() && !(snr->second >= *options.minSnr);
}

bool countPasses(const PairResult& result)
{
    return !countFaultOf(result);
}

std::optional<std::string> countFault(Index differing, Index compared, Amount most, PairKind kind)
{
    const auto count = static_cast<double>(differing);
    if (differing == 0 || (most.percent ? 100 * count / compared : count) <= most.value)
        return std::nullopt;
    return fmt::format("{} of {} differ{} ({}){}.", countText(differing),
                       countText(compared, wordsOf(kind).counted), differing == 1 ? "s" : "",
                       shareText(differing, compared),
                       most.value > 0 ? fmt::format(", and {} may", toText(most)) : "");
}

const ChannelResult* beyondMaxError(const PairResult& result)
{
    const ChannelResult* worst = nullptr;
    for (const ChannelResult& channel : result.channels) {
        if (channel.maxError > channel.errorLimit && (!worst || channel.maxError > worst->maxError))
            worst = &channel;
    }
    return worst;
}

void judgeSamples(PairResult& result)
{
    if (result.nonFinite > 0)
        result.reasons.push_back(fmt::format(
            "NaN or Inf appeared, vanished or changed in {}, which no tolerance excuses.",
            countText(result.nonFinite, countedNoun(result))));
    if (const ChannelResult* channel = beyondMaxError(result))
        result.reasons.push_back(
            fmt::format("The error in {} is {} at {}, and --max-error allows {}.",
                        labelOf(result, *channel), figureText(channel->maxError),
                        worstPlaceText(result, *channel), figureText(channel->errorLimit)));
    if (result.compared > 0) {
        for (const auto& [metric, limit] : missedLimits(result))
            std::ranges::move(limitFaults(result, *metric, limit),
                              std::back_inserter(result.reasons));
        for (const auto& fault : {snrFault(result), countFaultOf(result)}) {
            if (fault)
                result.reasons.push_back(*fault);
        }
    }
    result.verdict = result.reasons.empty() ? Verdict::Pass : Verdict::Fail;
}

std::vector<double> sharesForGain(double share)
{
    constexpr double largestShare = 0.1001;
    // The gain's own figure fails by round-off, so a little is added, and then a little more.
    const auto twoDigitsAbove = [](double value) {
        const double unit = std::pow(10, std::floor(std::log10(value * 1.001)) - 1);
        return roundedUp((std::floor(value / unit * 1.001) + 1) * unit * (1 - 1e-9));
    };
    if (std::isnan(share) || share <= 0 || share > largestShare)
        return {};
    return {twoDigitsAbove(share), twoDigitsAbove(share * 1.2)};
}

bool matches(const ChannelRule& rule, const std::string& name)
{
    const std::string_view signal = withoutRun(name);
    return rule.channel == name || matchesGlob(rule.channel, name, LetterCase::Ignored) ||
           (signal.size() < name.size() && matches(rule, std::string(signal)));
}

std::vector<ChannelRule> limitingRules(const Options& options)
{
    std::vector<ChannelRule> rules;
    for (const ChannelRule& rule : options.channelRules) {
        std::erase_if(rules, [&](const ChannelRule& earlier) {
            return earlier.channel == rule.channel && earlier.option == rule.option;
        });
        if (isLimiting(rule))
            rules.push_back(rule);
    }
    return rules;
}

std::vector<Amount> maxErrorsOf(const Options& options, const std::string& name)
{
    std::vector<Amount> limits;
    if (options.maxError)
        limits.push_back(*options.maxError);
    for (const ChannelRule& rule : limitingRules(options)) {
        if (rule.option == "max-error" && matches(rule, name))
            limits.push_back(parseAmount(rule.value, "--max-error"));
    }
    return limits;
}

namespace {

/// `own` has the options without their rules, and `limiting` is their limitingRules().
Options withRulesFor(const std::string& name, Options own, std::span<const ChannelRule> rules,
                     std::span<const ChannelRule> limiting)
{
    std::ranges::copy_if(limiting, std::back_inserter(own.channelRules),
                         [&](const ChannelRule& rule) { return matches(rule, name); });
    for (const ChannelRule& rule : rules) {
        if (!matches(rule, name) || isLimiting(rule))
            continue;
        optionNamed(rule.option)->apply(own, rule.value);
        if (const Metric* metric = metricLimitedBy(rule.option);
            metric && metric->covers == Metric::Covers::Colour)
            own.ruledFamilies.insert(metric->family);
    }
    return own;
}

Options withoutRules(Options options)
{
    options.channelRules.clear();
    return options;
}

} // namespace

Options optionsOfChannel(const Options& options, const std::string& name)
{
    return withRulesFor(name, withoutRules(options), options.channelRules, limitingRules(options));
}

std::vector<Options> groupsOfChannels(const Options& options,
                                      std::span<const ChannelResult> channels)
{
    Options plain = withoutRules(options);
    plain.channels.clear();
    const std::vector<ChannelRule> limiting = limitingRules(options);
    std::vector<Options> groups;
    std::vector<std::vector<std::string>> names;
    for (const ChannelResult& channel : channels) {
        Options own = withRulesFor(channel.name, plain, options.channelRules, limiting);
        const std::size_t group = std::ranges::find(groups, own) - groups.begin();
        if (group == groups.size()) {
            groups.push_back(std::move(own));
            names.emplace_back();
        }
        addOnce(names[group], channel.name);
    }
    for (std::size_t group = 0; group < groups.size(); ++group)
        groups[group].channels = std::move(names[group]);
    return groups;
}

void markFlaky(PairResult& result, const Options& options)
{
    result.flaky = true;
    if (result.verdict != Verdict::Fail)
        return;
    if (options.allowFlaky) {
        result.verdict = Verdict::Pass;
        result.reasons.clear();
    } else {
        result.notes.emplace_back("It is flaky: it passed on a retry. --allow-flaky lets it pass.");
    }
}

} // namespace deltascope::core
