#pragma once

#include "ui/session/pair_paths.h"

#include <QToolBar>

class QToolButton;

namespace deltascope::ui {

/// The names of the two files, each a button that replaces it.
class FileBar final : public QObject {
    Q_OBJECT
public:
    FileBar(QToolBar& bar, QAction& open, QAction& swap, QAction& exportReport);

    void setPaths(const PairPaths& paths);

signals:
    void sideChosen(Side side);

private:
    QToolButton* addSide(QToolBar& bar, Side side, const QString& title);

    std::array<QToolButton*, 2> m_sides{};
};

} // namespace deltascope::ui
