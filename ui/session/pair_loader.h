#pragma once

#include "core/engine/loaded_pair.h"
#include "core/suite/discovery.h"

#include "ui/session/file_watcher.h"
#include "ui/session/lane.h"
#include "ui/session/pair_paths.h"

namespace deltascope::ui {

/// The pair on show, and where it came from.
struct OpenPair {
    PairPaths paths;
    std::shared_ptr<const core::LoadedPair> files{}; ///< Null if nothing is open.

    core::Entry entry{}; ///< Its config, and the options that the command line would use.
    bool inSuite = false;
    bool bringsOptions = false; ///< The entry's options replace those that the user has set.

    /// For a controller: the files if they are of this kind, with a lone one named on both sides.
    [[nodiscard]] std::shared_ptr<const core::LoadedPair> filesOfKind(core::PairKind kind) const;
};

/// Without the accepted images, so that a bad one still leaves the pair to look at. For any thread.
/// Throws core::Error.
[[nodiscard]] core::LoadedPair loadFiles(const PairPaths& paths, core::Options options);

/// Reads pairs in the background, and again when their files change. A pair that cannot be read
/// leaves the current one in place.
class PairLoader final : public QObject {
    Q_OBJECT
public:
    /// `rules` says which configs apply, and what overrides them.
    explicit PairLoader(core::Search rules);

    void open(const PairPaths& paths);
    /// Replaces one side of the pair that is open or being opened.
    void open(Side side, const QString& path) { open(m_wanted.with(side, path)); }
    /// A pair of a suite.
    void open(const core::Entry& entry);
    /// Reads it now, so that opening it takes no time.
    void preload(const core::Entry& entry);
    /// As Lane::await().
    void await(std::chrono::milliseconds patience) { m_lane.await(patience); }
    void reload();
    /// If they change how files are read, the last pair asked for is read again, also one that
    /// failed.
    void setOptions(const core::Options& options);
    void close();
    void cancel();
    void setWatching(bool watching) { m_watching = watching; }

    [[nodiscard]] const OpenPair& current() const { return m_current; }
    [[nodiscard]] const PairPaths& wanted() const { return m_wanted; }
    [[nodiscard]] bool busy() const { return m_lane.busy(); }
    [[nodiscard]] bool hasPreloaded() const { return m_preloaded.has_value(); }

signals:
    void loaded(const PairPaths& previous);
    void failed(const QString& message);
    void busyChanged();

private:
    struct Request {
        PairPaths paths;
        std::optional<core::Entry> entry{};
    };

    struct Preloaded {
        OpenPair pair;
        FileStamps stamps; ///< From before it was read.
    };

    /// Whether a pair of a suite is being opened. If that fails, the previous pair must not stay on
    /// show under the new one's name.
    [[nodiscard]] bool wantsEntry() const { return m_asked.entry && m_wanted != m_current.paths; }
    void start(const Request& request);
    void take(const OpenPair& pair);
    void giveUp(const QString& cause);

    core::Search m_rules;
    core::Options m_options;
    OpenPair m_current;
    PairPaths m_wanted;
    Request m_asked;
    std::optional<Preloaded> m_preloaded;
    bool m_watching = true;
    FileWatcher m_watcher;
    // A decoder cannot be interrupted, so a second thread lets a newer pair overtake it.
    Lane m_lane{Lane::Policy::Restart, 2};
    Lane m_preloadLane{Lane::Policy::Restart};
};

} // namespace deltascope::ui
