#pragma once

#include <QStatusBar>
#include <QTimer>

class QLabel;

namespace deltascope::ui {

/// Messages, work in progress with a way to cancel it, and the path that frames take.
class StatusBar final : public QStatusBar {
    Q_OBJECT
public:
    StatusBar();

    /// Empty when idle. Short work never shows.
    void setActivity(const QString& activity);
    void setPath(const QString& path, const QString& detail);

signals:
    void cancelled();

private:
    QLabel* m_activity;
    QWidget* m_progress;
    QLabel* m_path;
    QTimer m_delay;
};

} // namespace deltascope::ui
