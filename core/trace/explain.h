#pragma once

#include "core/model/result.h"
#include "core/trace/compare/aligned_traces.h"

#include <functional>

namespace deltascope::core {

struct TraceDiagnosis {
    Diagnosis diagnosis;
    double delay = 0; ///< For Diagnosis::Kind::Delay.
};

/// What every compared sample of the worst signal bears out, if anything. Throws Cancelled.
[[nodiscard]] std::optional<TraceDiagnosis>
diagnose(const AlignedTraces& traces, const PairResult& result, const std::stop_token& stop);

/// The result's options, widened just enough for a pass. `needed` comes from measure(), and
/// `passes` compares anew.
[[nodiscard]] std::optional<Options> suggest(const AlignedTraces& traces, const PairResult& result,
                                             const Values& needed, double delay,
                                             const std::function<bool(const Options&)>& passes);

} // namespace deltascope::core
