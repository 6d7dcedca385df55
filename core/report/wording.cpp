#include "core/report/wording.h"

#include "core/base/text.h"
#include "core/report/json_value.h"
#include "core/report/signal_tables.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

namespace deltascope::core {

namespace {

using Texts = std::vector<std::string>;

std::string placeText(const PairResult& result, const Region& region)
{
    const std::string& page = result.pages[region.page].name;
    return toText(region.box) + (page.empty() ? "" : " in " + page);
}

void noteOmitted(Table& table, Index total)
{
    if (const Index more = total - std::ssize(table) + 1; more > 0) {
        table.emplace_back(table.front().size());
        table.back().front() = fmt::format("and {} more", countText(more));
    }
}

std::string metadataText(const std::optional<std::string>& value)
{
    constexpr std::size_t longest = 200;
    if (!value || value->empty())
        return value ? "empty" : "absent";
    return value->size() > longest ? readable(value->substr(0, longest)) + "..." : *value;
}

} // namespace

std::string readable(std::string_view text)
{
    std::string safe(text);
    if (std::ranges::any_of(safe, [](unsigned char byte) { return byte > 127; }))
        safe = Json::parse(jsonText(safe));
    std::erase(safe, '\r');
    for (char& letter : safe) {
        if (letter != '\n' && std::iscntrl(static_cast<unsigned char>(letter)) != 0)
            letter = letter == '\t' ? ' ' : '?';
    }
    for (const std::string_view notInXml : {"\xef\xbf\xbe", "\xef\xbf\xbf"}) {
        for (auto at = safe.find(notInXml); at != std::string::npos; at = safe.find(notInXml, at))
            safe.replace(at, notInXml.size(), "?");
    }
    return safe;
}

std::string outcomeText(std::span<const PairResult> results)
{
    const Index total = std::ssize(results);
    const Index others = total - std::ranges::count(results, Verdict::Pass, &PairResult::verdict);
    if (total <= 1)
        return total == 0    ? "Nothing has changed"
               : others == 0 ? "The pair passed"
                             : "The pair did not pass";
    return others == 0
               ? fmt::format("All {} pairs passed", countText(total))
               : fmt::format("{} of {} pairs did not pass", countText(others), countText(total));
}

std::string verdictCounts(std::span<const PairResult> results)
{
    using enum Verdict;
    Texts parts;
    for (const Verdict verdict : {Error, Fail, Missing, New, Pass}) {
        if (const Index count = std::ranges::count(results, verdict, &PairResult::verdict))
            parts.push_back(fmt::format("{} {}", countText(count), nameOf(verdict)));
    }
    return joined(parts);
}

std::string decisionCounts(std::span<const PairResult> results)
{
    using enum Decision;
    Texts parts;
    for (const Decision decision : {Approved, Rejected, Undecided}) {
        const Index count = std::ranges::count_if(results, [&](const PairResult& result) {
            return result.review.decision == decision &&
                   (decision != Undecided || result.verdict != Verdict::Pass);
        });
        if (count > 0 && (decision != Undecided || !parts.empty()))
            parts.push_back(fmt::format("{} {}", countText(count), nameOf(decision)));
    }
    return joined(parts);
}

std::vector<Fact> runFacts(std::span<const PairResult> results, const RunInfo& info)
{
    constexpr std::size_t mostSkipped = 50;
    const bool suite = results.size() != 1;
    std::vector<Fact> facts{
        {"References",
         suite && info.referenceFolder != info.testFolder ? info.referenceFolder.string() : ""},
        {"Tests", suite ? info.testFolder.string() : ""},
        {"Since commit", info.since},
        {"Shard", info.shard ? fmt::format("{} of {}", info.shard->index, info.shard->count) : ""},
        {"Skipped", info.skipped > 0 ? countText(info.skipped, "file") : ""},
        {"Skipped, but different", namesText(info.skippedDiffering, mostSkipped)},
        {"Review", decisionCounts(results)},
        {"Time", info.time},
        {"Version", "Deltascope " + std::string(version())},
        {"Back end", std::string(nameOf(backendOf(results)))}};
    std::erase_if(facts, [](const Fact& fact) { return fact.value.empty(); });
    return facts;
}

std::string namesText(std::span<const std::string> names, std::size_t most)
{
    if (names.size() <= most)
        return joined(names);
    return fmt::format("{} and {} more", joined(names.first(most)),
                       countText(std::ssize(names.subspan(most))));
}

std::vector<Fact> passingNotes(std::span<const PairResult> results, std::size_t most)
{
    std::map<std::string, Texts> pairsWith;
    for (const PairResult& result : results) {
        if (result.verdict != Verdict::Pass)
            continue;
        for (const std::string& note : result.notes)
            pairsWith[note].push_back(result.name);
    }
    std::vector<Fact> facts;
    facts.reserve(pairsWith.size());
    for (const auto& [note, names] : pairsWith)
        facts.push_back({namesText(names, 3), note});
    std::ranges::stable_sort(facts, {}, &Fact::label);
    if (facts.size() > most) {
        const std::string rest = countText(static_cast<Index>(facts.size() - most), "more note");
        facts.resize(most);
        facts.push_back({"other pairs", rest + ", which the JSON result lists."});
    }
    return facts;
}

std::string_view excuseOf(const PairResult& result)
{
    const Options& options = result.options;
    const bool sameFiles = !result.testHash.empty() && result.referenceHash == result.testHash;
    if (result.verdict != Verdict::Pass || sameFiles)
        return {};
    if (result.flaky && (options.allowFlaky || result.kind == PairKind::FileBytes))
        return "a retry";
    const auto isResized = [](const PageSummary& page) {
        return page.referenceSize != page.testSize;
    };
    if (result.maxError > 0 || !options.alsoAccept.empty() ||
        (result.kind == PairKind::Image && std::ranges::any_of(result.pages, isResized)))
        return "a tolerance";
    const bool leavesOut = !options.mask.empty() || options.maskPixels || !options.roi.empty() ||
                           !options.ignore.empty() || !options.span.empty() ||
                           !options.channels.empty();
    return leavesOut ? "a mask" : "";
}

std::string decisionText(const Review& review)
{
    if (review.decision == Decision::Undecided)
        return {};
    const std::string& time = review.time;
    const bool isUtc = time.size() == 20 && time.ends_with('Z');
    return fmt::format("{}{}{}", review.decision == Decision::Approved ? "Approved" : "Rejected",
                       review.reviewer.empty() ? "" : " by " + review.reviewer,
                       isUtc ? fmt::format(" on {:.10} at {:.5} UTC", time, time.substr(11))
                       : time.empty() ? ""
                                      : " on " + time);
}

std::string unsteadyText(const PairResult& result)
{
    Options ignoring;
    ignoring.ignore = result.unsteady;
    return result.unsteady.empty()
               ? "The retries differ from each other."
               : fmt::format("The retries differ from each other. {} leaves that part out here, "
                             "but Playwright will not obey it: mask it in the test too.",
                             optionsText(ignoring));
}

std::string gistOf(const PairResult& result)
{
    if (!result.reasons.empty())
        return joined(result.reasons, " ");
    if (isApprovedChange(result))
        return result.review.replaced->empty() ? "It was new, and is now the reference."
                                               : "It changed, and is now the reference.";
    const std::string_view excuse = excuseOf(result);
    if (excuse == "a mask")
        return "Passes only as far as it was compared: the files differ, and a part is left out.";
    if (!excuse.empty())
        return fmt::format(
            "Passes only by {}.{}", excuse,
            result.maxError > 0 ? " The largest error is " + largestErrorText(result) + '.' : "");
    return result.kind == PairKind::FileBytes ? "The bytes are the same." : "No difference.";
}

std::string headlineOf(const PairResult& result)
{
    const std::string what = whatChangedText(result);
    if (isApprovedChange(result) && !what.empty())
        return "Now the reference. " + what;
    const bool isExplained = result.verdict == Verdict::Fail && !what.empty() &&
                             result.reasons.size() == 1 && result.differing > 0 &&
                             result.options.limits.empty();
    return isExplained ? what : gistOf(result);
}

std::string optionsText(const Options& options)
{
    return shellLine(toArguments(options)) + (options.maskPixels ? " (with a painted mask)" : "");
}

std::vector<Fact> fileFacts(const PairResult& result)
{
    const std::string options = optionsText(result.options);
    std::vector<Fact> facts{
        {"Reference", result.reference},
        {"Replaced XXH128", isApprovedChange(result) ? *result.review.replaced : ""},
        {"Reference XXH128", result.referenceHash},
        {"Test", result.test},
        {"Test XXH128", result.testHash},
        {"Options", options.empty() ? "none (exact)" : options}};
    std::erase_if(facts, [](const Fact& fact) { return fact.value.empty(); });
    return facts;
}

std::vector<Fact> figureFacts(const PairResult& result)
{
    if (result.pages.empty())
        return {};
    std::vector<Fact> facts{
        {fmt::format("Differing {}s", countedNoun(result)), countText(result.differing)},
        {"Share of " + countText(result.compared), shareText(result.differing, result.compared)},
        {"Largest error", largestErrorText(result)},
        {"Relative infinity norm", figureText(result.relativeInfNorm)}};
    if (result.excused > 0)
        facts.push_back({"Excused", countText(result.excused)});
    if (result.nonFinite > 0)
        facts.push_back({"NaN or Inf", countText(result.nonFinite)});
    for (const auto& [metric, figure] : listed(result.metrics))
        facts.push_back({std::string(metric->label), metric->text(figure)});
    if (const auto delay = result.metrics.find("delay"); delay != result.metrics.end())
        facts.push_back({"Delay taken out", distanceText(result.trace().axis, delay->second)});
    return facts;
}

Table channelTableOf(const PairResult& result, std::size_t most)
{
    if (result.kind == PairKind::Trace)
        return signalTableOf(result, most);
    if (result.maxError == 0)
        return {};
    std::vector<std::size_t> order(result.channels.size());
    std::iota(order.begin(), order.end(), 0);
    if (order.size() > most)
        std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) {
            return result.channels[index].relativeInfNorm;
        });
    Table table{{"Channel", "Largest error", "Where", "Rel. inf. norm", "Mean error", "RMS error",
                 "PSNR (dB)"}};
    for (const std::size_t index : std::span(order).first(std::min(most, order.size())))
        table.push_back(channelCells(result, result.channels[index]));
    noteOmitted(table, std::ssize(order));
    return table;
}

