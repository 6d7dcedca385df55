#include "core/trace/trace_comparer.h"

#include "core/model/verdict.h"
#include "core/trace/compare/reducer.h"
#include "core/trace/compare/signal_verdicts.h"
#include "core/trace/plot/scene.h"

namespace deltascope::core {

PairResult TraceComparer::compare(const Options& options, const std::stop_token& stop)
{
    PairResult result = compareRows(options, nullptr, {}, stop);
    m_delay = m_aligned->delay;
    return result;
}

PairResult TraceComparer::compareRows(const Options& options, std::vector<Grade>* grades,
                                      std::optional<double> delay, const std::stop_token& stop)
{
    const auto& [reference, test] = m_traces;
    PairResult result = resultFor(PairKind::Trace, reference.name, test.name, options);
    result.backend = m_reducer.backend();
    result.notes = unusedOptions(options, PairKind::Trace, test.name);

    m_aligned.reset();
    AlignedTraces traces = alignTraces(reference, test, options, stop, delay);
    m_needed = measure(m_reducer, traces, result, grades, stop);
    judgeSignals(traces, result);
    const auto sizeOf = [](const Trace& trace) {
        return Size{trace.rows(), std::ssize(trace.columns) - (trace.axisColumn ? 1 : 0)};
    };
    result.pages = {{{}, sizeOf(reference), sizeOf(test), result.differing}};
    result.notes.insert(result.notes.end(), traces.notes.begin(), traces.notes.end());
    result.reasons = traces.faults;
    result.metadata = traces.metadata;
    compareAttributes(reference.attributes, test.attributes, result);
    traces.faults = result.reasons;
    judgeSamples(result);
    m_aligned = std::make_shared<AlignedTraces>(std::move(traces));
    return result;
}

void TraceComparer::explain(PairResult& result, const Extras& extras, const Trial& passes,
                            const std::stop_token& stop)
{
    const auto wants = [&](Extra extra) {
        return result.verdict == Verdict::Fail && extras.parts.contains(extra);
    };
    const bool explains = wants(Extra::Diagnosis) || wants(Extra::Suggestion);
    auto found = explains ? diagnosePairing(*m_aligned, result.options, passes) : std::nullopt;
    if (explains && !found)
        found = diagnose(*m_aligned, result, stop);
    if (found && wants(Extra::Diagnosis))
        result.diagnosis = found->diagnosis;
    if (wants(Extra::Suggestion) && !m_needed.empty())
        result.suggestion = suggest(*m_aligned, result, m_needed, found, passes);
    if (wants(Extra::Pictures) || (extras.view && extras.parts.contains(Extra::Pictures)))
        std::get<TraceDetails>(result.details).plots =
            plotsOf(PlotModel(compared(result)), extras.view, stop);
}

bool TraceComparer::applies(std::span<const ChannelRule> rules) const
{
    constexpr std::array own{"abs", "rel", "rel-inf", "range-tol", "time-tol", "max-error"};
    return std::ranges::all_of(
        rules, [&](const ChannelRule& rule) { return std::ranges::count(own, rule.option) > 0; });
}

GroupResult TraceComparer::compareGroup(std::size_t number, const Options& group,
                                        std::span<const Options> /*shiftedWith*/,
                                        const std::stop_token& stop)
{
    Grades grades(1);
    PairResult result = compareRows(group, &grades.front(), m_delay, stop);
    m_groups.resize(number);
    m_groups.push_back(m_aligned);
    return {std::move(result), std::move(grades)};
}

/// All groups share one grid, so their signals can be put side by side again.
void TraceComparer::joinGroups(std::size_t leading)
{
    AlignedTraces joined = *m_groups.at(leading);
    m_groups.erase(m_groups.begin() + leading);
    for (const auto& group : std::exchange(m_groups, {}))
        std::ranges::copy(group->channels, std::back_inserter(joined.channels));
    m_aligned = std::make_shared<AlignedTraces>(std::move(joined));
    m_needed.clear();
}

} // namespace deltascope::core
