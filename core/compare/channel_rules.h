#pragma once

#include "core/compare/result.h"

#include <functional>

namespace deltascope::core {

/// With the Options::channelRules that match this channel or signal applied, and none left.
[[nodiscard]] Options optionsOfChannel(const Options& options, const std::string& name);

/// Judges a pair under Options::channelRules. Channels that the rules treat alike form a group,
/// which `compare` judges by its own options, and the pair passes if every group does. Its counts
/// are the largest over the groups. The latest call of `compare` is for the worst group, whose
/// channels come first in the result and whose extras it keeps.
[[nodiscard]] PairResult compareByChannel(const Options& options,
                                          const std::function<PairResult(const Options&)>& compare);

} // namespace deltascope::core
