#pragma once

#include "core/model/comparer.h"
#include "core/model/result.h"
#include "core/trace/compare/aligned_traces.h"
#include "core/trace/compare/reducer.h"
#include "core/trace/plot/plot_model.h"

#include <functional>

namespace deltascope::core {

/// Aligns and compares two traces, anew for each set of options.
class TraceComparer final : public Comparer {
public:
    TraceComparer(TracePair traces, Memory backend)
        : m_traces(std::move(traces)), m_reducer(backend)
    {
    }

    /// Reads the files of Options::mask and Options::alsoAccept.
    [[nodiscard]] PairResult compare(const Options& options, const std::stop_token& stop) override;
    /// Only a failing pair has extras: Diagnosis, Suggestion and Pictures. With Extras::view, any
    /// pair has Pictures.
    void explain(PairResult& result, const Extras& extras, const Trial& passes,
                 const std::stop_token& stop) override;
    /// Every signal has tolerances of its own, so rules about those need no groups.
    [[nodiscard]] bool applies(std::span<const ChannelRule> rules) const override;
    [[nodiscard]] GroupResult compareGroup(std::size_t number, const Options& group,
                                           std::span<const Options> shiftedWith,
                                           const std::stop_token& stop) override;
    void joinGroups(std::size_t leading) override;

    /// The latest comparison, whose result is given, for plotting.
    [[nodiscard]] ComparedTraces compared(const PairResult& result) const
    {
        return {m_aligned, result};
    }

private:
    /// See measure() for `grades`, and alignTraces() for `delay`.
    [[nodiscard]] PairResult compareRows(const Options& options, std::vector<Grade>* grades,
                                         std::optional<double> delay, const std::stop_token& stop);

    TracePair m_traces;
    Reducer m_reducer;
    std::shared_ptr<const AlignedTraces> m_aligned;
    std::optional<double> m_delay; ///< Of all signals together, which every group then takes.
    Values m_needed;               ///< From measure(). Empty for joined groups.
    std::vector<std::shared_ptr<const AlignedTraces>> m_groups;
};

struct TraceDiagnosis {
    Diagnosis diagnosis;
    double delay = 0;                ///< For Diagnosis::Kind::Delay.
    std::optional<Options> remedy{}; ///< Options that remove a cause which is not in the samples.
};

/// Other units or other names, which make the samples look unrelated. Throws Cancelled.
[[nodiscard]] std::optional<TraceDiagnosis>
diagnosePairing(const AlignedTraces& traces, const Options& options, const Comparer::Trial& passes);

/// What every compared sample of the worst signal bears out, if anything, and which other signals
/// share it. Throws Cancelled.
[[nodiscard]] std::optional<TraceDiagnosis>
diagnose(const AlignedTraces& traces, const PairResult& result, const std::stop_token& stop);

/// The result's options with a rule for a delay, a gain, rounding or noise, if that passes.
/// `needed` comes from measure(), and `passes` compares anew.
[[nodiscard]] std::optional<Options> suggest(const AlignedTraces& traces, const PairResult& result,
                                             const Values& needed,
                                             const std::optional<TraceDiagnosis>& cause,
                                             const std::function<bool(const Options&)>& passes);

} // namespace deltascope::core