std::string changeText(const PairResult& result, const Change& change)
{
    const std::string& page = result.pages[change.page].name;
    return (page.empty() ? "" : page + ": ") + sentenceOf(change);
}

Table placeTableOf(const PairResult& result, std::size_t most)
{
    if (showsChanges(result)) {
        const std::vector<Change> changes = withMovesJoined(result.image().changes);
        Table table{{"Change", "What happened"}};
        for (const Change& change : std::span(changes).first(std::min(most, changes.size())))
            table.push_back({std::to_string(table.size()), changeText(result, change)});
        noteOmitted(table, std::ssize(changes));
        return table;
    }
    if (result.image().regions.empty() && result.trace().merged.empty())
        return {};
    Table table{result.image().regions.empty()
                    ? Texts{"Outside tolerance", "From", "To", "Rows", "Largest error"}
                    : Texts{"Region", "X,Y,W,H", "Differing pixels", "Largest error"}};
    for (const Region& region : result.image().regions) {
        if (table.size() <= most)
            table.push_back({std::to_string(table.size()), placeText(result, region),
                             countText(region.differing), figureText(region.maxError)});
    }
    for (const Interval& interval : result.trace().merged) {
        if (table.size() <= most)
            table.push_back(intervalCells(result, interval));
    }
    noteOmitted(table, std::ssize(result.image().regions) + std::ssize(result.trace().merged));
    return table;
}

