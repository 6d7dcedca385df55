#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>

namespace deltascope::ui {

/// Sizes and times, which change when files do.
using FileStamps = std::vector<std::tuple<qint64, QDateTime, QDateTime>>;
[[nodiscard]] FileStamps stampsOf(const QStringList& paths);

/// Says when files have changed and then been quiet for a moment, however they were written: in
/// place, by a rename, or by deleting and creating them.
class FileWatcher final : public QObject {
    Q_OBJECT
public:
    FileWatcher();

    /// Call before reading the files, so that no change is missed.
    void watch(const QStringList& paths);

signals:
    void changed();

private:
    void subscribe();
    void check();

    QStringList m_paths;
    FileStamps m_announced;
    FileStamps m_lastSeen;
    QFileSystemWatcher m_watcher;
    QTimer m_quiet;
};

} // namespace deltascope::ui
