#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/model/result.h"

#include <functional>

namespace deltascope::core {

/// The failed result's options, widened as little as makes the pair pass. Nothing if no tolerance
/// can. `passes` compares the pair anew, and is asked only where the figures cannot tell.
[[nodiscard]] std::optional<Options> suggest(const AlignedPair& pair, const PairResult& result,
                                             std::span<const Region> regions,
                                             const std::optional<Diagnosis>& diagnosis,
                                             const std::function<bool(const Options&)>& passes);

} // namespace deltascope::core
