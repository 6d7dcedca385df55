#pragma once

#include "core/suite/output_guard.h"
#include "ui/review/suite_review.h"
#include "ui/review/suite_tuning.h"
#include "ui/session/criteria.h"
#include "ui/session/pair_loader.h"

namespace deltascope::ui {

/// What is open, a pair or a suite with one of its pairs, and the criteria that go with it.
class Workspace final : public QObject {
    Q_OBJECT
public:
    /// `rules` has no paths. It says which configs apply, and what overrides them.
    /// Its `since` is for `firstPaths` alone.
    Workspace(const core::Search& rules, const QStringList& firstPaths);

    /// A reference and a test, as files or as folders; a reference and its candidates; or one
    /// folder, result JSON or reference.
    void open(const QStringList& paths);
    /// The same for paths in no particular order. `side` is for one that comes alone.
    void receive(const QStringList& paths, Side side);
    /// A file or folder against its own state in a Git revision.
    void openSince(const QString& path, const QString& revision);
    /// Each commit that changed the file on show, as a suite.
    void openHistory();
    /// Shows a pair of the suite, and reads the following one ahead.
    void openItem(SuiteReview::Item item, std::optional<SuiteReview::Item> following);
    /// The open pair has been compared with this result. If its row says otherwise, as one from a
    /// stored run may, the row is compared again.
    void reconcileRow(const core::PairResult& shown);
    void close();

    /// The file or folder whose past the user is likely to want. Empty if nothing is open.
    [[nodiscard]] QString subject() const;
    /// Where a lone file belongs if the user does not say.
    [[nodiscard]] Side vacantSide() const;
    [[nodiscard]] const OpenPair& pair() const { return m_loader.current(); }
    [[nodiscard]] CriteriaModel& criteria() { return m_criteria; }
    [[nodiscard]] PairLoader& loader() { return m_loader; }
    [[nodiscard]] SuiteReview& review() { return m_review; }
    [[nodiscard]] SuiteTuning& tuning() { return m_tuning; }
    /// The pair of the suite that was opened last.
    [[nodiscard]] std::optional<SuiteReview::Item> item() const { return m_item; }

    /// Gathers, on any thread, every file that is open now or that what is open refers to.
    [[nodiscard]] std::function<core::OutputGuard()> inputs() const;

    [[nodiscard]] bool busy() const
    {
        return m_loader.busy() || m_review.busy() || m_tuning.busy() || m_settingsLane.busy();
    }

signals:
    /// The criteria are about to become another pair's, so the one on show must go.
    void pairLeaving();
    void pairChanged();
    void failed(const QString& message);
    void busyChanged();

private:
    void openSuite(const QStringList& paths);
    void openCandidates(QStringList paths, bool referenceIsOpen);
    void receiveFolder(const QString& folder, Side side);
    void adopt(const PairPaths& previous);
    void remember(const PairPaths& paths);

    core::Search m_rules;
    PairPaths m_folders; ///< Those that were given last, for one that comes alone to join.
    std::optional<SuiteReview::Item> m_item;
    CriteriaModel m_criteria;
    PairLoader m_loader;
    SuiteReview m_review;
    SuiteTuning m_tuning{m_review};
    Lane m_settingsLane{Lane::Policy::Queue};
};

} // namespace deltascope::ui
