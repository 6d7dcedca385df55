#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// With the Options::channelRules that match this channel or signal applied, and none left.
[[nodiscard]] Options optionsOfChannel(const Options& options, const std::string& name);

/// Channels that the rules treat alike form a group. Returns the options of each, with its members
/// as Options::channels and no rules.
[[nodiscard]] std::vector<Options> groupsOfChannels(const Options& options,
                                                    std::span<const ChannelResult> channels);

[[nodiscard]] bool matches(const ChannelRule& rule, const std::string& name);

} // namespace deltascope::core
