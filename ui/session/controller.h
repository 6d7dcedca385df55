#pragma once

#include "core/model/result.h"
#include "ui/session/backend_choice.h"
#include "ui/session/criteria.h"

namespace deltascope::ui {

/// A comparison as far as it has come. The verdict arrives first and the costly parts follow.
struct Outcome {
    enum class Stage { Figures, Regions, Complete };

    core::PairResult result;
    std::optional<core::PairResult>
        unmasked; ///< For its verdict and count, where something is masked.
    Stage stage = Stage::Complete;
    double milliseconds = 0; ///< How long the figures took.
};

/// The outcome of a pair that could not be compared.
[[nodiscard]] inline Outcome failedOutcome(std::string reason)
{
    Outcome outcome;
    outcome.result.reasons.push_back(std::move(reason));
    return outcome;
}

/// Keeps the outcome of the open pair in step with the criteria and the back end. GUI thread only.
class Controller : public QObject {
    Q_OBJECT
public:
    [[nodiscard]] const Outcome& outcome() const { return m_outcome; }
    [[nodiscard]] bool comparing() const { return m_compareLane.busy(); }
    [[nodiscard]] bool drawing() const { return m_frameLane.busy(); }

    /// Does nothing while no pair is open.
    virtual void compare() = 0;
    void cancel();
    /// As Lane::await().
    void awaitFrame(std::chrono::milliseconds patience) { m_frameLane.await(patience); }

signals:
    void outcomeChanged();
    void busyChanged();
    void failed(const QString& message);

protected:
    using Work = std::function<void(const Lane::Job&)>;

    Controller(const CriteriaModel& criteria, BackendChoice& backend);

    [[nodiscard]] const Criteria& criteria() const { return m_criteria.current(); }
    [[nodiscard]] kernels::Memory chosenBackend() const { return m_backend.current(); }

    /// Cancels the comparison before it.
    void startComparison(Work work);

    /// Unlike publish(), this emits no signal.
    void setOutcome(Outcome outcome);
    void publish(Outcome outcome);

    Lane m_compareLane{Lane::Policy::Restart};
    Lane m_frameLane{Lane::Policy::Coalesce};

private:
    const CriteriaModel& m_criteria;
    BackendChoice& m_backend;
    Outcome m_outcome;
    bool m_outdated = false; ///< The outcome is from before the last change.
};

} // namespace deltascope::ui
