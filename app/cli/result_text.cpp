#include "app/cli/result_text.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/model/input.h"

#include <fmt/core.h>

namespace deltascope::cli {

namespace {

using namespace core;

std::string line(std::string_view sentence)
{
    return fmt::format("  {}\n", printable(sentence));
}

std::string headline(const PairResult& result)
{
    return fmt::format("{}  {} against {}\n", verdictLabel(result.verdict),
                       printable(sideText(result.test)), printable(sideText(result.reference)));
}

std::string sentences(const PairResult& result)
{
    std::string text;
    for (const std::string& reason : result.reasons)
        text += line(reason);
    if (result.verdict == Verdict::Pass)
        text += line(fmt::format("{} compared, {} differing.",
                                 countText(result.compared, countedNoun(result)),
                                 countText(result.differing)));
    if (result.excused > 0)
        text += line(
            fmt::format("Tolerances excuse {}.", countText(result.excused, countedNoun(result))));
    for (const auto& [metric, figure] : listed(result.metrics)) {
        // A limit that fails has said its figure among the reasons.
        if (result.verdict == Verdict::Pass || !result.options.limits.contains(metric->name))
            text += line(fmt::format("{} is {}.", metric->label, metric->text(figure)));
    }
    if (result.diagnosis)
        text += line(result.diagnosis->sentence);
    for (const std::string& note : result.notes)
        text += line("Note: " + note);
    return text;
}

/// Of many channels, only those with an error.
std::string channelTable(const PairResult& result)
{
    constexpr std::size_t shortList = 8;
    std::vector<Row> rows{{"channel", "max error", "at", "rel. inf norm", "mean", "RMS", "PSNR"}};
    for (const ChannelResult& channel : result.channels) {
        if (channel.maxError > 0 || result.channels.size() <= shortList)
            rows.push_back({labelOf(result, channel), figureText(channel.maxError),
                            channel.maxError > 0 ? toText(channel.at) : "-",
                            figureText(channel.relativeInfNorm), figureText(channel.meanError),
                            figureText(channel.rmsError), figureText(channel.psnr)});
    }
    const Index equal = std::ssize(result.channels) - std::ssize(rows) + 1;
    return table(rows) + (equal > 0 ? line("and " + countText(equal, "equal channel")) : "");
}

/// The worst signals that have an error.
std::string signalTable(const PairResult& result)
{
    constexpr std::size_t longestList = 20;
    std::vector<Row> rows{{"signal", "max error", "at", "rel. inf norm", "RMS", "differing"}};
    Index equal = 0;
    for (const std::size_t index : signalsWorstFirst(result)) {
        const ChannelResult& channel = result.channels[index];
        const std::string& unit = channel.signal->unit;
        if (channel.maxError == 0)
            ++equal;
        else if (rows.size() <= longestList)
            rows.push_back({channel.name, quantityText(channel.maxError, unit),
                            worstPlaceText(result, channel), figureText(channel.relativeInfNorm),
                            quantityText(channel.rmsError, unit),
                            countText(channel.signal->differing)});
    }
    const Index more = std::ssize(result.channels) - equal - std::ssize(rows) + 1;
    return table(rows) + (more > 0 ? line(fmt::format("and {} more", more)) : "") +
           (equal > 0 ? line("and " + countText(equal, "equal signal")) : "");
}

std::string intervalTable(const PairResult& result)
{
    const Index shown = std::min<Index>(std::ssize(result.trace().intervals), 5);
    std::vector<Row> rows{{"outside tolerance", "from", "to", "rows", "max error"}};
    for (const Interval& interval : std::span(result.trace().intervals).first(shown)) {
        const ChannelResult& channel = result.channels[interval.channel];
        rows.push_back({channel.name, positionText(result.trace().axis, interval.first.position),
                        positionText(result.trace().axis, interval.last.position),
                        countText(interval.last.row - interval.first.row + 1),
                        quantityText(interval.maxError, channel.signal->unit)});
    }
    const Index more = result.trace().intervalCount - shown;
    return table(rows) + (more > 0 ? line(fmt::format("and {} more", countText(more))) : "");
}

std::string regionTable(const PairResult& result)
{
    const std::size_t shown = std::min<std::size_t>(result.image().regions.size(), 5);
    std::vector<Row> rows{{"region (X,Y,W,H)", "differing", "max error"}};
    for (const Region& region : std::span(result.image().regions).first(shown)) {
        const std::string& page = result.pages[region.page].name;
        rows.push_back({toText(region.box) + (page.empty() ? "" : " in " + page),
                        countText(region.differing), figureText(region.maxError)});
    }
    const std::size_t more = result.image().regions.size() - shown;
    return table(rows) + (more > 0 ? line(fmt::format("and {} more", more)) : "");
}

} // namespace

std::string verdictLabel(Verdict verdict)
{
    std::string word(nameOf(verdict));
    std::ranges::transform(word, word.begin(), [](char letter) { return toupper(letter); });
    const Colour colour = verdict == Verdict::Pass   ? Colour::Green
                          : verdict == Verdict::Fail ? Colour::Red
                                                     : Colour::Yellow;
    return highlighted(word, colour);
}

std::string describe(const PairResult& result)
{
    std::string text = headline(result) + sentences(result);
    if (result.maxError > 0)
        text +=
            '\n' + (result.kind == PairKind::Trace ? signalTable(result) : channelTable(result));
    if (!result.trace().intervals.empty())
        text += '\n' + intervalTable(result);
    if (!result.image().regions.empty())
        text += '\n' + regionTable(result);
    if (result.suggestion)
        text += '\n' + line("It would pass with: " + shellLine(toArguments(*result.suggestion)));
    return text;
}

} // namespace deltascope::cli
