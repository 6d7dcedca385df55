#include "ui/export/exporter.h"

#include "core/report/wording.h"
#include "deltascope/kernels/colour_maps.h"
#include "ui/export/pdf_pages.h"
#include "ui/session/text.h"
#include "ui/style/theme.h"

#include <QBuffer>
#include <QSvgRenderer>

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
    return {toQt(nameOf(result.verdict)).toUpper().toStdString(),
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

/// Figures side by side, each on a grey card.
void drawCards(PdfPages& pages, const std::vector<core::Fact>& facts, double size,
               const std::vector<QColor>& colours = {})
{
    constexpr double gap = 5;
    if (facts.empty())
        return;
    QRectF card = pages.take(size * 1.3 + 20);
    card.setWidth((card.width() + gap) / std::ssize(facts) - gap);
    for (std::size_t i = 0; i < facts.size(); ++i, card.translate(card.width() + gap, 0)) {
        pages.painter().fillRect(card, QColor(0xf1f3f5));
        pages.label(card.adjusted(6, 5, 0, 0), facts[i].label,
                    {.size = 6.5, .colour = PdfPages::dim});
        pages.label(card.adjusted(6, 14, 0, 0), facts[i].value,
                    {size, true, colours.empty() ? Style{}.colour : colours[i]});
    }
    pages.skip(8);
}

void drawTable(PdfPages& pages, const core::Table& table)
{
    pages.keepRoom(table.empty() ? 0 : 45);
    for (const std::vector<std::string>& row : table) {
        std::vector<PdfPages::Cell> cells;
        for (const std::string& text : row) {
            Style style = &row == table.data() ? smallDim : small;
            style.flushRight = !cells.empty();
            cells.push_back({text, 1.0 / std::ssize(row), style});
        }
        pages.row(cells, true);
    }
    pages.skip(table.empty() ? 0 : 6);
}

/// Enlarged beforehand, since PDF viewers would blur the pixels of a small picture.
QImage imageOf(const std::string& bytes)
{
    constexpr int smallSide = 600;
    const QImage image = QImage::fromData(QByteArrayView(bytes));
    const int factor = smallSide / std::max({1, image.width(), image.height()});
    return factor > 1 ? image.scaled(image.size() * factor) : image;
}

void drawPicture(PdfPages& pages, const std::string& bytes, const std::string& caption, QRectF box,
                 bool exact)
{
    QPainter& painter = pages.painter();
    painter.setRenderHint(QPainter::LosslessImageRendering, exact && !core::isJpeg(bytes));
    QImage image = imageOf(bytes);
    // An overview needs no more than 250 dots an inch.
    if (const int dots = qRound(box.width() * 3.5); !exact && image.width() > 1.5 * dots)
        image = image.scaledToWidth(dots, Qt::SmoothTransformation);
    painter.drawImage(box, image);
    painter.setPen(QPen(PdfPages::line, 0.5));
    painter.drawRect(box);
    pages.label({box.x(), box.bottom() + 1, 160, 10}, caption, smallDim);
}

/// Those of the three that there are, side by side unless they are wide crops. Returns the box of
/// the last.
QRectF drawRow(PdfPages& pages, const core::Pictures& pictures, double tallest, bool exact)
{
    constexpr double gap = 6;
    const bool stacked = exact && core::isWide(pictures);
    const double column = stacked ? pages.width() : (pages.width() - 2 * gap) / 3;
    const QSizeF size = QSizeF(pictures.area.width, pictures.area.height)
                            .scaled(column, tallest, Qt::KeepAspectRatio);
    const QPointF step = stacked ? QPointF(0, size.height() + 14) : QPointF(column + gap, 0);
    QRectF box(pages.take(size.height() + 16 + 2 * step.y()).topLeft() - step, size);
    for (const auto& [bytes, caption] : {std::pair{&pictures.reference, "Reference"},
                                         {&pictures.test, "Test"},
                                         {&pictures.difference, "Difference"}}) {
        if (!bytes->empty()) {
            box.translate(step);
            drawPicture(pages, *bytes, caption, box, exact);
        }
    }
    return box;
}

void drawColourKey(PdfPages& pages, bool moves)
{
    std::vector<std::pair<kernels::Colour, std::string>> key{
        {kernels::sequentialMap().front(), "Small error"},
        {kernels::sequentialMap().back(), "Large error"},
        {kernels::outlierColour, "Far above the rest"},
        {kernels::excusedColour, "Excused"},
        {kernels::nonFiniteColour, "NaN or Inf"},
        {kernels::unpairedColour, "In one image only"}};
    if (moves) {
        key[2] = {kernels::movedColour, "Only moved"};
        key[3] = {kernels::removedColour, "Removed here"};
    }
    QRectF cell = pages.take(12);
    cell.setWidth(cell.width() / static_cast<double>(key.size()));
    for (const auto& [colour, meaning] : key) {
        pages.painter().fillRect(QRectF(cell.topLeft() + QPointF(0, 1.5), QSizeF(6, 6)),
                                 QColor(colour));
        pages.label(cell.adjusted(9, 0, 0, 0), meaning, smallDim);
        cell.translate(cell.width(), 0);
    }
}

void drawPictures(PdfPages& pages, const PairResult& result)
{
    constexpr std::size_t mostPictures = 4;
    for (const core::Plot& plot : result.trace().plots) {
        const double height = pages.width() * plot.size.height / plot.size.width;
        pages.keepRoom(height + 16);
        pages.text(plot.caption, smallDim);
        const QRectF box = pages.take(height);
        QSvgRenderer(QByteArray::fromStdString(plot.svg)).render(&pages.painter(), box);
        pages.skip(6);
    }
    if (result.image().pictures.empty())
        return;
    const core::Pictures& overview = result.image().pictures.front();
    const QRectF box = drawRow(pages, overview, 200, false);
    const double scale = box.width() / overview.area.width;
    pages.painter().setPen(QPen(colourOf(Verdict::New), 0.5));
    for (const auto& [number, place] : core::numberedBoxes(result, overview.page)) {
        const QRectF area(QPointF(place.x, place.y) * scale + box.topLeft(),
                          QSizeF(place.width, place.height) * scale);
        pages.painter().drawRect(area.adjusted(-1, -1, 1, 1));
    }
    if (const std::string caveat = core::picturesCaveat(overview); !caveat.empty())
        pages.text("Pictures: " + caveat, smallDim);
    if (!overview.difference.empty())
        drawColourKey(pages, core::hasMoves(result.image().changes));
    for (std::size_t i = 1; i < std::min(mostPictures, result.image().pictures.size()); ++i) {
        const core::Pictures& crop = result.image().pictures[i];
        const std::string caveat = core::picturesCaveat(crop);
        pages.keepRoom(120);
        pages.text(core::cropCaption(result, crop) + (caveat.empty() ? "" : " (" + caveat + ')'),
                   {.size = 7.5, .bold = true});
        drawRow(pages, crop, 90, true);
    }
}

void drawPair(PdfPages& pages, const PairResult& result)
{
    pages.keepRoom(result.pages.empty() ? 110 + 120 * std::ssize(result.image().pictures) : 330);
    pages.painter().fillRect(pages.take(1.5), colourOf(result.verdict));
    pages.skip(5);
    pages.row({verdictCell(result, 0.13, 11),
               {result.name, 0.71, {11, true}},
               decisionCell(result, 0.16, 11)});
    pages.text(core::gistOf(result), {.colour = colourOf(result.verdict)});
    if (const std::string what = core::whatChangedText(result); !what.empty())
        pages.text(what, {});
    if (!result.review.comment.empty())
        pages.text("Comment: " + result.review.comment, {});
    for (const std::string& note : result.notes)
        pages.text(note, smallDim);
    pages.skip(5);
    drawCards(pages, core::figureFacts(result), 10);
    drawPictures(pages, result);
    drawTable(pages, core::channelTableOf(result, 12));
    if (result.image().pictures.empty())
        drawTable(pages, core::placeTableOf(result, 5));
    drawTable(pages, core::metadataTableOf(result, 12));
    drawFacts(pages, core::fileFacts(result), 7);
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
        pages.row({verdictCell(*result, 0.1, 7.5),
                   {result->name, 0.33, small},
                   {core::gistOf(*result) + (comment.empty() ? "" : "\nComment: " + comment), 0.46,
                    smallDim},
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
        std::vector<std::string> lines{result->name, core::optionsText(result->options)};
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
        const bool found = result->verdict != Verdict::Pass || result->review != core::Review{};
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
