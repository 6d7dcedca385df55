#pragma once

#include "ui/review/suite_review.h"
#include "ui/session/criteria.h"
#include "ui/session/pair_loader.h"

namespace deltascope::ui {

/// What is open, a pair or a suite with one of its pairs, and the criteria that go with it.
class Workspace final : public QObject {
    Q_OBJECT
public:
    /// `rules` has no paths. It says which configs apply, and what overrides them.
    Workspace(core::Search rules, const QStringList& firstPaths);

    /// A reference and a test, as files or as folders; or one folder, result JSON or reference.
    void open(const QStringList& paths);
    /// The same for paths in no particular order. `side` is for one that comes alone.
    void receive(const QStringList& paths, Side side);
    /// Shows a pair of the suite, and reads the following one ahead.
    void openItem(SuiteReview::Item item, std::optional<SuiteReview::Item> following);
    /// The open pair's rule in its config has become these options.
    void adoptRule(const core::Options& options);
    void close();

    /// Where a lone file belongs if the user does not say.
    [[nodiscard]] Side vacantSide() const;
    [[nodiscard]] const OpenPair& pair() const { return m_loader.current(); }
    [[nodiscard]] CriteriaModel& criteria() { return m_criteria; }
    [[nodiscard]] PairLoader& loader() { return m_loader; }
    [[nodiscard]] SuiteReview& review() { return m_review; }
    [[nodiscard]] bool busy() const
    {
        return m_loader.busy() || m_review.busy() || m_settingsLane.busy();
    }

signals:
    /// The criteria are about to become another pair's, so the one on show must go.
    void pairLeaving();
    void pairChanged();
    void failed(const QString& message);
    void busyChanged();

private:
    void openSuite(const QStringList& paths);
    void receiveFolder(const QString& folder, Side side);
    void adopt(const PairPaths& previous);
    void remember(const PairPaths& paths);

    core::Search m_rules;
    PairPaths m_folders; ///< Those that were given last, for one that comes alone to join.
    std::optional<SuiteReview::Item> m_item;
    CriteriaModel m_criteria;
    PairLoader m_loader;
    SuiteReview m_review;
    Lane m_settingsLane{Lane::Policy::Queue};
};

} // namespace deltascope::ui
