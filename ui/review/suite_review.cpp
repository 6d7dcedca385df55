#include "ui/review/suite_review.h"

#include "core/report/report.h"
#include "core/suite/approval.h"
#include "core/suite/decisions.h"
#include "core/suite/runner.h"
#include "core/suite/stored_results.h"
#include "ui/session/text.h"

#include <mutex>

namespace deltascope::ui {
namespace {

core::Suite suiteOf(const core::RunResult& run)
{
    core::Suite suite{{}, run.info, {}, {}};
    const std::filesystem::path config = core::findConfig(run.info.referenceFolder)
                                             .value_or(run.info.referenceFolder / core::configName);
    const core::Config rules(config, "format = 1");
    for (const core::PairResult& pair : run.pairs) {
        core::Entry& entry = suite.entries.emplace_back(core::entryOf(pair));
        entry.config = config;
        entry.ruleName = rules.nameOf(pair.reference, pair.name);
    }
    return suite;
}

} // namespace

/// Gathers results from any thread, and hands the model all that came since it was last served.
class SuiteReview::Feed : public std::enable_shared_from_this<Feed> {
public:
    Feed(SuiteModel& model, const std::filesystem::path& folder)
        : m_model(model), m_decisions(folder)
    {
    }

    void push(Item item, core::PairResult result, const Lane::Job& job)
    {
        const std::scoped_lock lock(m_mutex);
        m_decisions.recall(result);
        m_waiting.emplace_back(item, std::move(result));
        if (m_waiting.size() == 1)
            job.reply([self = shared_from_this()] { self->m_model.add(self->take()); });
    }

private:
    SuiteModel::Arrivals take()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_waiting, {});
    }

    SuiteModel& m_model;
    std::mutex m_mutex;
    core::Decisions m_decisions;
    SuiteModel::Arrivals m_waiting;
};

SuiteReview::SuiteReview()
{
    for (Lane* lane : {&m_runLane, &m_decisionLane}) {
        connect(lane, &Lane::failed, this, &SuiteReview::failed);
        connect(lane, &Lane::busyChanged, this, &SuiteReview::busyChanged);
    }
}

void SuiteReview::open(const core::Search& search)
{
    m_runLane.run([this, search](const Lane::Job& job) {
        std::optional<core::RunResult> stored;
        if (search.paths.size() == 1 && !is_directory(search.paths.front()))
            stored = core::readResult(search.paths.front());
        const auto suite = std::make_shared<core::Suite>(
            stored ? suiteOf(*stored) : core::discover(search, job.stop()));

        const auto feed = std::make_shared<Feed>(m_model, suite->info.referenceFolder);
        job.reply([this, suite, search] { begin(suite, search); });

        const auto deliver = [&](Item item, core::PairResult result) {
            feed->push(item, std::move(result), job);
        };
        if (!stored)
            core::runSuite(suite->entries, {.backend = core::Backend::Cpu}, deliver, job.stop());
        for (Item item = 0; stored && item < stored->pairs.size(); ++item)
            deliver(item, std::move(stored->pairs[item]));
    });
}

void SuiteReview::runAgain()
{
    if (isOpen())
        open(core::Search(m_search));
}

void SuiteReview::refresh(Item item, const std::optional<core::Options>& options)
{
    core::Entry again = entry(item);
    again.options = options.value_or(again.options);
    m_decisionLane.run([this, suite = m_suite, item, again](const Lane::Job& job) {
        core::PairResult result = core::compareEntry(again, {.backend = core::Backend::Cpu});
        core::Decisions(suite->info.referenceFolder).recall(result);
        job.reply([this, suite, item, result] {
            if (suite == m_suite)
                m_model.add({{item, result}});
        });
    });
}

void SuiteReview::cancel()
{
    if (running())
        m_runLane.cancel();
}

void SuiteReview::close()
{
    cancel();
    if (isOpen())
        begin({}, {});
}

