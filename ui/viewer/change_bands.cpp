#include "ui/viewer/change_bands.h"

#include "core/image/layout/realign.h"
#include "ui/viewer/annotations.h"

#include <QPainter>
#include <QPainterPath>

namespace deltascope::ui {

kernels::Placement placementInStep(const Viewport& viewport, std::span<const core::Change> changes)
{
    const QRectF visible = viewport.visibleArea();
    const QRect middle =
        visible.adjusted(0, visible.height() * 0.4, 0, -visible.height() * 0.4).toAlignedRect();
    const auto [across, down] = core::layout::meanShiftOver(
        {middle.x(), middle.y(), middle.width(), middle.height()}, changes);
    kernels::Placement placement = viewport.placement();
    // Along an axis on which the whole image shows there is nothing to scroll. Whole frame pixels
    // keep the picture sharp.
    if (visible.width() < viewport.imageSize().width())
        placement.left += std::round(across * placement.zoom) / placement.zoom;
    if (visible.height() < viewport.imageSize().height())
        placement.top += std::round(down * placement.zoom) / placement.zoom;
    return placement;
}

void drawChangeBands(QPainter& painter, const PaneMapping& reference, const PaneMapping& test,
                     core::Index referenceWidth, std::span<const Finding* const> findings)
{
    // Where the pictures leave no gap between them, the bands lie over their edges.
    constexpr double leastReach = 10;
    const double divider = test.area.left();
    const double left =
        std::clamp(reference.toWidget(QPointF(static_cast<double>(referenceWidth), 0)).x(), 0.0,
                   divider - leastReach);
    const double right =
        std::clamp(test.toWidget(QPointF()).x(), divider + leastReach, test.area.right());
    const double middle = (left + right) / 2;

    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const bool moves : {true, false}) {
        for (const Finding* finding : findings) {
            if (!finding->inReference || (finding->kind == Finding::Kind::Moved) != moves)
                continue;
            const QRectF from = reference.toWidget(toQt(*finding->inReference));
            const QRectF to = test.toWidget(toQt(finding->box));
            // Far off the screen, curves would take long to draw.
            const auto near = [&](double y) {
                return std::clamp(y, -4000.0, test.area.height() + 4000);
            };
            QPainterPath band({left, near(from.top())});
            band.cubicTo(middle, near(from.top()), middle, near(to.top()), right, near(to.top()));
            band.lineTo(right, near(to.bottom()));
            band.cubicTo(middle, near(to.bottom()), middle, near(from.bottom()), left,
                         near(from.bottom()));
            band.closeSubpath();
            QColor colour = colourOf(finding->kind);
            painter.setPen(QPen(colour, 1));
            colour.setAlpha(moves ? 60 : 150);
            painter.setBrush(colour);
            painter.drawPath(band);
        }
    }
    painter.restore();
}

} // namespace deltascope::ui
