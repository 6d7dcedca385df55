#pragma once

#include "ui/session/pair_paths.h"

#include <QScrollArea>

class QVBoxLayout;

namespace deltascope::ui {

/// What the window shows while nothing is open.
class WelcomeScreen final : public QScrollArea {
    Q_OBJECT
public:
    WelcomeScreen();

signals:
    void sideChosen(Side side);
    void pairChosen(const PairPaths& paths);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeDropZone(Side side, const QString& text);
    void openSampleSuite();
    QWidget* makeLink(const QString& text, const PairPaths& paths);

    QVBoxLayout* m_recent;
};

} // namespace deltascope::ui
