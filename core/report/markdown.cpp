#include "core/base/text.h"
#include "core/report/report.h"
#include "core/report/wording.h"

#include <fmt/core.h>
#include <map>

namespace deltascope::core {

namespace {

/// A pull request's comment is for a glance. The other reports have the rest.
constexpr std::size_t mostChanges = 25;
constexpr std::size_t mostNames = 5;
constexpr std::size_t longestSentence = 400;
/// GitHub takes comments of up to 65,536 characters.
constexpr std::size_t longestText = 45'000;

std::string escaped(std::string_view text)
{
    const std::string plain = readable(text);
    std::string safe;
    for (std::size_t i = 0; i < plain.size(); ++i) {
        const char letter = plain[i];
        if (letter == '\n')
            safe += ' ';
        else if (letter == '<' || letter == '>' || letter == '&')
            safe += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;";
        else if (letter == '@' || letter == '#')
            safe += letter + std::string("&#8203;"); // Neither a mention nor a link to an issue.
        else if (std::string_view("\\`*_[]|~$").find(letter) != std::string_view::npos ||
                 plain.compare(i, 3, "://") == 0)
            safe += {'\\', letter};
        else
            safe += letter;
    }
    return safe;
}

std::string code(std::string_view text)
{
    const bool simple = text.find_first_of("`|\\<\n") == std::string_view::npos;
    return simple ? '`' + readable(text) + '`' : "<code>" + escaped(text) + "</code>";
}

using Group = std::vector<const PairResult*>;

std::string brief(const std::string& text)
{
    return escaped(text.size() > longestSentence ? text.substr(0, longestSentence) + "..." : text);
}

/// What changed, and the reasons too unless they only count that.
std::string sentencesOf(const PairResult& result)
{
    const std::string what = whatChangedText(result);
    const std::string headline = headlineOf(result);
    std::vector<std::string> parts{result.verdict == Verdict::Fail && headline != what ? what : "",
                                   headline};
    if (result.kind == PairKind::Trace && result.verdict == Verdict::Fail && result.maxError > 0)
        parts.push_back("The worst signal is " +
                        result.channels[signalsWorstFirst(result).front()].name + '.');
    for (const auto& [metric, figure] : listed(result.metrics)) {
        if (metric == metric->relatives().data() && result.maxError > 0 && !result.diagnosis &&
            result.options.limits.empty())
            parts.push_back(fmt::format("{} is {}.", metric->label, metric->text(figure)));
    }
    if (result.suggestion)
        parts.push_back("It would pass with " + optionsText(*result.suggestion) + '.');
    std::erase(parts, "");
    std::ranges::transform(parts, parts.begin(), brief);
    return joined(parts, " ");
}

/// The same for all pairs of a group.
std::string subItemsOf(const PairResult& result)
{
    std::vector<std::string> remarks{decisionText(result.review)};
    if (!result.review.comment.empty())
        remarks.front() += (remarks.front().empty() ? "Comment: " : ": ") + result.review.comment;
    // Those of passing pairs are listed apart.
    const std::size_t notes =
        result.verdict == Verdict::Pass ? 0 : std::min<std::size_t>(result.notes.size(), 4);
    for (const std::string& note : std::span(result.notes).first(notes))
        remarks.push_back("Note: " + note);
    for (const std::string& line : metadataLines(result, 3))
        remarks.push_back("Metadata: " + line);
    std::string text;
    for (const std::string& remark : remarks)
        text += remark.empty() ? "" : "  - " + brief(remark) + '\n';
    return text;
}

/// Pairs with the same change, or else the same reasons, and with the same remarks.
std::vector<Group> groupsOf(std::span<const PairResult> results)
{
    std::vector<Group> groups;
    std::map<std::string, std::size_t> places;
    for (const PairResult* result : worstFirst(results)) {
        if (!isFinding(*result) && result->metadata.empty() && excuseOf(*result).empty())
            continue;
        const std::string what = isDoubtful(*result)                ? result->name
                                 : result->verdict == Verdict::Fail ? changeSignature(*result)
                                 : excuseOf(*result).empty()        ? headlineOf(*result)
                                                             : std::string(excuseOf(*result));
        const auto [place, isNew] = places.emplace(
            fmt::format("{}{}{}", nameOf(result->verdict), what, subItemsOf(*result)),
            groups.size());
        (isNew ? groups.emplace_back() : groups[place->second]).push_back(result);
    }
    return groups;
}

std::string itemOf(const Group& group)
{
    std::vector<std::string> names;
    for (const PairResult* result : group)
        names.push_back(names.size() < mostNames ? code(result->name.substr(0, longestSentence))
                                                 : "");
    const PairResult& first = *group.front();
    return fmt::format("- **{}** {}: {}\n{}", first.flaky ? "flaky" : nameOf(first.verdict),
                       namesText(names, mostNames), sentencesOf(first), subItemsOf(first));
}

} // namespace

std::string markdownReport(std::span<const PairResult> results, const RunInfo& info)
{
    std::string text = fmt::format("### Deltascope: {}\n\n", outcomeText(results));
    if (results.size() > 1)
        text += verdictCounts(results) + "\n\n";
    Index omitted = 0;
    for (std::size_t shown = 0; const Group& group : groupsOf(results)) {
        if (shown++ < mostChanges && text.size() < longestText)
            text += itemOf(group);
        else
            omitted += std::ssize(group);
    }
    if (omitted > 0)
        text += fmt::format("- and {}, which the other reports list\n",
                            countText(omitted, "more pair"));
    const std::vector<Fact> notes = passingNotes(results, 5);
    text += notes.empty() ? "" : "\nNotes on pairs that passed:\n\n";
    for (const Fact& note : notes)
        text += fmt::format("- {}: {}\n", code(note.label.substr(0, longestSentence)),
                            brief(note.value));

    std::vector<std::string> facts;
    for (const Fact& fact : runFacts(results, info))
        facts.push_back(fact.label + ": " + brief(fact.value));
    return text + "\n<sub>" + joined(facts, " · ") + "</sub>\n";
}

} // namespace deltascope::core
