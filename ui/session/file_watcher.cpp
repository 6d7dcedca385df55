#include "ui/session/file_watcher.h"

#include <QFileInfo>

namespace deltascope::ui {

FileWatcher::FileWatcher()
{
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(100);
    // Not restarted by each event, or a busy folder would put the check off for ever.
    const auto wake = [this] {
        if (!m_quiet.isActive())
            m_quiet.start();
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, wake);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, wake);
    connect(&m_quiet, &QTimer::timeout, this, &FileWatcher::check);
}

void FileWatcher::watch(const QStringList& paths)
{
    m_paths = paths;
    subscribe();
    m_announced = m_lastSeen = stampsOf(m_paths);
}

FileStamps stampsOf(const QStringList& paths)
{
    FileStamps found;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        found.emplace_back(file.size(), file.fileTime(QFile::FileModificationTime),
                           file.metadataChangeTime());
    }
    return found;
}

/// A replaced file drops out of the watcher, and so does a deleted folder: hence the nearest folder
/// that exists is watched as well.
void FileWatcher::subscribe()
{
    if (const QStringList old = m_watcher.files() + m_watcher.directories(); !old.empty())
        m_watcher.removePaths(old);
    for (const QString& path : std::as_const(m_paths)) {
        if (QFileInfo(path).isFile())
            m_watcher.addPath(path);
        QString folder = QFileInfo(path).absolutePath();
        while (!QFileInfo::exists(folder))
            folder = QFileInfo(folder).absolutePath();
        m_watcher.addPath(folder);
    }
}

void FileWatcher::check()
{
    subscribe();
    const FileStamps now = stampsOf(m_paths);
    if (std::exchange(m_lastSeen, now) != now)
        m_quiet.start();
    else if (std::exchange(m_announced, now) != now)
        emit changed();
}

} // namespace deltascope::ui
