#include "ui/review/decision_history.h"

#include "core/suite/undo_journal.h"
#include "ui/session/text.h"

#include <QObject>

namespace deltascope::ui {

core::Changes DecisionHistory::approve(std::span<const core::PairResult> pairs)
{
    core::Changes changes = core::approve(m_run, pairs);
    if (!changes.done.empty())
        m_steps.emplace_back();
    return changes;
}

void DecisionHistory::annotate(std::vector<core::PairResult> pairs, const QString& noun,
                               const std::function<void(core::Review&)>& edit)
{
    Step step{noun, pairs};
    for (core::PairResult& pair : pairs)
        edit(pair.review);
    core::Decisions(m_run.referenceFolder).record(pairs);
    m_steps.push_back(std::move(step));
}

core::Changes DecisionHistory::undo()
{
    const Step step = m_steps.empty() ? Step() : m_steps.back();
    if (!m_steps.empty())
        m_steps.pop_back();
    if (step.before.empty())
        return core::undoApproval(m_run.referenceFolder);
    core::Decisions(m_run.referenceFolder).record(step.before);
    core::Changes changes;
    for (const core::PairResult& pair : step.before)
        changes.done.push_back(pair.name);
    return changes;
}

QString DecisionHistory::next() const
{
    if (!m_steps.empty() && !m_steps.back().before.empty()) {
        const Step& step = m_steps.back();
        return step.noun + ' ' + pairsText(step.before.front().name, step.before.size());
    }
    if (!core::canUndo(m_run.referenceFolder))
        return {};
    const std::vector<core::ApprovalStep> steps = core::UndoJournal(m_run.referenceFolder).latest();
    if (steps.empty())
        return {};
    return (m_steps.empty() ? QObject::tr("an earlier approval of %1")
                            : QObject::tr("the approval of %1"))
        .arg(pairsText(steps.front().name, steps.size()));
}

QString pairsText(const std::string& firstName, std::size_t count)
{
    return count == 1 ? toQt(firstName).section('/', -1)
                      : counted(static_cast<core::Index>(count), "pair");
}

} // namespace deltascope::ui
