#include "core/compare/result.h"

#include "core/data/text.h"

#include <array>
#include <numeric>

namespace deltascope::core {

std::string_view nameOf(Verdict verdict)
{
    constexpr std::array names{"pass", "fail", "new", "missing", "error"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string_view nameOf(PairKind kind)
{
    return kind == PairKind::Image ? "image" : "trace";
}

std::string_view nameOf(Memory backend)
{
    return backend == Memory::Host ? "cpu" : "cuda";
}

std::string_view nameOf(Decision decision)
{
    constexpr std::array names{"undecided", "approved", "rejected"};
    return names.at(static_cast<std::size_t>(decision));
}

int exitCode(std::span<const PairResult> results)
{
    int code = 0;
    for (const PairResult& result : results) {
        if (result.verdict != Verdict::Pass)
            code = std::max(code, result.verdict == Verdict::Error ? 2 : 1);
    }
    return code;
}

Memory backendOf(std::span<const PairResult> results)
{
    const bool device = std::ranges::count(results, Memory::Device, &PairResult::backend) > 0;
    return device ? Memory::Device : Memory::Host;
}

std::size_t worstPage(const PairResult& result)
{
    return std::ranges::max_element(result.pages, {}, &PageSummary::differing) -
           result.pages.begin();
}

std::string_view countedNoun(const PairResult& result)
{
    return result.kind == PairKind::Image ? "pixel" : "row";
}

std::string worstPlaceText(const PairResult& result, const ChannelResult& channel)
{
    if (!channel.signal)
        return toText(channel.at);
    const Place worst = channel.signal->worst;
    const std::string row = "row " + std::to_string(worst.row);
    return result.axis.kind == Axis::Kind::Rows
               ? row
               : row + ", " + positionText(result.axis, worst.position);
}

std::vector<std::size_t> signalsWorstFirst(const PairResult& result)
{
    std::vector<std::size_t> order(result.channels.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](std::size_t index) {
        const ChannelResult& channel = result.channels[index];
        return std::tuple(channel.signal->differing > 0, channel.relativeInfNorm,
                          -static_cast<Index>(index));
    });
    return order;
}

std::string labelOf(const PairResult& result, const ChannelResult& channel)
{
    const std::string& page = result.pages.at(channel.page).name;
    return page.empty() ? channel.name : page + "/" + channel.name;
}

} // namespace deltascope::core
