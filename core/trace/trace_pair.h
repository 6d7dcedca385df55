#pragma once

#include "core/compare/result.h"
#include "core/trace/trace.h"

#include <stop_token>

namespace deltascope::core {

struct AlignedTraces;

/// Two traces, compared under one set of options. Immutable, cheap to copy, safe on any thread, and
/// independent of the context once it is made.
class TracePair {
public:
    /// Aligns and compares, and reads the files of Options::mask and Options::alsoAccept. A failing
    /// pair gets those of `extras` that traces have: Diagnosis, Suggestion and Pictures. Throws
    /// Error if the options do not fit the traces; Cancelled; and kernels::CudaError.
    template <Memory M>
    TracePair(kernels::Context<M>& context, const Trace& reference, const Trace& test,
              const Options& options, std::span<const Extra> extras = {},
              const std::stop_token& stop = {});

    /// Its channels are the compared signals. Everything else numbers signals as they do.
    [[nodiscard]] const PairResult& result() const { return *m_result; }

    /// All that either trace covers.
    [[nodiscard]] AxisRange extent() const;
    /// The part that both cover, within Options::span.
    [[nodiscard]] AxisRange comparedRange() const;

    /// For PlotModel.
    [[nodiscard]] const AlignedTraces& aligned() const { return *m_aligned; }

private:
    std::shared_ptr<const AlignedTraces> m_aligned;
    std::shared_ptr<const PairResult> m_result;
};

} // namespace deltascope::core
