#include "core/report/signal_tables.h"

#include "core/base/text.h"

namespace deltascope::core {

Table signalTableOf(const PairResult& result, std::size_t most)
{
    if (result.channels.empty())
        return {};
    const bool hasSnr = result.metrics.contains("snr");
    Table table{{"Signal", "Verdict", "Limit", "Largest error", "Where",
                 hasSnr ? "SNR" : "RMS error", "Differing"}};
    const std::vector<std::size_t> order = signalsWorstFirst(result);
    for (const std::size_t index : std::span(order).first(std::min(most, order.size()))) {
        const ChannelResult& channel = result.channels[index];
        const std::vector<std::string> cells = channelCells(result, channel);
        const auto metrics = listed(channel.metrics);
        const std::string snr = metrics.empty() ? "" : metrics[0].first->text(metrics[0].second);
        // Results of earlier releases store neither.
        const std::string verdict = channel.signal->limit.empty() ? ""
                                    : channel.signal->passes      ? "pass"
                                                                  : "FAIL";
        const std::string place =
            channel.maxError > 0 ? positionText(result.trace().axis, channel.signal->worst.position)
                                 : "";
        table.push_back({channel.name, verdict, channel.signal->limit, cells[1], place,
                         hasSnr ? snr : cells[5], cells[6]});
    }
    if (order.size() > most)
        table.emplace_back(table.front().size()).front() =
            "and " + countText(static_cast<Index>(order.size() - most)) + " more";
    return table;
}

} // namespace deltascope::core
