#include "ui/export/pdf_pictures.h"

#include "deltascope/kernels/colour_maps.h"
#include "ui/style/theme.h"

#include <QSvgRenderer>

namespace deltascope::ui {
namespace {

constexpr PdfPages::Style captionStyle{.size = 7.5, .colour = PdfPages::dim};
constexpr double pictureGap = 6;
constexpr double captionHeight = 14;
constexpr double keyHeight = 14;
constexpr double cropTitleHeight = 22;
constexpr double tallestCrop = 120;

/// Where the reference, the test and the difference go, from the top left of their block.
struct Arrangement {
    std::array<QRectF, 3> boxes;

    [[nodiscard]] double height() const { return boxes.back().bottom() + captionHeight; }
    [[nodiscard]] double smallestWidth() const { return boxes.front().width(); }
};

/// With this many pictures to a row, which are never enlarged to more than a few points a pixel.
Arrangement arranged(const core::Pictures& pictures, int columns, QSizeF room)
{
    constexpr double largestPixel = 6;
    const int count = pictures.difference.empty() ? 1 : 3;
    columns = std::min(columns, count);
    const int rows = (count + columns - 1) / columns;
    const QSizeF area(static_cast<double>(pictures.area.width),
                      static_cast<double>(pictures.area.height));
    const QSizeF cell((room.width() - (columns - 1) * pictureGap) / columns,
                      room.height() / rows - captionHeight);
    const QSizeF size = area.scaled(cell.boundedTo(area * largestPixel), Qt::KeepAspectRatio);
    Arrangement arrangement;
    for (int i = 0; i < 3; ++i) {
        const auto [row, column] = std::div(std::min(i, count - 1), columns);
        arrangement.boxes.at(i) = {
            QPointF(column * (size.width() + pictureGap), row * (size.height() + captionHeight)),
            size};
    }
    // Alone in its row, the difference takes the height that is left.
    if (columns == 2) {
        const QSizeF rest(room.width(), room.height() - size.height() - 2 * captionHeight);
        arrangement.boxes.back().setSize(
            area.scaled(rest.boundedTo(area * largestPixel), Qt::KeepAspectRatio));
    }
    return arrangement;
}

/// The one that shows them largest.
Arrangement bestArrangement(const core::Pictures& pictures, QSizeF room)
{
    return std::ranges::max(
        {arranged(pictures, 3, room), arranged(pictures, 2, room), arranged(pictures, 1, room)}, {},
        &Arrangement::smallestWidth);
}

Arrangement cropArrangement(const core::Pictures& crop, double width)
{
    return arranged(crop, core::isWide(crop) ? 1 : 3,
                    {width, core::isWide(crop) ? 2 * tallestCrop : tallestCrop});
}

double plotHeight(const core::Plot& plot, double width)
{
    return width * static_cast<double>(plot.size.height) / static_cast<double>(plot.size.width);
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
    pages.label({box.x(), box.bottom() + 1, 160, 10}, caption, captionStyle);
}

/// Those of the three that there are. Returns the box of the last.
QRectF drawArranged(PdfPages& pages, const core::PairResult& result, const core::Pictures& pictures,
                    const Arrangement& arrangement, bool exact)
{
    const bool approved = core::isApprovedChange(result);
    const QPointF origin = pages.take(arrangement.height()).topLeft();
    for (std::size_t i = 0; const auto& [bytes, caption] :
                            {std::pair{&pictures.reference, approved ? "Before" : "Reference"},
                             {&pictures.test, approved ? "After" : "Test"},
                             {&pictures.difference, "Difference"}}) {
        if (!bytes->empty())
            drawPicture(pages, *bytes, caption, arrangement.boxes.at(i).translated(origin), exact);
        ++i;
    }
    return arrangement.boxes.back().translated(origin);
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
    if (moves)
        key.insert(key.end(), {{kernels::movedColour, "Only moved"},
                               {kernels::removedColour, "Removed here"}});
    QRectF cell = pages.take(keyHeight);
    for (const auto& [colour, meaning] : key) {
        pages.painter().fillRect(QRectF(cell.topLeft() + QPointF(0, 1.5), QSizeF(6, 6)),
                                 QColor(colour));
        pages.label(cell.adjusted(9, 0, 0, 0), meaning, {.size = 6.5, .colour = PdfPages::dim});
        cell.translate(16 + 3.6 * static_cast<double>(meaning.size()), 0);
    }
}

void drawOverview(PdfPages& pages, const core::PairResult& result, const Arrangement& arrangement)
{
    const core::Pictures& overview = result.image().pictures.front();
    const QRectF box = drawArranged(pages, result, overview, arrangement, false);
    const double scale = box.width() / static_cast<double>(overview.area.width);
    const QColor outline = verdictColour(core::Verdict::New, Theme::Light);
    for (const auto& [number, place] : core::numberedBoxes(result, overview.page)) {
        const QRectF area(QPointF(place.x, place.y) * scale + box.topLeft(),
                          QSizeF(place.width, place.height) * scale);
        pages.painter().setPen(QPen(outline, 0.5));
        pages.painter().drawRect(area.adjusted(-1, -1, 1, 1));
        if (number <= core::listedCrops)
            pages.label({area.right() + 2, area.top() - 2, 20, 8}, std::to_string(number),
                        {6, true, outline});
    }
    if (const std::string caveat = core::picturesCaveat(overview); !caveat.empty())
        pages.label({0, box.bottom() + 1, pages.width(), 10}, caveat,
                    {.size = 7.5, .colour = PdfPages::dim, .flushRight = true});
    if (!overview.difference.empty())
        drawColourKey(pages, core::hasMoves(result.image().changes));
}

} // namespace

double leastPictureHeight(const core::PairResult& result, double width)
{
    if (!result.trace().plots.empty())
        return plotHeight(result.trace().plots.front(), width) + captionHeight;
    const std::vector<core::Pictures>& pictures = result.image().pictures;
    if (pictures.empty())
        return 0;
    const double overview =
        bestArrangement(pictures.front(),
                        {width, pictures.front().difference.empty() ? 220.0 : 380.0})
            .height();
    return overview + keyHeight +
           (pictures.size() > 1 ? cropArrangement(pictures[1], width).height() + cropTitleHeight
                                : 0);
}

void drawPictures(PdfPages& pages, const core::PairResult& result, double room)
{
    for (const core::Plot& plot : result.trace().plots) {
        const double height = plotHeight(plot, pages.width());
        pages.keepRoom(height + captionHeight);
        pages.text(plot.caption, captionStyle);
        QSvgRenderer(QByteArray::fromStdString(plot.svg))
            .render(&pages.painter(), pages.take(height));
        pages.skip(pictureGap);
    }
    const std::span<const core::Pictures> pictures = result.image().pictures;
    if (pictures.empty())
        return;
    // The crops may take half of the room, and the first one more.
    std::vector<const core::Pictures*> crops;
    double left = room - keyHeight;
    for (const core::Pictures& crop :
         pictures.subspan(1, std::min(pictures.size() - 1, core::listedCrops))) {
        const double height = cropArrangement(crop, pages.width()).height() + cropTitleHeight;
        if (!core::coversMost(crop, pictures.front()) &&
            (crops.empty() || left - height > room / 2)) {
            crops.push_back(&crop);
            left -= height;
        }
    }
    const double tallest = pictures.front().difference.empty() ? std::min(left, 300.0) : left;
    drawOverview(pages, result,
                 bestArrangement(pictures.front(), {pages.width(), std::max(tallest, 100.0)}));
    for (const core::Pictures* crop : crops) {
        const std::string caveat = core::picturesCaveat(*crop);
        const Arrangement arrangement = cropArrangement(*crop, pages.width());
        pages.keepRoom(arrangement.height() + cropTitleHeight);
        pages.text(core::cropCaption(result, *crop) + (caveat.empty() ? "" : " (" + caveat + ')'),
                   {.size = 7.5, .bold = true});
        drawArranged(pages, result, *crop, arrangement, true);
    }
}

} // namespace deltascope::ui
