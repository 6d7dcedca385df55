#include "ui/viewer/viewport.h"

#include <algorithm>
#include <cmath>

namespace deltascope::ui {

void Viewport::setImageSize(kernels::Size size)
{
    const QSizeF image = toQt(kernels::Rect{0, 0, size.width, size.height}).size();
    if (std::exchange(m_image, image) != image)
        fit();
}

void Viewport::setPaneSize(QSize size, int headroom)
{
    m_pane = size.expandedTo({1, 1});
    m_headroom = std::min<double>(headroom, m_pane.height() / 2);
    if (m_fitted)
        fit();
}

void Viewport::fit()
{
    m_zoom = fittingZoom();
    const double above = (m_pane.height() - m_image.height() * m_zoom) / 2;
    m_centre =
        QRectF({}, m_image).center() - QPointF(0, std::max(m_headroom - above, 0.0) / m_zoom);
    m_fitted = true;
}

void Viewport::zoomTo(double zoom, QPointF anchor)
{
    const QPointF fromCentre = anchor - paneCentre();
    const QPointF anchored = m_centre + fromCentre / m_zoom;
    m_zoom = std::clamp(zoom, std::min(fittingZoom() / 4, 1.0), maxZoom);
    centreOn(anchored - fromCentre / m_zoom);
}

void Viewport::centreOn(QPointF imagePoint)
{
    // Some of the image always stays in sight.
    const QSizeF slack = m_pane * 0.48 / m_zoom;
    m_centre = {std::clamp(imagePoint.x(), -slack.width(), m_image.width() + slack.width()),
                std::clamp(imagePoint.y(), -slack.height(), m_image.height() + slack.height())};
    m_fitted = false;
}

void Viewport::frame(const QRectF& area, double closest)
{
    const double zoom =
        0.7 * std::min(m_pane.width() / area.width(), m_pane.height() / area.height());
    m_zoom = std::max(std::min(zoom > 1 ? std::floor(zoom) : zoom, closest), fittingZoom());
    centreOn(area.center());
}

kernels::Placement Viewport::placement() const
{
    const QPointF corner = m_centre * m_zoom - paneCentre();
    return keptInSight({std::round(corner.x()) / m_zoom, std::round(corner.y()) / m_zoom, m_zoom},
                       m_image);
}

QRectF Viewport::visibleArea() const
{
    return {m_centre - paneCentre() / m_zoom, m_pane / m_zoom};
}

double Viewport::fittingZoom() const
{
    const double filling = std::min(m_pane.width() / m_image.width(),
                                    (m_pane.height() - m_headroom) / m_image.height());
    // A whole zoom factor keeps pixels sharp, so it is preferred where it wastes little room.
    const bool whole = filling >= 2 || (filling >= 1 && filling < 1.2);
    return whole ? std::min(std::floor(filling), maxZoom / 4) : 0.97 * filling;
}

kernels::Placement keptInSight(kernels::Placement placement, QSizeF image)
{
    placement.left -= std::max(1 / placement.zoom - image.width(), 0.0) / 2;
    placement.top -= std::max(1 / placement.zoom - image.height(), 0.0) / 2;
    return placement;
}

std::vector<PaneMapping> panesOf(const kernels::FrameRequest& request, kernels::Size size,
                                 double pixelRatio)
{
    const auto pane = [&](kernels::Index from, kernels::Index to) {
        const QRectF area = toQt(kernels::Rect{from, 0, to - from, size.height});
        return PaneMapping{
            {area.topLeft() / pixelRatio, area.size() / pixelRatio}, request.placement, pixelRatio};
    };
    if (request.view != kernels::FrameView::SideBySide)
        return {pane(0, size.width)};
    std::vector panes{pane(0, size.width / 2), pane(size.width / 2, size.width)};
    panes.back().placement = request.testPlacement.value_or(request.placement);
    return panes;
}

QRectF toQt(kernels::Rect box)
{
    return {static_cast<double>(box.x), static_cast<double>(box.y), static_cast<double>(box.width),
            static_cast<double>(box.height)};
}

kernels::Point pixelAt(QPointF imagePoint)
{
    return {std::llround(std::floor(imagePoint.x())), std::llround(std::floor(imagePoint.y()))};
}

QPointF centreOf(kernels::Point pixel)
{
    return toQt(kernels::Rect{pixel.x, pixel.y, 1, 1}).center();
}

} // namespace deltascope::ui
