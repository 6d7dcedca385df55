#include "core/base/text.h"
#include "core/report/report.h"
#include "core/report/wording.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// GitHub takes comments of up to 65,536 characters.
constexpr std::size_t longestList = 30'000;
constexpr std::size_t longestText = 60'000;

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

std::string rowOf(std::span<const std::string> cells)
{
    return "| " + joined(cells, " | ") + " |\n";
}

std::string tableOf(Table table)
{
    std::string text;
    for (std::vector<std::string>& row : table) {
        std::ranges::transform(row, row.begin(), escaped);
        text += rowOf(row);
        if (&row == table.data())
            text += "|:--" + rowOf(std::vector<std::string>(row.size() - 1, "--:"));
    }
    return text.empty() ? text : text + '\n';
}

std::string listRow(const PairResult& result, bool reviewed)
{
    const bool figures = !result.pages.empty();
    const std::string what = whatChangedText(result);
    const bool plain = !what.empty() && result.reasons.size() == 1 && result.differing > 0;
    std::vector<std::string> cells{
        fmt::format("**{}**", nameOf(result.verdict)), code(result.name),
        figures ? fmt::format("{} ({})", countText(result.differing),
                              shareText(result.differing, result.compared))
                : "",
        figures ? figureText(result.maxError) : "", escaped(plain ? what : gistOf(result))};
    for (const std::string& note : result.notes)
        cells.back() += " Note: " + escaped(note);
    if (reviewed)
        cells.push_back(
            std::string(nameOf(result.review.decision)) +
            (result.review.comment.empty() ? "" : ": " + escaped(result.review.comment)));
    return rowOf(cells);
}

std::string detailsOf(const PairResult& result)
{
    std::string text = fmt::format("#### {}\n\n", code(result.name));
    if (result.verdict != Verdict::Pass)
        text += tableOf(channelTableOf(result, 8)) + tableOf(placeTableOf(result, 3));
    std::vector<std::string> figures;
    for (const auto& [metric, figure] : listed(result.metrics))
        figures.push_back(fmt::format("{}: {}", metric->label, metric->text(figure)));
    if (!figures.empty())
        text += joined(figures, " · ") + "\n\n";
    text += tableOf(metadataTableOf(result, 8));
    if (const std::string options = optionsText(result.options); !options.empty())
        text += fmt::format("Compared with {}.\n\n", code(options));
    if (result.suggestion)
        text += fmt::format("It would pass with {}.\n\n", code(optionsText(*result.suggestion)));
    return text;
}

std::string passingNotesText(std::span<const PairResult> results)
{
    constexpr std::size_t longestNotes = 10'000;
    std::string text;
    for (const Fact& note : passingNotes(results, 30)) {
        if (text.size() < longestNotes)
            text += fmt::format("- {}: {}\n", code(note.label), escaped(note.value));
    }
    return text.empty() ? text : "\nNotes on pairs that passed:\n\n" + text;
}

} // namespace

std::string markdownReport(std::span<const PairResult> results, const RunInfo& info)
{
    std::vector<const PairResult*> listed = worstFirst(results);
    std::erase_if(listed, [](const PairResult* result) {
        return result->verdict == Verdict::Pass && result->review == Review{};
    });
    const bool reviewed =
        std::ranges::any_of(listed, [](auto* r) { return r->review != Review{}; });

    std::string text =
        fmt::format("### Deltascope: {}\n\n{}\n\n", outcomeText(results), verdictCounts(results));
    if (!listed.empty())
        text += fmt::format("| Verdict | Name | Differing | Largest error | What happened |{}\n"
                            "|:--|:--|--:|--:|:--|{}\n",
                            reviewed ? " Review |" : "", reviewed ? ":--|" : "");
    std::size_t shown = 0;
    for (; shown < listed.size() && text.size() < longestList; ++shown)
        text += listRow(*listed[shown], reviewed);
    if (shown < listed.size())
        text += fmt::format("\nand {} more\n", countText(std::ssize(listed) - shown));

    text += passingNotesText(results);

    std::vector<std::string> facts;
    for (const Fact& fact : runFacts(results, info))
        facts.push_back(fact.label + ": " + escaped(fact.value));
    const std::string footer = "\n<sub>" + joined(facts, " · ") + "</sub>\n";

    std::string details;
    for (const PairResult* result : worstFirst(results)) {
        const bool hasFigures =
            result->maxError > 0 && (result->verdict != Verdict::Pass || !result->metrics.empty());
        const std::string more = hasFigures || !result->metadata.empty() ? detailsOf(*result) : "";
        if (text.size() + details.size() + more.size() + footer.size() >= longestText)
            break;
        details += more;
    }
    if (!details.empty())
        text += "\n<details><summary>Figures</summary>\n\n" + details + "</details>\n";
    return text + footer;
}

} // namespace deltascope::core
