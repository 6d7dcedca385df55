#include "core/trace/compare/signal_verdicts.h"

#include "core/base/text.h"
#include "core/model/verdict.h"
#include "core/trace/words.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

std::string limitText(const AlignedSignal& signal, const ChannelResult& channel,
                      const PairResult& result)
{
    const Options& options = result.options;
    std::vector<std::string> parts;
    if (signal.tolerance.floor > 0)
        parts.push_back(errorText(channel, signal.tolerance.floor));
    if (signal.tolerance.rel > 0)
        parts.push_back(fmt::format("{:.4g}% of the sample", 100 * signal.tolerance.rel));
    if (signal.timeTolerance > 0)
        parts.push_back(distanceText(result.trace().axis, signal.timeTolerance) + " early or late");
    if (!signal.envelope.empty())
        parts.emplace_back("as in other runs");
    if (channel.metrics.contains("snr"))
        parts.push_back(fmt::format("SNR from {} dB", *options.minSnr));
    if (std::isfinite(signal.errorLimit))
        parts.push_back("never above " + errorText(channel, signal.errorLimit));
    return parts.empty() ? "exact" : joined(parts);
}

std::string wordNote(const AlignedSignal& signal, const ChannelResult& channel,
                     const PairResult& result)
{
    const auto wordIn = [&](const Samples& samples) {
        return wordText(*signal.words, static_cast<double>(samples.at(channel.signal->worst.row)));
    };
    return fmt::format("{} is '{:.80}' where the reference has '{:.80}', at {}.", channel.name,
                       wordIn(signal.test), wordIn(signal.reference),
                       worstPlaceText(result, channel));
}

} // namespace

void judgeSignals(AlignedTraces& traces, PairResult& result)
{
    const Options& options = result.options;
    constexpr int mostWordNotes = 3;
    int wordNotes = 0;
    if (traces.delay)
        result.metrics["delay"] = *traces.delay;
    for (std::size_t i = 0; i < result.channels.size(); ++i) {
        ChannelResult& channel = result.channels[i];
        SignalFigures& figures = *channel.signal;
        const auto snr = channel.metrics.find("snr");
        const bool byCount = snr == channel.metrics.end() || options.maxDiffering;
        figures.limit = limitText(traces.channels[i], channel, result);
        figures.passes =
            result.compared > 0 && std::isfinite(channel.maxError) &&
            channel.maxError <= channel.errorLimit && !missesSnr(channel, options) &&
            !(byCount && countFault(figures.differing, result.compared,
                                    options.maxDiffering.value_or(Amount()), PairKind::Trace));
        traces.channels[i].passesAsAWhole = figures.passes && !byCount;
        if (figures.words && !figures.passes && figures.differing > 0 &&
            ++wordNotes <= mostWordNotes)
            result.notes.push_back(wordNote(traces.channels[i], channel, result));
        if (snr != channel.metrics.end()) {
            double& worst = result.metrics.emplace(*snr).first->second;
            worst = std::min(worst, snr->second);
        }
    }
    std::erase_if(std::get<TraceDetails>(result.details).merged, [&](const Interval& interval) {
        return traces.channels[interval.channel].passesAsAWhole;
    });
}

} // namespace deltascope::core
