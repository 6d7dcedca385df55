#pragma once

#include "core/suite/discovery.h"
#include "ui/review/suite_model.h"
#include "ui/session/criteria.h"
#include "ui/session/lane.h"

namespace deltascope::core {
struct Changes;
}

namespace deltascope::ui {

class DecisionHistory;

/// Runs a suite, or reads the result of one, and carries out what the user decides about its pairs.
class SuiteReview final : public QObject {
    Q_OBJECT
public:
    using Item = SuiteModel::Item;

    SuiteReview();

    /// Folders, or one result JSON. A suite that cannot be found leaves the open one in place.
    void open(const core::Search& search);
    void runAgain();
    /// Compares these pairs again, under their criteria.
    void refresh(const std::vector<Item>& items);
    /// The same for those of them that lack this figure. From now on every pair gets it.
    void measure(const core::Figure& figure, std::vector<Item> items);

    /// From now on the pair is judged by these criteria, also when the suite runs again. Returns
    /// whether they are new to it, so that it needs a refresh().
    bool tune(Item item, const Criteria& criteria);
    [[nodiscard]] Criteria criteriaOf(Item item) const;
    void cancel();
    void close();

    [[nodiscard]] bool isOpen() const { return m_suite != nullptr; }
    [[nodiscard]] bool running() const { return m_runLane.busy(); }
    [[nodiscard]] bool refreshing() const { return m_refreshLane.busy(); }
    [[nodiscard]] bool busy() const
    {
        return running() || refreshing() || m_decisionLane.busy() || m_checkLane.busy();
    }
    [[nodiscard]] std::shared_ptr<const core::Suite> suite() const { return m_suite; }
    [[nodiscard]] SuiteModel& model() { return m_model; }
    [[nodiscard]] const SuiteModel& model() const { return m_model; }
    [[nodiscard]] const core::RunInfo& info() const { return m_suite->info; }
    [[nodiscard]] const core::Search& search() const { return m_search; }
    /// With the options that it is judged by.
    [[nodiscard]] core::Entry entry(Item item) const;
    [[nodiscard]] std::vector<core::PairResult> results(std::span<const Item> items) const;

    /// Why none of these pairs can be approved, as far as their rows tell. Empty if some can.
    [[nodiscard]] QString whyNotApprove(const std::vector<Item>& items) const;
    /// Looks at the pair's files, and calls `refused` with the reason if approving it would fail.
    void checkApproval(Item item, std::function<void(const QString&)> refused);
    /// Of several, those that are doubtful or rejected are left out, as by `approve --all`.
    void approve(std::vector<Item> items);
    /// Carries out the decisions that an HTML report saved.
    void applyDecisions(const std::filesystem::path& file);
    /// Or, where all of them are rejected already, takes that back.
    void reject(const std::vector<Item>& items);
    void comment(const std::vector<Item>& items, const QString& text);
    /// Takes back the last decision of any kind.
    void undo();
    /// What that is, such as "the rejection of a.png". Empty if there is none.
    [[nodiscard]] const QString& undoable() const { return m_undoable; }

signals:
    void closing();  ///< Items are about to lose their meaning.
    void decided();  ///< Reviews or undoable() have changed.
    void opened();   ///< Also when it has been closed.
    void finished(); ///< Every pair of the run has arrived.
    void done(const QString& message);
    void failed(const QString& message);
    void busyChanged();

private:
    class Feed;
    using Change =
        std::function<void(DecisionHistory&, std::vector<core::PairResult>&, const Lane::Job&)>;
    using Tunings = std::map<std::string, Criteria>; ///< By the names of pairs.

    void run(const core::Search& search, bool again);
    void begin(std::shared_ptr<const core::Suite> suite, const core::Search& search);
    /// Makes a change on disk, and then shows the reviews of those items as the disk has them.
    void decide(const std::vector<Item>& items, Change change);
    void refreshNamed(const std::vector<std::string>& names);
    void annotate(const std::vector<Item>& items, const QString& noun,
                  std::function<void(core::Review&)> edit);
    /// After an approval, or after taking a decision back.
    void report(const QString& message, const core::Changes& changes, bool approved);

    core::Search m_search;
    std::shared_ptr<const core::Suite> m_suite;
    SuiteModel m_model;
    Tunings m_tunings;
    std::set<const core::Metric*> m_metrics; ///< Beyond those that the options ask for.
    /// What measure() has tried, since some pairs never get a figure.
    std::set<std::pair<const core::Metric*, Item>> m_measured;
    std::set<Item> m_stale; ///< Those that the running refresh has yet to deliver.
    std::shared_ptr<DecisionHistory> m_history; ///< Used on the lane of decisions only.
    QString m_undoable;
    Lane m_refreshLane{Lane::Policy::Restart};
    Lane m_checkLane{Lane::Policy::Restart};
    Lane m_runLane{Lane::Policy::Restart};
    Lane m_decisionLane{Lane::Policy::Queue};
};

} // namespace deltascope::ui