Table metadataTableOf(const PairResult& result, std::size_t most)
{
    if (result.metadata.empty())
        return {};
    Table table{{"Metadata", "Reference", "Test"}};
    for (const MetadataChange& change : result.metadata) {
        if (table.size() <= most)
            table.push_back({metadataText(change.name), metadataText(change.reference),
                             metadataText(change.test)});
    }
    noteOmitted(table, std::ssize(result.metadata));
    return table;
}

std::vector<std::string> metadataLines(const PairResult& result, std::size_t most)
{
    const Table table = metadataTableOf(result, most);
    Texts lines;
    for (std::size_t row = 1; row < table.size(); ++row) {
        const Texts& cells = table[row];
        lines.push_back(row > most ? cells[0]
                                   : fmt::format("{} is {} in the reference and {} in the test.",
                                                 cells[0], cells[1], cells[2]));
    }
    return lines;
}

std::string picturesCaveat(const Pictures& pictures)
{
    Texts parts{pictures.layer.empty() ? "" : "layer " + pictures.layer,
                pictures.toneMapped ? "tone-mapped" : "",
                pictures.size != pictures.area.size() ? "reduced to " + toText(pictures.size)
                : isJpeg(pictures.reference) || isJpeg(pictures.test) ? "shown as JPEG"
                                                                      : ""};
    std::erase(parts, "");
    return joined(parts);
}

std::string cropCaption(const PairResult& result, const Pictures& crop)
{
    const std::size_t index = crop.number;
    if (showsChanges(result))
        return fmt::format(
            "Change {}: {}", index,
            changeText(result, withMovesJoined(result.image().changes).at(index - 1)));
    if (index > result.image().regions.size())
        return fmt::format("Region {}", index);
    const Region& region = result.image().regions[index - 1];
    return fmt::format("Region {} at {}: {} differing, largest error {}", index,
                       placeText(result, region), countText(region.differing),
                       figureText(region.maxError));
}

std::vector<std::string> channelCells(const PairResult& result, const ChannelResult& channel)
{
    const std::string place = channel.maxError > 0 ? worstPlaceText(result, channel) : "";
    if (!channel.signal)
        return {labelOf(result, channel),
                figureText(channel.maxError),
                place,
                figureText(channel.relativeInfNorm),
                figureText(channel.meanError),
                figureText(channel.rmsError),
                figureText(channel.psnr)};
    const auto average = [&](double error) {
        return channel.signal->words ? "" : errorText(channel, error);
    };
    return {channel.name,
            errorText(channel, channel.maxError),
            place,
            figureText(channel.relativeInfNorm),
            average(channel.meanError),
            average(channel.rmsError),
            countText(channel.signal->differing)};
}

std::vector<std::string> intervalCells(const PairResult& result, const Interval& interval)
{
    const ChannelResult& channel = result.channels[interval.channel];
    return {channel.name, positionText(result.trace().axis, interval.first.position),
            positionText(result.trace().axis, interval.last.position),
            countText(interval.last.row - interval.first.row + 1) +
                (interval.parts > 1 ? ", in " + countText(interval.parts, "part") : ""),
            errorText(channel, interval.maxError)};
}

} // namespace deltascope::core
