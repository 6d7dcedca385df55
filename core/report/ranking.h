#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// Errors, then failures by the share that differs, then missing, new and passing pairs. Names
/// break ties.
[[nodiscard]] bool isWorse(const PairResult& first, const PairResult& second);

[[nodiscard]] std::vector<const PairResult*> worstFirst(std::span<const PairResult> results);

/// Equal for failing pairs with the same change, such as one logo on many pages, wherever on the
/// page it lies. Empty for other verdicts. It rests on the regions, and survives the result JSON.
[[nodiscard]] std::string changeSignature(const PairResult& result);

} // namespace deltascope::core
