#include "core/trace/trace_pair.h"

#include "core/compare/channel_rules.h"
#include "core/compare/verdict.h"
#include "core/data/text.h"
#include "core/trace/compare/explain.h"
#include "core/trace/compare/measure.h"
#include "core/trace/plot/svg.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

struct Comparison {
    AlignedTraces traces;
    PairResult result;
    Values needed;
};

Comparison compare(Reducer& reducer, const Trace& reference, const Trace& test,
                   const Options& options, const std::stop_token& stop)
{
    PairResult result;
    result.name = std::filesystem::path(test.name).filename();
    result.reference = reference.name;
    result.test = test.name;
    result.kind = PairKind::Trace;
    result.options = options;
    result.notes = unusedOptions(options, PairKind::Trace, test.name);

    AlignedTraces traces = alignTraces(reference, test, options, stop);
    Values needed = measure(reducer, traces, result, stop);
    const auto sizeOf = [](const Trace& trace) {
        return Size{trace.rows(), std::ssize(trace.columns) - (trace.axisColumn ? 1 : 0)};
    };
    result.axis = traces.axis;
    result.pages = {{{}, sizeOf(reference), sizeOf(test), result.differing}};
    result.notes.insert(result.notes.end(), traces.notes.begin(), traces.notes.end());
    result.reasons = traces.faults;
    judgeCounts(result);
    return {std::move(traces), std::move(result), std::move(needed)};
}

/// Whether a rule concerns more than the tolerances that every AlignedSignal has for itself.
bool needsGroups(const Options& options)
{
    constexpr std::array own{"abs", "rel", "rel-inf", "range-tol", "time-tol"};
    return std::ranges::any_of(options.channelRules, [&](const ChannelRule& rule) {
        return std::ranges::count(own, rule.option) == 0;
    });
}

/// All groups share one grid, so their signals can be put side by side again.
std::pair<PairResult, AlignedTraces>
compareInGroups(const Options& options, const std::function<TracePair(const Options&)>& compare)
{
    std::vector<TracePair> parts;
    PairResult result = compareByChannel(
        options, [&](const Options& own) { return parts.emplace_back(compare(own)).result(); });
    AlignedTraces traces = parts.back().aligned();
    for (std::size_t i = 1; i < parts.size(); ++i) {
        if (parts[i].result().options != parts.back().result().options)
            std::ranges::copy(parts[i].aligned().channels, std::back_inserter(traces.channels));
    }
    return {std::move(result), std::move(traces)};
}

} // namespace

template <Memory M>
TracePair::TracePair(kernels::Context<M>& context, const Trace& reference, const Trace& test,
                     const Options& options, std::span<const Extra> extras,
                     const std::stop_token& stop)
{
    if (needsGroups(options)) {
        auto [result, traces] = compareInGroups(options, [&](const Options& own) {
            return TracePair(context, reference, test, own, extras, stop);
        });
        m_result = std::make_shared<PairResult>(std::move(result));
        m_aligned = std::make_shared<AlignedTraces>(std::move(traces));
        return;
    }
    Reducer reducer(context);
    Comparison comparison = compare(reducer, reference, test, options, stop);
    const auto result = std::make_shared<PairResult>(std::move(comparison.result));
    result->backend = M;
    m_result = result;
    m_aligned = std::make_shared<AlignedTraces>(std::move(comparison.traces));

    const auto wants = [&](Extra extra) {
        return result->verdict == Verdict::Fail && std::ranges::count(extras, extra) > 0;
    };
    const bool explains = wants(Extra::Diagnosis) || wants(Extra::Suggestion);
    const auto found = explains ? diagnose(*m_aligned, *result, stop) : std::nullopt;
    if (found && wants(Extra::Diagnosis))
        result->diagnosis = found->diagnosis;
    if (wants(Extra::Suggestion)) {
        result->suggestion =
            suggest(*m_aligned, *result, comparison.needed, found ? found->delay : 0,
                    [&](const Options& wider) {
                        return compare(reducer, reference, test, wider, stop).result.verdict ==
                               Verdict::Pass;
                    });
    }
    if (wants(Extra::Pictures))
        result->plots = plotsOf(PlotModel(*this), stop);
}

template TracePair::TracePair(kernels::CpuContext&, const Trace&, const Trace&, const Options&,
                              std::span<const Extra>, const std::stop_token&);
template TracePair::TracePair(kernels::CudaContext&, const Trace&, const Trace&, const Options&,
                              std::span<const Extra>, const std::stop_token&);

AxisRange TracePair::extent() const
{
    return m_aligned->grid.extent();
}

AxisRange TracePair::comparedRange() const
{
    const AlignedTraces& traces = *m_aligned;
    return {traces.grid[traces.first], traces.grid[std::max(traces.end - 1, traces.first)]};
}

} // namespace deltascope::core
