#include "ui/viewer/minimap.h"

#include "ui/viewer/viewport.h"

#include <QMouseEvent>
#include <QPainter>

namespace deltascope::ui {

Minimap::Minimap(QWidget* parent) : QWidget(parent)
{
    setAccessibleName(tr("Minimap"));
    setCursor(Qt::PointingHandCursor);
    hide();
}

void Minimap::follow(QSizeF imageSize, const QRectF& visible)
{
    constexpr int margin = 10;
    m_image = imageSize;
    m_visible = visible;
    const QSize room(imageSize.height() > 2 * imageSize.width() ? 96 : 160,
                     parentWidget()->height() - 2 * margin);
    resize(imageSize.scaled(room, Qt::KeepAspectRatio).toSize().expandedTo({20, 20}));
    move(parentWidget()->width() - width() - margin, margin);
    setVisible(!visible.adjusted(-0.5, -0.5, 0.5, 0.5).contains(QRectF({}, imageSize)));
    update();
}

FrameOrder Minimap::orderFor(const FrameOrder& shown, const kernels::Underlay& underlay) const
{
    const QSizeF fitted = m_image.scaled(QSizeF(size()) * devicePixelRatioF(), Qt::KeepAspectRatio);
    kernels::FrameRequest request;
    request.view = kernels::FrameView::Highlight;
    request.placement = keptInSight({0, 0, fitted.width() / m_image.width()}, m_image);
    request.tone = shown.request.tone;
    request.patternSize = 2;
    request.underlay = underlay;
    FrameOrder order{
        shown.page, shown.layer, request, {qCeil(fitted.width()), qCeil(fitted.height())}, false};
    order.realigned = shown.realigned;
    return order;
}

void Minimap::setFrame(const Frame& frame)
{
    m_frame = frame;
    update();
}

QTransform Minimap::imageToWidget() const
{
    return QTransform::fromScale(width() / m_image.width(), height() / m_image.height());
}

void Minimap::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), palette().dark());
    painter.drawImage(rect(), m_frame.image());
    QRect visible = imageToWidget().mapRect(m_visible).toAlignedRect();
    visible.setSize(visible.size().expandedTo({4, 4}));
    visible &= rect();
    for (const QRect& outside : QRegion(rect()) - visible)
        painter.fillRect(outside, QColor(0, 0, 0, 70));
    painter.setPen(palette().mid().color());
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setPen(QPen(palette().highlight(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(visible.adjusted(1, 1, -1, -1));
}

void Minimap::mousePressEvent(QMouseEvent* event)
{
    emit pointedAt(imageToWidget().inverted().map(event->position()));
}

void Minimap::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons() != Qt::NoButton)
        mousePressEvent(event);
}

} // namespace deltascope::ui
