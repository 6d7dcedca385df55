#pragma once

#include "ui/viewer/display.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace deltascope::ui {

/// The views in their groups. Above each group a line says what the view on show is for, or the one
/// under the pointer.
class ViewBar final : public QWidget {
    Q_OBJECT

public:
    /// `actions` are in the order of allViews().
    ViewBar(const QList<QAction*>& actions, const DisplayModel& display);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void explain(View view);

    const DisplayModel& m_display;
    std::map<ViewGroup, QLabel*> m_lines;
    QToolButton* m_maps = nullptr; ///< One button with a menu, however many metrics have a map.
};

} // namespace deltascope::ui
