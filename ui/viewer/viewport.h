#pragma once

#include "deltascope/kernels/frame_renderer.h"

#include <QRectF>

namespace deltascope::ui {

/// Pan and zoom. Pane coordinates are device pixels, so a zoom of 1 is true 1:1 on any screen.
class Viewport {
public:
    static constexpr double maxZoom = 512;

    /// An image of another size is fitted.
    void setImageSize(kernels::Size size);
    /// A fitted image leaves the top `headroom` of the pane free.
    void setPaneSize(QSize size, int headroom = 0);

    /// Shows the whole image, and goes on doing so through resizes until the user pans or zooms.
    void fit();
    /// The image point under `anchor` stays there.
    void zoomTo(double zoom, QPointF anchor);
    void panBy(QPointF distance) { centreOn(m_centre - distance / m_zoom); }
    void centreOn(QPointF imagePoint);
    /// Centres on `area`, with room around it, zoomed no further than `closest`.
    void frame(const QRectF& area, double closest);

    [[nodiscard]] double zoom() const { return m_zoom; }
    [[nodiscard]] QPointF paneCentre() const { return QRectF({}, m_pane).center(); }
    [[nodiscard]] QSizeF imageSize() const { return m_image; }
    /// The image's origin falls on a whole pane pixel, which keeps 1:1 sharp.
    [[nodiscard]] kernels::Placement placement() const;
    [[nodiscard]] QRectF visibleArea() const;

private:
    [[nodiscard]] double fittingZoom() const;

    QSizeF m_image{1, 1};
    QSizeF m_pane{1, 1};
    double m_headroom = 0;
    QPointF m_centre;
    double m_zoom = 1;
    bool m_fitted = true;
};

/// Between image coordinates and a widget's, in one pane of a frame.
struct PaneMapping {
    QRectF area; ///< In the widget.
    kernels::Placement placement;
    double pixelRatio = 1;

    /// Widget units for each image pixel.
    [[nodiscard]] double scale() const { return placement.zoom / pixelRatio; }
    [[nodiscard]] QPointF toWidget(QPointF at) const
    {
        return area.topLeft() + (at - origin()) * scale();
    }
    [[nodiscard]] QRectF toWidget(const QRectF& box) const
    {
        return {toWidget(box.topLeft()), box.size() * scale()};
    }
    [[nodiscard]] QPointF toImage(QPointF at) const
    {
        return origin() + (at - area.topLeft()) / scale();
    }
    [[nodiscard]] QPointF origin() const { return {placement.left, placement.top}; }
};

/// For a placement whose origin is on a whole frame pixel. Moves an image that is thinner than a
/// frame pixel to that pixel's middle, where it is drawn.
[[nodiscard]] kernels::Placement keptInSight(kernels::Placement placement, QSizeF image);

/// One pane, or two side by side, in a frame of `size` device pixels.
[[nodiscard]] std::vector<PaneMapping> panesOf(const kernels::FrameRequest& request,
                                               kernels::Size size, double pixelRatio);

[[nodiscard]] QRectF toQt(kernels::Rect box);
[[nodiscard]] kernels::Point pixelAt(QPointF imagePoint);
[[nodiscard]] QPointF centreOf(kernels::Point pixel);

} // namespace deltascope::ui
