#include "ui/review/decision_history.h"

#include "core/suite/decisions.h"
#include "core/suite/saved_review.h"
#include "core/suite/undo_journal.h"
#include "ui/session/text.h"

#include <QObject>

namespace deltascope::ui {

core::Changes DecisionHistory::approve(std::vector<core::PairResult> pairs)
{
    const std::string reviewer = core::usualReviewer(m_run.referenceFolder);
    for (core::PairResult& pair : pairs)
        pair.review = core::decidedNow(core::Decision::Approved, pair.review.comment, reviewer);
    return approveAsReviewed(pairs);
}

core::Changes DecisionHistory::apply(const std::filesystem::path& file,
                                     std::span<const core::PairResult> pairs)
{
    const core::SavedReview saved = core::readSavedReview(file, pairs);
    if (!saved.annotated.empty()) {
        core::Decisions decisions(m_run);
        Step step{QObject::tr("the saved review of"), saved.annotated};
        for (core::PairResult& pair : step.before) {
            pair.review = {};
            decisions.recall(pair);
        }
        decisions.record(saved.annotated);
        m_steps.push_back(std::move(step));
    }
    core::Changes changes =
        saved.approved.empty() ? core::Changes() : approveAsReviewed(saved.approved);
    for (const core::PairResult& pair : saved.annotated)
        changes.done.push_back(pair.name);
    changes.refused.insert(changes.refused.end(), saved.refused.begin(), saved.refused.end());
    return changes;
}

core::Changes DecisionHistory::approveAsReviewed(std::span<const core::PairResult> pairs)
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
    const std::string reviewer = core::usualReviewer(m_run.referenceFolder);
    for (core::PairResult& pair : pairs) {
        core::Review& review = pair.review;
        const core::Decision before = review.decision;
        edit(review);
        if (review.decision != before)
            review = review.decision == core::Decision::Undecided
                         ? core::Review{review.decision, review.comment}
                         : core::decidedNow(review.decision, review.comment, reviewer);
    }
    core::Decisions(m_run).record(pairs);
    m_steps.push_back(std::move(step));
}

core::Changes DecisionHistory::undo()
{
    const Step step = m_steps.empty() ? Step() : m_steps.back();
    if (!m_steps.empty())
        m_steps.pop_back();
    if (step.before.empty())
        return core::undoApproval(m_run);
    core::Decisions(m_run).record(step.before);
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
    if (!core::canUndo(m_run))
        return {};
    const std::vector<core::ApprovalStep> steps = core::UndoJournal(m_run).latest();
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
