#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// The limits that the pair's metrics miss, each with its metric.
[[nodiscard]] std::vector<std::pair<const Metric*, double>> missedLimits(const PairResult& result);

/// Whether the metrics are within their limits, or without limits whether few enough samples
/// differ.
[[nodiscard]] bool samplesPass(const PairResult& result);

/// Adds the reasons that the figures give, and sets the verdict from all reasons.
void judgeSamples(PairResult& result);

/// With the Options::channelRules that match this channel or signal applied, and none left.
[[nodiscard]] Options optionsOfChannel(const Options& options, const std::string& name);

/// Channels that the rules treat alike form a group. Returns the options of each, with its members
/// as Options::channels and no rules.
[[nodiscard]] std::vector<Options> groupsOfChannels(const Options& options,
                                                    std::span<const ChannelResult> channels);

[[nodiscard]] bool matches(const ChannelRule& rule, const std::string& name);

} // namespace deltascope::core
