#include "ui/export/exporter.h"

#include "core/report/wording.h"
#include "ui/export/pdf_pages.h"
#include "ui/export/pdf_pictures.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QBuffer>
#include <numeric>

namespace deltascope::ui {
namespace {

using core::Decision;
using core::PairResult;
using core::Verdict;
using Style = PdfPages::Style;
using Results = std::vector<const PairResult*>;

constexpr Style small{.size = 7.5};
constexpr Style smallDim{.size = 7.5, .colour = PdfPages::dim};
constexpr Style heading{.size = 12, .bold = true};
constexpr Style hashStyle{.size = 6, .colour = PdfPages::dim, .fixedPitch = true};
constexpr std::size_t mostDetailed = 150;

QColor colourOf(Verdict verdict)
{
    return verdictColour(verdict, Theme::Light);
}

PdfPages::Cell verdictCell(const PairResult& result, double share, double size)
{
    return {result.flaky && result.verdict == Verdict::Fail
                ? "FLAKY"
                : toQt(nameOf(result.verdict)).toUpper().toStdString(),
            share,
            {size, true, colourOf(result.verdict)}};
}

PdfPages::Cell decisionCell(const PairResult& result, double share, double size)
{
    const Decision decision = result.review.decision;
    const bool open = decision == Decision::Undecided;
    return {
        open && result.verdict == Verdict::Pass ? "" : std::string(nameOf(decision)),
        share,
        {.size = size,
         .bold = !open,
         .colour = open ? PdfPages::dim
                        : colourOf(decision == Decision::Approved ? Verdict::Pass : Verdict::Fail),
         .flushRight = true}};
}

void drawFacts(PdfPages& pages, const std::vector<core::Fact>& facts, double size)
{
    for (const core::Fact& fact : facts)
        pages.row({{fact.label, 0.17, {.size = size, .colour = PdfPages::dim}},
                   {fact.value, 0.83, {.size = size}}});
}

/// Shares of the page's width for texts of these lengths. A very long one wraps.
std::vector<double> sharesFor(std::vector<double> lengths)
{
    for (double& length : lengths)
        length = std::clamp(length, 5.0, 32.0) + 3;
    const double total = std::reduce(lengths.begin(), lengths.end());
    for (double& length : lengths)
        length /= total;
    return lengths;
}

/// Figures side by side, each on a grey card.
void drawCards(PdfPages& pages, const std::vector<core::Fact>& facts, double size,
               const std::vector<QColor>& colours = {})
{
    constexpr double gap = 5;
    if (facts.empty())
        return;
    QRectF card = pages.take(size * 1.3 + 20);
    std::vector<double> lengths(facts.size());
    std::ranges::transform(facts, lengths.begin(), [](const core::Fact& fact) {
        return std::max(0.6 * std::ssize(fact.label), 1.0 * std::ssize(fact.value));
    });
    const std::vector<double> shares = sharesFor(lengths);
    for (std::size_t i = 0; i < facts.size(); ++i, card.translate(card.width() + gap, 0)) {
        card.setWidth((pages.width() + gap) * shares[i] - gap);
        pages.painter().fillRect(card, QColor(0xf1f3f5));
        pages.label(card.adjusted(6, 5, 0, 0), facts[i].label,
                    {.size = 6.5, .colour = PdfPages::dim});
        pages.label(card.adjusted(6, 14, 0, 0), facts[i].value,
                    {size, true, colours.empty() ? Style{}.colour : colours[i]});
    }
    pages.skip(8);
}

/// If none of its cells takes a second line.
double heightOf(const core::Table& table)
{
    return table.empty() ? 0 : 14.5 * static_cast<double>(table.size()) + 6;
}

void drawTable(PdfPages& pages, const core::Table& table)
{
    pages.keepRoom(heightOf(table));
    std::vector<double> lengths(table.empty() ? 0 : table[0].size());
    for (const std::vector<std::string>& row : table) {
        for (std::size_t i = 0; i < row.size(); ++i)
            lengths.at(i) = std::max<double>(lengths.at(i), std::ssize(row[i]));
    }
    const std::vector<double> shares = sharesFor(lengths);
    for (const std::vector<std::string>& row : table) {
        std::vector<PdfPages::Cell> cells;
        for (const std::string& text : row) {
            Style style = &row == table.data() ? smallDim : small;
            style.flushRight = !cells.empty();
            cells.push_back({text, shares[cells.size()], style});
        }
        pages.row(cells, true);
    }
    pages.skip(table.empty() ? 0 : 6);
}

/// The pictures come last and take the room that is left, so no line strays to the next page.
void drawPair(PdfPages& pages, const PairResult& result)
{
    const std::array tables{core::channelTableOf(result, 12),
                            result.image().pictures.empty() ? core::placeTableOf(result, 5)
                                                            : core::Table(),
                            core::metadataTableOf(result, 12)};
    double height =
        110 + 21 * static_cast<double>(result.notes.size()) + (result.pages.empty() ? 0 : 70);
    for (const core::Table& table : tables)
        height += heightOf(table);
    pages.keepRoom(height + leastPictureHeight(result, pages.width()));
    pages.painter().fillRect(pages.take(1.5), colourOf(result.verdict));
    pages.skip(5);
    pages.row({verdictCell(result, 0.13, 11),
               {result.name, 0.71, {11, true}},
               decisionCell(result, 0.16, 11)});
    pages.text(result.label, smallDim);
    pages.text(core::gistOf(result), {.colour = colourOf(result.verdict)});
    pages.text(core::whatChangedText(result), {});
    pages.text(core::decisionText(result.review), {.bold = true});
    pages.text(result.review.comment.empty() ? "" : "Comment: " + result.review.comment, {});
    for (const std::string& note : result.notes)
        pages.text(note, smallDim);
    pages.skip(3);
    drawFacts(pages, core::fileFacts(result), 6.5);
    pages.skip(5);
    drawCards(pages, core::figureFacts(result), 10);
    for (const core::Table& table : tables)
        drawTable(pages, table);
    drawPictures(pages, result, pages.roomLeft());
    pages.skip(18);
}

void drawSummary(PdfPages& pages, std::span<const PairResult> results, const core::RunInfo& info)
{
    pages.text("Deltascope report", {.size = 10, .colour = PdfPages::dim});
    pages.text(core::outcomeText(results), {20, true});
    pages.skip(6);
    std::vector<core::Fact> counts;
    std::vector<QColor> colours;
    for (const Verdict verdict : core::allVerdicts) {
        const auto count = std::ranges::count(results, verdict, &PairResult::verdict);
        counts.push_back({toQt(nameOf(verdict)).toUpper().toStdString(), core::countText(count)});
        colours.push_back(count > 0 ? colourOf(verdict) : PdfPages::line);
    }
    drawCards(pages, counts, 17, colours);
    drawFacts(pages, core::runFacts(results, info), 9);

    pages.skip(14);
    pages.text("Sign-off", heading);
    QRectF blank = pages.take(46).adjusted(0, 30, 0, 0);
    blank.setWidth(blank.width() / 3 - 12);
    for (const char* label : {"Name", "Date", "Signature"}) {
        pages.painter().fillRect(QRectF(blank.topLeft(), QSizeF(blank.width(), 0.6)),
                                 PdfPages::dim);
        pages.label(blank.translated(0, 2), label, smallDim);
        blank.translate(blank.width() + 18, 0);
    }
    pages.skip(12);
}

void drawFindings(PdfPages& pages, const Results& findings)
{
    pages.text("Findings, worst first", heading);
    pages.skip(4);
    for (const PairResult* result : findings) {
        const std::string& comment = result->review.comment;
        std::vector<std::string> lines{core::headlineOf(*result),
                                       core::decisionText(result->review),
                                       comment.empty() ? "" : "Comment: " + comment};
        std::erase(lines, "");
        pages.row({verdictCell(*result, 0.1, 7.5),
                   {result->name, 0.33, small},
                   {core::joined(lines, "\n"), 0.46, smallDim},
                   decisionCell(*result, 0.11, 7.5)},
                  true);
    }
    pages.skip(18);
}

/// The record of what was compared, for the pairs that have no section of their own.
void drawRecord(PdfPages& pages, const Results& others)
{
    pages.keepRoom(90);
    pages.text("Other pairs, with the XXH128 of reference and test", heading);
    pages.skip(4);
    for (const PairResult* result : others) {
        std::vector<std::string> lines{result->name,
                                       core::excuseOf(*result).empty() ? "" : core::gistOf(*result),
                                       core::optionsText(result->options)};
        std::erase(lines, "");
        for (const std::string& note : result->notes)
            lines.push_back("Note: " + note);
        for (const std::string& change : core::metadataLines(*result, 5))
            lines.push_back("Metadata: " + change);
        const bool equal = result->referenceHash == result->testHash;
        pages.row({verdictCell(*result, 0.1, 7.5),
                   {core::joined(lines, "\n"), 0.6, small},
                   {result->referenceHash + (equal ? " (both)" : "\n" + result->testHash), 0.3,
                    hashStyle}},
                  true);
    }
}

} // namespace

std::string pdfReport(std::span<const PairResult> results, const core::RunInfo& info)
{
    Results findings;
    Results detailed;
    Results others;
    for (const PairResult* result : core::worstFirst(results)) {
        const bool found = core::isFinding(*result);
        if (found && results.size() > 1)
            findings.push_back(result);
        const bool own = results.size() == 1 || (found && detailed.size() < mostDetailed);
        (own ? detailed : others).push_back(result);
    }

    QBuffer document;
    document.open(QIODevice::WriteOnly);
    {

        PdfPages pages(document, "Deltascope report",
                       toQt("Deltascope " + std::string(core::version()) + " · " + info.time));
        drawSummary(pages, results, info);
        if (!findings.empty())
            drawFindings(pages, findings);
        for (const PairResult* result : detailed)
            drawPair(pages, *result);
        if (!others.empty())
            drawRecord(pages, others);
    }
    return document.data().toStdString();
}

} // namespace deltascope::ui
