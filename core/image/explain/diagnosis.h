#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"

namespace deltascope::core {

/// The first explanation that holds for every compared pixel, if any does. `unequalPages` are
/// those with a pixel that is not Same. Throws Cancelled.
[[nodiscard]] std::optional<Diagnosis> diagnose(const AlignedPair& pair, const PairResult& result,
                                                const std::set<std::size_t>& unequalPages,
                                                const EvidenceOf& evidenceOf,
                                                const std::stop_token& stop);

} // namespace deltascope::core
