#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// The limits that the pair's metrics miss, each with its metric.
[[nodiscard]] std::vector<std::pair<const Metric*, double>> missedLimits(const PairResult& result);

[[nodiscard]] bool missesSnr(const ChannelResult& channel, const Options& options);

/// Whether few enough pixels or rows differ. Without Options::maxDiffering that is none, or any
/// number if metrics judge the pair.
[[nodiscard]] bool countPasses(const PairResult& result);

/// Why `differing` of `compared` pixels or rows are more than `most` allows, if they are.
[[nodiscard]] std::optional<std::string> countFault(Index differing, Index compared, Amount most,
                                                    PairKind kind);

/// Of the channels whose largest error is above their --max-error, the worst. Null if none is.
[[nodiscard]] const ChannelResult* beyondMaxError(const PairResult& result);

/// Adds the reasons that the figures give, and sets the verdict from all reasons.
void judgeSamples(PairResult& result);

/// For a pair that passed on a retry. Under Options::allowFlaky its failure becomes a pass.
void markFlaky(PairResult& result, const Options& options);

/// The values of --rel worth suggesting for a gain that changes samples by `share`, tightest first.
/// None if so wide a limit would accept other changes too.
[[nodiscard]] std::vector<double> sharesForGain(double share);

/// The rules for --max-differing and --max-error. They do not replace the pair's value, but come on
/// top of it and of each other. Only a later rule with the same pattern replaces one.
[[nodiscard]] std::vector<ChannelRule> limitingRules(const Options& options);

/// Every --max-error that covers this channel or signal: the pair's, and those of rules.
[[nodiscard]] std::vector<Amount> maxErrorsOf(const Options& options, const std::string& name);

/// With the Options::channelRules that match this channel or signal applied. The limitingRules()
/// that match it are left as rules.
[[nodiscard]] Options optionsOfChannel(const Options& options, const std::string& name);

/// Channels that the rules treat alike form a group. Returns the options of each, with its members
/// as Options::channels.
[[nodiscard]] std::vector<Options> groupsOfChannels(const Options& options,
                                                    std::span<const ChannelResult> channels);

[[nodiscard]] bool matches(const ChannelRule& rule, const std::string& name);

} // namespace deltascope::core
