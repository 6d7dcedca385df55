#pragma once

#include "ui/session/frame.h"

#include <QWidget>

namespace deltascope::ui {

/// The whole image in small, with its differences and the part that is in view.
class Minimap final : public QWidget {
    Q_OBJECT
public:
    explicit Minimap(QWidget* parent);

    /// Sits in the parent's top right corner, and hides while all of the image is in view.
    void follow(QSizeF imageSize, const QRectF& visible);
    /// `shown` as it must be drawn for this map.
    [[nodiscard]] FrameOrder orderFor(const FrameOrder& shown,
                                      const kernels::Underlay& underlay) const;
    void setFrame(const Frame& frame);
    [[nodiscard]] const Frame& frame() const { return m_frame; }

signals:
    void pointedAt(QPointF imagePoint);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QTransform imageToWidget() const;

    QSizeF m_image{1, 1};
    QRectF m_visible;
    Frame m_frame;
};

} // namespace deltascope::ui
