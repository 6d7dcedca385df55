#pragma once

#include "core/suite/discovery.h"
#include "ui/review/suite_model.h"
#include "ui/session/lane.h"

namespace deltascope::core {
struct Changes;
}

namespace deltascope::ui {

/// Runs a suite, or reads the result of one, and carries out what the user decides about its pairs.
class SuiteReview final : public QObject {
    Q_OBJECT
public:
    using Item = SuiteModel::Item;

    SuiteReview();

    /// Folders, or one result JSON. A suite that cannot be found leaves the open one in place.
    void open(const core::Search& search);
    void runAgain();
    /// Compares one pair again, under other options if they are given.
    void refresh(Item item, const std::optional<core::Options>& options = {});
    void cancel();
    void close();

    [[nodiscard]] bool isOpen() const { return m_suite != nullptr; }
    [[nodiscard]] bool running() const { return m_runLane.busy(); }
    [[nodiscard]] bool busy() const { return running() || m_decisionLane.busy(); }
    [[nodiscard]] SuiteModel& model() { return m_model; }
    [[nodiscard]] const core::RunInfo& info() const { return m_suite->info; }
    /// With the options that its result was reached under.
    [[nodiscard]] core::Entry entry(Item item) const;
    [[nodiscard]] std::vector<core::PairResult> results(std::span<const Item> items) const;

    void approve(const std::vector<Item>& items);
    /// Or, where all of them are rejected already, takes that back.
    void reject(const std::vector<Item>& items);
    void comment(const std::vector<Item>& items, const QString& text);
    void undoApproval();

signals:
    void opened(); ///< Also when it has been closed.
    void done(const QString& message);
    void failed(const QString& message);
    void busyChanged();

private:
    class Feed;
    using Change = std::function<void(std::vector<core::PairResult>&, const Lane::Job&)>;

    void begin(std::shared_ptr<const core::Suite> suite, const core::Search& search);
    /// Makes a change on disk, and then shows the reviews of those items as the disk has them.
    void decide(const std::vector<Item>& items, Change change);
    void annotate(const std::vector<Item>& items, std::function<void(core::Review&)> edit);
    void report(const QString& verb, const core::Changes& changes);

    core::Search m_search;
    std::shared_ptr<const core::Suite> m_suite;
    SuiteModel m_model;
    Lane m_runLane{Lane::Policy::Restart};
    Lane m_decisionLane{Lane::Policy::Queue};
};

} // namespace deltascope::ui
