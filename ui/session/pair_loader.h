#pragma once

#include "core/compare/aligned_pair.h"
#include "ui/session/file_watcher.h"
#include "ui/session/lane.h"
#include "ui/session/pair_paths.h"

namespace deltascope::ui {

/// A pair in memory. A file without a partner is paired with itself, so that it can be looked at.
struct LoadedPair {
    PairPaths paths;
    std::shared_ptr<const core::AlignedPair> images;
};

/// Reads pairs in the background, and again when their files change. A pair that cannot be read
/// leaves the current one in place.
class PairLoader final : public QObject {
    Q_OBJECT
public:
    PairLoader();

    void open(const PairPaths& paths);
    /// Replaces one side of the pair that is open or being opened.
    void open(Side side, const QString& path) { open(m_wanted.with(side, path)); }
    void reload();
    void close();
    void cancel();
    void setWatching(bool watching) { m_watching = watching; }

    [[nodiscard]] const LoadedPair& current() const { return m_current; }
    [[nodiscard]] const PairPaths& wanted() const { return m_wanted; }
    [[nodiscard]] bool busy() const { return m_lane.busy(); }

signals:
    void loaded(const PairPaths& previous);
    void failed(const QString& message);
    void busyChanged();

private:
    void giveUp(const QString& cause);

    LoadedPair m_current;
    PairPaths m_wanted;
    bool m_watching = true;
    FileWatcher m_watcher;
    // A decoder cannot be interrupted, so a second thread lets a newer pair overtake it.
    Lane m_lane{Lane::Policy::Restart, 2};
};

} // namespace deltascope::ui
