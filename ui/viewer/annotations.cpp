#include "ui/viewer/annotations.h"

#include "ui/session/text.h"
#include "ui/style/theme.h"
#include "ui/viewer/change_bands.h"
#include "ui/viewer/pixel_values.h"

#include <QPainter>

namespace deltascope::ui {
namespace {

using kernels::FrameView;

// Widget units for each pixel, from which on the grid and then the values appear.
constexpr double gridScale = 12;
constexpr double valueScale = 56;
constexpr int captionMargin = 4;
constexpr int captionPadding = 6;
constexpr QColor shade(0, 0, 0, 170);

/// Far off the screen, dashes would take long and coordinates would overflow.
QRect nearScreen(const QPainter& painter, const QRectF& box)
{
    return box.intersected(painter.clipBoundingRect().adjusted(-8, -8, 8, 8)).toAlignedRect();
}

/// Edged, so that it shows on any picture.
void drawOutline(QPainter& painter, const QRectF& box, const QPen& pen,
                 const QColor& edge = {0, 0, 0, 110})
{
    const QRect near = nearScreen(painter, box);
    if (near.isEmpty())
        return;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(edge, pen.widthF() + 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(near);
    painter.setPen(pen);
    painter.drawRect(near);
}

QPen linePen(const QColor& colour, double width = 1, Qt::PenStyle style = Qt::SolidLine)
{
    return {colour, width, style, Qt::SquareCap, Qt::MiterJoin};
}

/// `alignment` says which corner of the chip lies at `corner`.
void drawChip(QPainter& painter, const QString& text, QPointF corner, Qt::Alignment alignment,
              int padding)
{
    QRectF chip({},
                painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(2 * padding, padding));
    chip.moveTopLeft(corner - QPointF(alignment.testFlag(Qt::AlignRight) ? chip.width() : 0,
                                      alignment.testFlag(Qt::AlignBottom) ? chip.height() : 0));
    painter.fillRect(chip, shade);
    painter.setPen(Qt::white);
    painter.drawText(chip, Qt::AlignCenter, text);
}

/// So that a picture in the colour of the backdrop still has a visible extent.
void drawEdge(QPainter& painter, const QRectF& picture)
{
    painter.setPen(linePen(QColor(128, 128, 128, 110)));
    // Through the middles of pixels, since OpenGL may put a line on either side of their border.
    painter.drawRect(QRectF(nearScreen(painter, picture)).adjusted(-1.5, -1.5, 1.5, 1.5));
}

QRect visiblePixels(const PaneMapping& pane, core::Size extent)
{
    return QRectF(pane.origin(), pane.area.size() / pane.scale())
        .intersected(toQt(core::rectOf(extent)))
        .toAlignedRect();
}

void drawGrid(QPainter& painter, const PaneMapping& pane, const QRect& pixels)
{
    const QRectF area = pane.toWidget(QRectF(pixels));
    const QColor line(128, 128, 128, 90);
    const double thickness = 1 / pane.pixelRatio;
    for (int x = 0; x <= pixels.width(); ++x)
        painter.fillRect(
            QRectF(area.left() + x * pane.scale(), area.top(), thickness, area.height()), line);
    for (int y = 0; y <= pixels.height(); ++y)
        painter.fillRect(
            QRectF(area.left(), area.top() + y * pane.scale(), area.width(), thickness), line);
}

QString valueText(const SampleValues& values, FrameView view)
{
    if (view == FrameView::Reference || view == FrameView::Test)
        return view == FrameView::Reference ? values.reference : values.test;
    if (values.unequal && (values.test == "nan" || values.reference == "nan"))
        return "NaN";
    return values.unequal ? values.error : QString();
}

/// `viewAt` says what the pane shows at a widget position.
void drawValues(QPainter& painter, const PaneMapping& pane, const QRect& pixels,
                const core::Layer& layer, const QImage& picture,
                const std::function<FrameView(QPointF)>& viewAt)
{
    painter.save();
    QFont font = figureFont();
    font.setPixelSize(std::clamp(static_cast<int>(pane.scale() / 7), 9, 13));
    painter.setFont(font);
    const int digits = std::clamp(static_cast<int>(pane.scale() / 20), 3, 7);
    for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
        for (int x = pixels.left(); x <= pixels.right(); ++x) {
            const QRectF cell = pane.toWidget(QRectF(x, y, 1, 1));
            QStringList lines;
            for (const SampleValues& values : valuesAt(layer, {x, y}, digits)) {
                if (const QString text = valueText(values, viewAt(cell.center())); !text.isEmpty())
                    lines << values.channel.section('.', -1).left(2) + ' ' + text;
            }
            if (lines.empty())
                continue;
            const QString text = lines.join('\n');
            // No backing, so that the pixel keeps its colour. Where that is unknown, an edge
            // serves.
            const QRectF block = cell.adjusted(4, 3, 0, 0);
            const QPoint under = (cell.intersected(pane.area).center() * pane.pixelRatio).toPoint();
            const bool known = picture.valid(under);
            painter.setPen(Qt::black);
            for (const QPointF side : {QPointF(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
                if (!known)
                    painter.drawText(block.translated(side), Qt::AlignLeft | Qt::TextDontClip,
                                     text);
            }
            painter.setPen(known && QColor(picture.pixel(under)).green() > 145 ? Qt::black
                                                                               : Qt::white);
            painter.drawText(block, Qt::AlignLeft | Qt::TextDontClip, text);
        }
    }
    painter.restore();
}

/// Beside the box, on the first side where it covers nothing in `taken`. With no such side it is
/// left out, and the panel's list still leads to the box.
void drawLabel(QPainter& painter, const QString& text, const QColor& colour, const QRectF& box,
               const QRectF& pane, std::vector<QRectF>& taken)
{
    const QSizeF size = painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(8, 0);
    // Above comes first, since text goes on to the left and the right.
    for (const QPointF corner :
         {box.topRight() - QPointF(size.width(), size.height() + 2),
          box.topLeft() - QPointF(size.width() + 2, 0), box.topRight() + QPointF(3, 0),
          box.bottomLeft() + QPointF(0, 3)}) {
        const QRectF label(corner, size);
        const auto covers = [&](const QRectF& other) {
            return other.intersects(label) && !other.contains(box);
        };
        if (!pane.contains(label) || std::ranges::any_of(taken, covers))
            continue;
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRoundedRect(label, 4, 4);
        painter.setPen(qGray(colour.rgb()) > 135 ? Qt::black : Qt::white);
        painter.drawText(label, Qt::AlignCenter, text);
        taken.push_back(label);
        return;
    }
}

void drawRing(QPainter& painter, const QRectF& box, const QColor& colour)
{
    const QRectF near = nearScreen(painter, box);
    const double radius = std::min({near.width() / 2, near.height() / 2, 11.0});
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {linePen(shade, 4.5), linePen(colour, 2.5)}) {
        painter.setPen(pen);
        painter.drawRoundedRect(near, radius, radius);
    }
}

QString labelOf(const Finding& finding, bool isLine)
{
    if (finding.kind == Finding::Kind::Firefly || finding.kind == Finding::Kind::NonFinite)
        return finding.kind == Finding::Kind::Firefly ? QObject::tr("Firefly")
                                                      : QObject::tr("NaN, Inf");
    return isLine ? finding.title : QString::number(finding.number);
}

std::vector<const Finding*> findingsOnShow(const Annotations& scene)
{
    std::vector<const Finding*> shown;
    for (const Finding& finding : scene.findings) {
        if (finding.page == scene.shown.pageIndex &&
            finding.layer.value_or(scene.shown.layerIndex) == scene.shown.layerIndex)
            shown.push_back(&finding);
    }
    return shown;
}

/// `inReference` says whose places the pane shows.
void drawFindings(QPainter& painter, const PaneMapping& pane, bool inReference,
                  const Annotations& scene)
{
    constexpr double leastSide = 20; // Makes one pixel obvious at any zoom.
    constexpr std::size_t labelledRegions = 20;
    constexpr std::size_t labelledMarkers = 3;
    std::vector<const Finding*> shown;
    std::vector<QRectF> taken;
    const bool onlyMoves = std::ranges::all_of(
        scene.findings, [](const Finding& each) { return each.kind == Finding::Kind::Moved; });
    for (const Finding* finding : findingsOnShow(scene)) {
        const QRectF tight = pane.toWidget(toQt(finding->boxIn(inReference)));
        const auto margin = [&](double side) {
            return side == 0 ? 1 : tight.isEmpty() ? 0 : std::max(4.0, (leastSide - side) / 2);
        };
        const QRectF box = tight.adjusted(-margin(tight.width()), -margin(tight.height()),
                                          margin(tight.width()), margin(tight.height()));
        // Beside other changes, moves stay quiet until one is picked.
        if (box.intersects(pane.area) &&
            (finding->kind != Finding::Kind::Moved || onlyMoves || *finding == scene.current)) {
            shown.push_back(finding);
            taken.push_back(box);
        }
    }

    painter.save();
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const Finding& finding = *shown[i];
        const QRectF box = taken[i];
        const bool current = finding == scene.current;
        const bool region = finding.kind >= Finding::Kind::Region;
        const bool isLine = core::isEmpty(finding.boxIn(inReference));
        const QColor colour = colourOf(finding.kind);
        painter.setRenderHint(QPainter::Antialiasing, !region);
        if (region)
            drawOutline(painter, box,
                        linePen(colour, current               ? 3
                                        : finding.inReference ? 2
                                                              : 1),
                        {255, 255, 255, 130});
        else
            drawRing(painter, box, colour);
        painter.setRenderHint(QPainter::Antialiasing);

        if (current || finding.number <= (region ? labelledRegions : labelledMarkers))
            drawLabel(painter, labelOf(finding, isLine), colour, box, pane.area, taken);
    }
    painter.restore();
}

void drawBoxes(QPainter& painter, const PaneMapping& pane, const Annotations& scene)
{
    for (const core::Rect box : scene.options.ignore)
        drawOutline(painter, pane.toWidget(toQt(box)),
                    linePen({0xd5, 0xdb, 0xe5}, 1, Qt::DashLine));
    for (const core::Rect box : scene.options.roi)
        drawOutline(painter, pane.toWidget(toQt(box)), linePen({0x5e, 0xe0, 0xa0}));
    if (!scene.selectedBox)
        return;
    const QRectF box = pane.toWidget(toQt(*scene.selectedBox));
    painter.setPen(shade);
    painter.setBrush(Qt::white);
    for (const QPointF corner :
         {box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()})
        painter.drawRect(QRectF(corner - QPointF(4, 4), QSizeF(8, 8)));
}

void drawCursor(QPainter& painter, const PaneMapping& pane, core::Point pixel,
                std::optional<double> brushSize)
{
    const QPointF centre = pane.toWidget(centreOf(pixel));
    const double radius = std::max(brushSize.value_or(1) * pane.scale(), 6.0) / 2;
    if (!brushSize) {
        drawOutline(painter, {centre - QPointF(radius, radius), 2 * QSizeF(radius, radius)},
                    linePen(Qt::white));
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {linePen(shade, 3), linePen(Qt::white)}) {
        painter.setPen(pen);
        painter.drawEllipse(centre, radius, radius);
    }
}

void drawDivider(QPainter& painter, double x, double height, bool handle)
{
    painter.fillRect(QRectF(x - 2, 0, 4, height), shade);
    painter.fillRect(QRectF(x - 1, 0, 2, height), Qt::white);
    if (handle) {
        painter.fillRect(QRectF(x - 6, height / 2 - 21, 12, 42), shade);
        painter.fillRect(QRectF(x - 5, height / 2 - 20, 10, 40), Qt::white);
        for (const double offset : {-2.0, 1.0})
            painter.fillRect(QRectF(x + offset, height / 2 - 8, 1, 16), shade);
    }
    drawChip(painter, QObject::tr("Reference"), {x - 10, captionMargin}, Qt::AlignRight,
             captionPadding);
    drawChip(painter, QObject::tr("Test"), {x + 10, captionMargin}, Qt::AlignLeft, captionPadding);
}

} // namespace

QColor colourOf(Finding::Kind kind)
{
    switch (kind) {
    case Finding::Kind::NonFinite:
        return kernels::nonFiniteColour;
    case Finding::Kind::Firefly:
        return kernels::outlierColour;
    case Finding::Kind::Inserted:
        return kernels::unpairedColour;
    case Finding::Kind::Removed:
        return kernels::removedColour;
    case Finding::Kind::Moved:
        return kernels::movedColour;
    case Finding::Kind::Changed:
        return kernels::differingColour;
    default:
        return 0xffe0245eU;
    }
}

int captionRoom(const QFontMetrics& font)
{
    return font.height() + captionPadding + 2 * captionMargin;
}

void Annotations::paint(QPainter& painter) const
{
    const bool wipe = request.view == FrameView::Wipe;
    const bool divided = wipe || request.view == FrameView::SideBySide;
    const double divider = panes.front().area.width() * (wipe ? request.split : 1);
    const auto viewAt = [&](QPointF at) {
        return !divided ? request.view : at.x() < divider ? FrameView::Reference : FrameView::Test;
    };

    for (const PaneMapping& pane : panes) {
        painter.save();
        painter.setClipRect(pane.area);
        drawEdge(painter, pane.toWidget(toQt(core::rectOf(shown.extent()))));
        if (pane.scale() >= gridScale)
            drawGrid(painter, pane, visiblePixels(pane, shown.extent()));
        if (pane.scale() >= valueScale)
            drawValues(painter, pane, visiblePixels(pane, shown.extent()), shown.layer, picture,
                       viewAt);
        drawFindings(painter, pane,
                     realigned || request.view == FrameView::Reference || &pane != &panes.back(),
                     *this);
        drawBoxes(painter, pane, *this);
        if (cursor)
            drawCursor(painter, pane, *cursor, brushSize);
        painter.restore();
    }

    if (divided) {
        drawDivider(painter, std::round(divider), panes.front().area.height(), wipe);
        if (!wipe)
            drawChangeBands(painter, panes.front(), panes.back(), shown.page.referenceSize.width,
                            findingsOnShow(*this));
    } else if (request.view == FrameView::Reference || request.view == FrameView::Test) {
        drawChip(painter,
                 request.view == FrameView::Test ? QObject::tr("Test") : QObject::tr("Reference"),
                 {10, captionMargin}, Qt::AlignLeft, captionPadding);
    }
}

} // namespace deltascope::ui
