#pragma once

#include "ui/session/backend_choice.h"
#include "ui/session/criteria.h"
#include "ui/session/outcome.h"

namespace deltascope::ui {

/// Keeps the outcome of the open pair in step with the criteria and the back end. GUI thread only.
class Controller : public QObject {
    Q_OBJECT
public:
    [[nodiscard]] const Outcome& outcome() const { return m_outcome; }
    [[nodiscard]] bool comparing() const { return m_compareLane.busy(); }
    [[nodiscard]] bool drawing() const { return m_frameLane.busy(); }
    /// Whether outcome() is from before the last change.
    [[nodiscard]] bool awaitsFigures() const { return m_outdated; }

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
