#include "core/model/result.h"

#include "core/base/text.h"
#include "core/base/units.h"

#include <numeric>

namespace deltascope::core {

std::string_view nameOf(Verdict verdict)
{
    constexpr std::array names{"pass", "fail", "new", "missing", "error"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::string_view nameOf(PairKind kind)
{
    return wordsOf(kind).name;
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

const ImageDetails& PairResult::image() const
{
    static const ImageDetails none;
    return std::holds_alternative<ImageDetails>(details) ? std::get<ImageDetails>(details) : none;
}

const TraceDetails& PairResult::trace() const
{
    static const TraceDetails none;
    return std::holds_alternative<TraceDetails>(details) ? std::get<TraceDetails>(details) : none;
}

PairResult resultFor(PairKind kind, const std::string& reference, const std::string& test,
                     const Options& options)
{
    PairResult result;
    result.name = std::filesystem::path(test.empty() ? reference : test).filename();
    result.reference = reference;
    result.test = test;
    result.kind = kind;
    result.options = options;
    return result;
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
    return wordsOf(result.kind).counted;
}

std::string worstPlaceText(const PairResult& result, const ChannelResult& channel)
{
    if (!channel.signal)
        return toText(channel.at);
    const Place worst = channel.signal->worst;
    const std::string row = "row " + std::to_string(worst.row);
    return result.trace().axis.kind == Axis::Kind::Rows
               ? row
               : row + ", " + positionText(result.trace().axis, worst.position);
}

std::string errorText(const ChannelResult& channel, double error)
{
    if (!channel.signal)
        return figureText(error);
    if (channel.signal->words)
        return error > 0 ? "another word" : "none";
    return quantityText(error, channel.signal->dates ? "ns" : channel.signal->unit);
}

std::string largestErrorText(const PairResult& result)
{
    const auto worst = std::ranges::max_element(result.channels, {}, &ChannelResult::maxError);
    if (result.kind != PairKind::Trace || result.maxError == 0 || worst == result.channels.end())
        return figureText(result.maxError);
    const bool numbered = worst->name.find_first_not_of("0123456789") == std::string::npos;
    return errorText(*worst, worst->maxError) + (numbered ? " in signal " : " in ") + worst->name;
}

std::vector<std::size_t> signalsWorstFirst(const PairResult& result)
{
    std::vector<std::size_t> order(result.channels.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](std::size_t index) {
        const ChannelResult& channel = result.channels[index];
        return std::tuple(!channel.signal->passes, channel.signal->differing > 0,
                          channel.relativeInfNorm, -static_cast<Index>(index));
    });
    return order;
}

std::string labelOf(const PairResult& result, const ChannelResult& channel)
{
    const std::string& page = result.pages.at(channel.page).name;
    return page.empty() ? channel.name : page + "/" + channel.name;
}

bool showsChanges(const PairResult& result)
{
    return changesLayout(result.image().changes);
}

std::string whatChangedText(const PairResult& result)
{
    const std::vector<Change>& changes = result.image().changes;
    const bool isSizeOnly = result.diagnosis &&
                            result.diagnosis->kind == Diagnosis::Kind::SizeChange &&
                            result.differing > 0;
    if (isSizeOnly && !changes.empty())
        return result.diagnosis->sentence + ' ' + summaryOf(changes);
    return result.diagnosis ? result.diagnosis->sentence : summaryOf(changes);
}

std::vector<std::pair<std::size_t, Rect>> numberedBoxes(const PairResult& result, std::size_t page)
{
    std::vector<std::pair<std::size_t, Rect>> boxes;
    std::size_t number = 0;
    if (showsChanges(result)) {
        for (const Change& change : withMovesJoined(result.image().changes)) {
            ++number;
            if (change.page == page && change.kind != Change::Kind::Moved)
                boxes.emplace_back(number,
                                   isEmpty(change.test) ? grown(change.test, 2) : change.test);
        }
        return boxes;
    }
    for (const Region& region : result.image().regions) {
        ++number;
        if (region.page == page)
            boxes.emplace_back(number, region.box);
    }
    return boxes;
}

} // namespace deltascope::core
