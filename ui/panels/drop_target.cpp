#include "ui/panels/drop_target.h"

#include "ui/session/dropped_files.h"

#include <QDropEvent>
#include <QPainter>
#include <QUrl>

namespace deltascope::ui {

DropTarget::DropTarget(QWidget& window) : QWidget(&window)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    window.setAcceptDrops(true);
    window.installEventFilter(this);
}

bool DropTarget::eventFilter(QObject* /*watched*/, QEvent* event)
{
    switch (event->type()) {
    case QEvent::DragEnter:
    case QEvent::DragMove:
        if (auto& drag = *static_cast<QDropEvent*>(event); offersFiles(*drag.mimeData())) {
            follow(drag);
            raise();
            show();
        }
        return true;
    case QEvent::DragLeave:
        hide();
        return true;
    case QEvent::Drop:
        follow(*static_cast<QDropEvent*>(event));
        hide();
        emit dropped(*static_cast<QDropEvent*>(event)->mimeData(), m_side);
        return true;
    default:
        return false;
    }
}

void DropTarget::follow(QDropEvent& event)
{
    // Never a move, after which a file manager would delete the original.
    event.setDropAction(Qt::CopyAction);
    event.accept();
    setGeometry(parentWidget()->rect());
    m_single = event.mimeData()->urls().size() < 2;
    m_side = event.position().x() < width() / 2.0 ? Side::Reference : Side::Test;
    update();
}

void DropTarget::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QColor veil = palette().window().color();
    veil.setAlpha(225);
    painter.fillRect(rect(), veil);
    QFont large = font();
    large.setPointSize(18);
    painter.setFont(large);

    const auto drawZone = [&](const QRect& area, const QString& text, bool active) {
        QColor tint = palette().highlight().color();
        painter.setPen(QPen(active ? tint : palette().mid().color(), 3, Qt::DashLine));
        tint.setAlpha(active ? 50 : 0);
        painter.setBrush(tint);
        painter.drawRoundedRect(area.adjusted(20, 20, -20, -20), 16, 16);
        painter.setPen((active ? palette().text() : palette().placeholderText()).color());
        painter.drawText(area, Qt::AlignCenter, text);
    };
    if (!m_single) {
        drawZone(rect(), tr("Drop to compare"), true);
        return;
    }
    const QRect left(0, 0, width() / 2, height());
    drawZone(left, tr("Use as reference"), m_side == Side::Reference);
    drawZone(left.translated(width() / 2, 0), tr("Use as test"), m_side == Side::Test);
}

} // namespace deltascope::ui
