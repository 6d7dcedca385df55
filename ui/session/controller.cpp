#include "ui/session/controller.h"

namespace deltascope::ui {

Controller::Controller(const CriteriaModel& criteria, BackendChoice& backend)
    : m_criteria(criteria), m_backend(backend)
{
    connect(&criteria, &CriteriaModel::changed, this, &Controller::compare);
    connect(&backend, &BackendChoice::changed, this, &Controller::compare);
    for (Lane* lane : {&m_compareLane, &m_frameLane}) {
        connect(lane, &Lane::busyChanged, this, &Controller::busyChanged);
        connect(lane, &Lane::deviceFailed, &backend, &BackendChoice::fallBack);
    }
    connect(&m_frameLane, &Lane::failed, this, &Controller::failed);
    connect(&m_compareLane, &Lane::failed, this,
            [this](const QString& message) { publish(failedOutcome(message.toStdString())); });
}

void Controller::cancel()
{
    if (!comparing())
        return;
    m_compareLane.cancel();
    // Figures from before the last change must not stand as if they were current.
    Outcome left = m_outdated
                       ? failedOutcome("The comparison was cancelled. Press F5 to run it again.")
                       : m_outcome;
    left.stage = Outcome::Stage::Complete;
    publish(std::move(left));
}

void Controller::startComparison(Work work)
{
    m_outdated = true;
    m_compareLane.run(std::move(work));
}

void Controller::setOutcome(Outcome outcome)
{
    m_outcome = std::move(outcome);
    m_outdated = false;
}

void Controller::publish(Outcome outcome)
{
    setOutcome(std::move(outcome));
    emit outcomeChanged();
}

} // namespace deltascope::ui
