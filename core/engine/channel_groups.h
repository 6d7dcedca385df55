#pragma once

#include "core/model/comparer.h"

namespace deltascope::core {

/// Judges a pair under Options::channelRules. Each group of channels is compared once, by its own
/// options, and the pair passes if every group does. Its counts are the largest over the groups,
/// and the worst group's channels come first. The comparer is left with all groups joined.
[[nodiscard]] PairResult compareInGroups(Comparer& comparer, const Options& options,
                                         const std::stop_token& stop);

} // namespace deltascope::core
