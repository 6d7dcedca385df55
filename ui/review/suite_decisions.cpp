// The part of SuiteReview that approves, rejects, comments and undoes.

#include "core/base/error.h"
#include "core/suite/approval.h"
#include "core/suite/decisions.h"
#include "ui/review/decision_history.h"
#include "ui/review/suite_review.h"
#include "ui/session/text.h"

#include <ranges>

namespace deltascope::ui {
namespace {

bool needsApproval(const core::PairResult& pair)
{
    return pair.review.decision != core::Decision::Approved &&
           (pair.verdict != core::Verdict::Pass || pair.referenceHash != pair.testHash);
}

} // namespace

QString SuiteReview::whyNotApprove(const std::vector<Item>& items) const
{
    const auto resultOf =
        std::views::transform([this](Item item) -> auto& { return m_model.result(item); });
    if (items.empty())
        return tr("Select a pair to decide about it.");
    if (!info().since.empty())
        return tr("These files are compared with their past. To accept a change, commit it.");
    if (std::ranges::none_of(items | resultOf, needsApproval))
        return m_model.result(items.front()).review.decision == core::Decision::Approved
                   ? tr("Approved already.")
                   : tr("Nothing to approve: the files are the same.");
    const auto isMissing = [](const core::PairResult& pair) {
        return pair.verdict == core::Verdict::Missing;
    };
    if (std::ranges::any_of(items | resultOf, isMissing)) {
        if (const std::vector<Item> all = m_model.arrived(); core::lacksAllTests(all | resultOf))
            return tr("The results folder holds no test for any reference, so approving would only "
                      "remove references. Run the tests first.");
    }
    return {};
}

void SuiteReview::checkApproval(Item item, std::function<void(const QString&)> refused)
{
    m_checkLane.run([run = info(), pair = m_model.result(item),
                     refused = std::move(refused)](const Lane::Job& job) {
        try {
            core::checkApproval(run, pair);
        } catch (const core::Error& error) {
            job.reply([refused, reason = toQt(error.what())] { refused(reason); });
        }
    });
}

void SuiteReview::approve(std::vector<Item> items)
{
    if (const QString reason = whyNotApprove(items); !reason.isEmpty()) {
        emit failed(reason);
        return;
    }
    std::erase_if(items, [this](Item item) { return !needsApproval(m_model.result(item)); });
    const auto isLeft = [this](Item item) {
        return isDoubtful(m_model.result(item)) ||
               m_model.result(item).review.decision == core::Decision::Rejected;
    };
    const auto left = static_cast<core::Index>(items.size() > 1 ? std::erase_if(items, isLeft) : 0);
    decide(items, [this, left](DecisionHistory& history, std::vector<core::PairResult>& pairs,
                               const Lane::Job& job) {
        job.reply([this, left, changes = history.approve(pairs)] {
            const QString rest =
                left > 0 ? tr(", and left %1 flaky, unsteady or rejected to be approved one by one")
                               .arg(counted(left))
                         : "";
            report(tr("Approved %1%2").arg(counted(std::ssize(changes.done), "pair"), rest),
                   changes, true);
        });
    });
}

void SuiteReview::applyDecisions(const std::filesystem::path& file)
{
    if (!isOpen() || running() || m_model.arrived().size() < m_model.expected()) {
        emit failed(tr("These are decisions from a report. Open the folders or the result that it "
                       "was made from, let the run finish, and drop them again."));
        return;
    }
    decide(m_model.arrived(),
           [this, file](DecisionHistory& history, std::vector<core::PairResult>& pairs,
                        const Lane::Job& job) {
               job.reply([this, changes = history.apply(file, pairs)] {
                   report(tr("Applied %1").arg(counted(std::ssize(changes.done), "decision")),
                          changes, true);
               });
           });
}

void SuiteReview::reject(const std::vector<Item>& items)
{
    const auto all = [&](core::Decision decision) {
        return std::ranges::count(
            items, decision, [this](Item item) { return m_model.result(item).review.decision; });
    };
    if (all(core::Decision::Approved) > 0) {
        emit failed(
            tr("An approved pair has replaced its reference. Undo the approval first, with U."));
        return;
    }
    const bool takeBack = all(core::Decision::Rejected) == std::ssize(items);
    annotate(items, takeBack ? tr("the reopening of") : tr("the rejection of"),
             [takeBack](core::Review& review) {
                 review.decision = takeBack ? core::Decision::Undecided : core::Decision::Rejected;
             });
}

void SuiteReview::comment(const std::vector<Item>& items, const QString& text)
{
    annotate(items, tr("the comment on"),
             [words = text.toStdString()](core::Review& review) { review.comment = words; });
}

void SuiteReview::undo()
{
    decide({},
           [this](DecisionHistory& history, std::vector<core::PairResult>&, const Lane::Job& job) {
               const QString what = history.next();
               if (what.isEmpty()) {
                   job.reply([this] { emit done(tr("There is no decision to undo")); });
                   return;
               }
               job.reply([this, what, changes = history.undo()] {
                   report(tr("Undid %1").arg(what), changes, false);
               });
           });
}

void SuiteReview::annotate(const std::vector<Item>& items, const QString& noun,
                           std::function<void(core::Review&)> edit)
{
    decide(items, [noun, edit = std::move(edit)](
                      DecisionHistory& history, std::vector<core::PairResult>& pairs,
                      const Lane::Job&) { history.annotate(pairs, noun, edit); });
}

void SuiteReview::decide(const std::vector<Item>& items, Change change)
{
    const auto pairs = std::make_shared<std::vector<core::PairResult>>(results(items));
    m_decisionLane.run([this, suite = m_suite, history = m_history, items, pairs,
                        change = std::move(change)](const Lane::Job& job) {
        const auto recall = [&] {
            const core::Decisions stored(suite->info);
            for (core::PairResult& pair : *pairs)
                stored.recall(pair);
        };
        recall(); // An earlier job in the queue may have changed them.
        change(*history, *pairs, job);
        for (core::PairResult& pair : *pairs)
            pair.review = {};
        recall();
        job.reply([this, suite, items, pairs, undoable = history->next()] {
            if (suite != m_suite)
                return;
            for (std::size_t i = 0; i < items.size(); ++i)
                m_model.setReview(items[i], (*pairs)[i].review);
            m_undoable = undoable;
            // Also starts anew a refresh that would bring back the old reviews.
            refresh({});
            emit decided();
        });
    });
}

void SuiteReview::report(const QString& message, const core::Changes& changes, bool approved)
{
    const std::set<std::string_view> touched(changes.done.begin(), changes.done.end());
    emit done(message);
    // Their references may have changed, and a row must say what opening it would.
    for (const Item item : m_model.arrived()) {
        const core::PairResult& pair = m_model.result(item);
        const bool affected =
            touched.contains(pair.name) || (m_suite->isOfCandidates() && !touched.empty());
        if (affected && (pair.verdict != core::Verdict::Missing || !approved))
            m_stale.insert(item);
    }
    refresh({}); // At once, or the end of an earlier refresh could clear these marks.
    // An undo can bring back a reference that was gone when the list was made.
    const auto isTouched = [&](const core::Entry& entry) { return touched.contains(entry.name); };
    if (!approved && std::ranges::count_if(m_suite->entries, isTouched) < std::ssize(touched))
        runAgain();
    if (changes.refused.empty())
        return;
    const QString first = toQt(changes.refused.front().message);
    emit failed(changes.refused.size() == 1 ? first
                                            : tr("%1 pairs were left as they are. The first: %2")
                                                  .arg(changes.refused.size())
                                                  .arg(first));
}

} // namespace deltascope::ui