void SuiteReview::begin(std::shared_ptr<const core::Suite> suite, const core::Search& search)
{
    m_suite = std::move(suite);
    m_search = search;
    m_model.reset(m_suite ? m_suite->entries.size() : 0);
    emit opened();
}

core::Entry SuiteReview::entry(Item item) const
{
    core::Entry found = m_suite->entries.at(item);
    found.options = m_model.result(item).options;
    if (m_model.result(item).kind == core::PairKind::FileBytes)
        found.kind = core::PairKind::FileBytes;
    return found;
}

std::vector<core::PairResult> SuiteReview::results(std::span<const Item> items) const
{
    std::vector<core::PairResult> found;
    found.reserve(items.size());
    for (const Item item : items)
        found.push_back(m_model.result(item));
    return found;
}

void SuiteReview::approve(const std::vector<Item>& items)
{
    decide(items, [this, run = info()](std::vector<core::PairResult>& pairs, const Lane::Job& job) {
        job.reply([this, changes = core::approve(run, pairs)] { report(tr("Approved"), changes); });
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
    annotate(items, [takeBack](core::Review& review) {
        review.decision = takeBack ? core::Decision::Undecided : core::Decision::Rejected;
    });
}

void SuiteReview::comment(const std::vector<Item>& items, const QString& text)
{
    annotate(items, [words = text.toStdString()](core::Review& review) { review.comment = words; });
}

void SuiteReview::undoApproval()
{
    std::vector<Item> approved = m_model.arrived();
    std::erase_if(approved, [this](Item item) {
        return m_model.result(item).review.decision != core::Decision::Approved;
    });
    decide(approved, [this, folder = info().referenceFolder](std::vector<core::PairResult>&,
                                                             const Lane::Job& job) {
        job.reply([this, changes = core::undoApproval(folder)] {
            report(tr("Restored"), changes);
            // One that has been compared since it was approved must not go on showing a pass.
            for (const Item item : m_model.arrived()) {
                const core::PairResult& pair = m_model.result(item);
                if (pair.verdict == core::Verdict::Pass &&
                    std::ranges::count(changes.done, pair.name) > 0)
                    refresh(item);
            }
        });
    });
}

void SuiteReview::annotate(const std::vector<Item>& items, std::function<void(core::Review&)> edit)
{
    decide(items, [folder = info().referenceFolder,
                   edit = std::move(edit)](std::vector<core::PairResult>& pairs, const Lane::Job&) {
        for (core::PairResult& pair : pairs)
            edit(pair.review);
        core::Decisions(folder).record(pairs);
    });
}

void SuiteReview::decide(const std::vector<Item>& items, Change change)
{
    const auto pairs = std::make_shared<std::vector<core::PairResult>>(results(items));
    m_decisionLane.run(
        [this, suite = m_suite, items, pairs, change = std::move(change)](const Lane::Job& job) {
            const auto recall = [&] {
                const core::Decisions stored(suite->info.referenceFolder);
                for (core::PairResult& pair : *pairs)
                    stored.recall(pair);
            };
            recall(); // An earlier job in the queue may have changed them.
            change(*pairs, job);
            for (core::PairResult& pair : *pairs)
                pair.review = {};
            recall();
            job.reply([this, suite, items, pairs] {
                for (std::size_t i = 0; suite == m_suite && i < items.size(); ++i)
                    m_model.setReview(items[i], (*pairs)[i].review);
            });
        });
}

void SuiteReview::report(const QString& verb, const core::Changes& changes)
{
    emit done(verb + ' ' + counted(std::ssize(changes.done), "pair"));
    if (changes.refused.empty())
        return;
    const QString first = toQt(changes.refused.front().message);
    emit failed(changes.refused.size() == 1 ? first
                                            : tr("%1 pairs were left as they are. The first: %2")
                                                  .arg(changes.refused.size())
                                                  .arg(first));
}

} // namespace deltascope::ui
