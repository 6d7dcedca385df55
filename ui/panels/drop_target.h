#pragma once

#include "ui/session/pair_paths.h"

#include <QWidget>

class QMimeData;

namespace deltascope::ui {

/// Takes drops anywhere on a window, and during a drag shows what each half would do.
class DropTarget final : public QWidget {
    Q_OBJECT
public:
    explicit DropTarget(QWidget& window);

signals:
    void dropped(const QMimeData& data, Side side);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void follow(QDropEvent& event);

    bool m_single = true;
    Side m_side = Side::Reference;
};

} // namespace deltascope::ui
