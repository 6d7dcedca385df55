#include "app/cli/result_text.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/model/git.h"
#include "core/model/input.h"
#include "core/report/wording.h"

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
                       printable(sideText(result.test)),
                       printable(withShortCommit(sideText(result.reference))));
}

/// The figures of one family, such as "FLIP is 0.05; median 0.09, max 0.43."
std::string familyLine(const Metric& first, const PairResult& result)
{
    std::vector<std::string> others;
    for (const auto& [metric, figure] : listed(result.metrics)) {
        std::string label(metric->label);
        if (metric->family != first.family || metric == &first)
            continue;
        label.erase(0, label.starts_with(first.label) ? first.label.size() + 1 : 0);
        label.front() = static_cast<char>(std::tolower(label.front()));
        others.push_back(label + ' ' + metric->text(figure));
    }
    const auto figure = result.metrics.find(first.name);
    // A limit that fails has said its figure among the reasons.
    if (figure == result.metrics.end() || (others.empty() && result.verdict != Verdict::Pass &&
                                           result.options.limits.contains(first.name)))
        return {};
    return line(fmt::format("{} is {}{}{}.", first.label, first.text(figure->second),
                            others.empty() ? "" : "; ", joined(others)));
}

std::string sentences(const PairResult& result)
{
    std::string text;
    for (const std::string& reason : result.reasons)
        text += line(reason);
    if (result.verdict == Verdict::Pass && result.kind == PairKind::FileBytes)
        text += line(gistOf(result));
    else if (result.verdict == Verdict::Pass)
        text += line(fmt::format("{} compared, {} differing.",
                                 countText(result.compared, countedNoun(result)),
                                 countText(result.differing)));
    if (result.excused > 0)
        text += line(
            fmt::format("Tolerances excuse {}.", countText(result.excused, countedNoun(result))));
    for (const Metric& metric : allMetrics())
        text += &metric == metric.relatives().data() ? familyLine(metric, result) : "";
    if (const std::string what = whatChangedText(result); !what.empty())
        text += line(what);
    for (const std::string& note : result.notes)
        text += line("Note: " + note);
    for (const std::string& change : metadataLines(result, 20))
        text += line("Metadata: " + change);
    return text;
}

/// Of many channels, only those with an error.
std::string channelTable(const PairResult& result)
{
    constexpr std::size_t shortList = 8;
    std::vector<Row> rows{{"channel", "max error", "at", "rel. inf norm", "mean", "RMS", "PSNR"}};
    for (const ChannelResult& channel : result.channels) {
        if (channel.maxError > 0 || result.channels.size() <= shortList)
            rows.emplace_back(channelCells(result, channel))[2] += channel.maxError > 0 ? "" : "-";
    }
    const Index equal = std::ssize(result.channels) - std::ssize(rows) + 1;
    return table(rows) + (equal > 0 ? line("and " + countText(equal, "equal channel")) : "");
}

/// The worst signals that have an error.
std::string signalTable(const PairResult& result)
{
    constexpr std::size_t longestList = 20;
    std::vector<Row> rows{
        {"signal", "max error", "at", "rel. inf norm", "mean", "RMS", "differing"}};
    Index equal = 0;
    for (const std::size_t index : signalsWorstFirst(result)) {
        const ChannelResult& channel = result.channels[index];

        if (channel.maxError == 0)
            ++equal;
        else if (rows.size() <= longestList)
            rows.push_back(channelCells(result, channel));
    }
    const Index more = std::ssize(result.channels) - equal - std::ssize(rows) + 1;
    return table(rows) + (more > 0 ? line(fmt::format("and {} more", more)) : "") +
           (equal > 0 ? line("and " + countText(equal, "equal signal")) : "");
}

/// The first of the reports' regions or intervals, under headings of the terminal's own.
std::string placeTable(const PairResult& result)
{
    Table rows = placeTableOf(result, 5);
    if (rows.empty())
        return {};
    const bool trace = result.kind == PairKind::Trace;
    rows.front() = trace ? Row{"outside tolerance", "from", "to", "rows", "max error"}
                         : Row{"", "region (X,Y,W,H)", "differing", "max error"};
    const std::string more = rows.size() > 6 ? line(rows.back().front()) : "";
    rows.resize(std::min<std::size_t>(rows.size(), 6));
    for (Row& row : rows)
        row.erase(row.begin(), row.begin() + (trace ? 0 : 1));
    return '\n' + table(rows) + more;
}

std::string changeList(const PairResult& result)
{
    constexpr std::size_t longestList = 12;
    const std::vector<Change> changes = withMovesJoined(result.image().changes);
    std::string text = "\n";
    for (std::size_t i = 0; i < std::min(changes.size(), longestList); ++i)
        text += line(fmt::format("{:>2}. {}", i + 1, changeText(result, changes[i])));
    return text + (changes.size() > longestList
                       ? line(fmt::format("and {} more", changes.size() - longestList))
                       : "");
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
    text += showsChanges(result) ? changeList(result) : placeTable(result);
    if (result.suggestion)
        text += '\n' + line("It would pass with: " + shellLine(toArguments(*result.suggestion)));
    return text;
}

} // namespace deltascope::cli
