#include "ui/review/suite_review.h"

#include "core/engine/loaded_pair.h"
#include "core/report/report.h"
#include "core/suite/decisions.h"
#include "core/suite/project.h"
#include "core/suite/runner.h"
#include "core/suite/stored_results.h"
#include "ui/review/decision_history.h"
#include "ui/session/mask_canvas.h"
#include "ui/session/text.h"

#include <mutex>

namespace deltascope::ui {
namespace {

core::Suite suiteOf(const core::RunResult& run)
{
    core::Suite suite{{}, run.info, {}, {}};
    const std::filesystem::path home = run.info.disposable
                                           ? core::projectAround(run.info.referenceFolder)
                                           : run.info.referenceFolder;
    const std::filesystem::path config =
        core::findConfig(run.info.referenceFolder).value_or(home / core::configName);
    const core::Config rules(config, "format = 1");
    for (const core::PairResult& pair : run.pairs) {
        core::Entry& entry = suite.entries.emplace_back(core::entryOf(pair));
        entry.config = config;
        entry.ruleName = rules.nameOf(run.info.referenceFolder / pair.name, pair.name);
    }
    return suite;
}

/// Candidates are there to be weighed against each other, so they get every figure.
core::RunSettings settingsFor(const core::Suite& suite,
                              const std::set<const core::Metric*>& metrics)
{
    core::RunSettings settings{.backend = core::Backend::Cpu};
    for (const core::Figure& figure : core::allFigures()) {
        if (figure.metric && figure.leads() &&
            (suite.isOfCandidates() || metrics.contains(figure.metric)))
            settings.extras.metrics.push_back(figure.metric);
    }
    return settings;
}

/// Gives the entry the pixels of what is painted, which need the size of its reference.
void addPainting(core::Entry& entry, const Criteria& criteria, core::Size size)
{
    MaskCanvas canvas(size);
    canvas.update(criteria);
    entry.options.maskPixels = canvas.pixels();
}

} // namespace

/// Gathers results from any thread, and hands the model all that came since it was last served.
class SuiteReview::Feed : public std::enable_shared_from_this<Feed> {
public:
    Feed(SuiteModel& model, const core::RunInfo& run) : m_model(model), m_decisions(run) {}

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
    for (Lane* lane : {&m_runLane, &m_decisionLane, &m_refreshLane, &m_checkLane}) {
        connect(lane, &Lane::failed, this, &SuiteReview::failed);
        connect(lane, &Lane::busyChanged, this, &SuiteReview::busyChanged);
    }
}

void SuiteReview::open(const core::Search& search)
{
    run(search, false);
}

void SuiteReview::run(const core::Search& search, bool again)
{
    m_runLane.run(
        [this, search, again, tunings = again ? m_tunings : Tunings(),
         metrics = again ? m_metrics : std::set<const core::Metric*>()](const Lane::Job& job) {
            std::optional<core::RunResult> stored;
            if (search.paths.size() == 1 && core::isResultFile(search.paths.front()))
                stored = core::readResult(search.paths.front());
            const auto suite = std::make_shared<core::Suite>(
                stored ? suiteOf(*stored) : core::discover(search, job.stop()));

            const auto feed = std::make_shared<Feed>(m_model, suite->info);
            std::vector<core::Entry> entries = suite->entries;
            for (core::Entry& entry : entries) {
                if (const auto tuned = tunings.find(entry.name); tuned != tunings.end())
                    entry.options = tuned->second.options;
            }
            job.reply([this, suite, search, again] {
                if (!again) {
                    m_tunings.clear();
                    m_metrics.clear();
                    m_history = std::make_shared<DecisionHistory>(suite->info);
                }
                begin(suite, search);
                decide({}, [](auto&...) {}); // Finds what there is to undo.
                for (const std::string& notice : suite->notices)
                    emit done(toQt(notice));
            });

            const auto deliver = [&](Item item, core::PairResult result) {
                feed->push(item, std::move(result), job);
            };
            if (!stored)
                core::runSuite(entries, settingsFor(*suite, metrics), deliver, job.stop());
            for (Item item = 0; stored && item < stored->pairs.size(); ++item)
                deliver(item, std::move(stored->pairs[item]));
            // Some rows lack what was tuned: paintings, stored results, and edits made meanwhile.
            job.reply([this, tunings, wasStored = stored.has_value()] {
                std::vector<std::string> names;
                for (const auto& [name, criteria] : m_tunings) {
                    const auto used = tunings.find(name);
                    if (wasStored || !criteria.maskEdits.empty() || used == tunings.end() ||
                        used->second != criteria)
                        names.push_back(name);
                }
                refreshNamed(names);
                emit finished();
            });
        });
}

void SuiteReview::runAgain()
{
    if (isOpen())
        run(core::Search(m_search), true);
}

void SuiteReview::refreshNamed(const std::vector<std::string>& names)
{
    const std::set<std::string_view> wanted(names.begin(), names.end());
    std::vector<Item> items = m_model.arrived();
    std::erase_if(items, [&](Item item) { return !wanted.contains(m_model.result(item).name); });
    refresh(items);
}

/// A newer refresh cancels this one, and takes over the pairs that are left.
void SuiteReview::refresh(const std::vector<Item>& items)
{
    for (const Item item : items) {
        if (m_model.has(item) && !isRemoved(m_model.result(item)))
            m_stale.insert(item);
    }
    if (m_stale.empty())
        return;
    const std::vector<Item> stale(m_stale.begin(), m_stale.end());
    std::vector<core::Entry> entries;
    std::map<std::size_t, std::pair<Criteria, core::Size>> paintings;
    for (const Item item : stale) {
        const std::vector<core::PageSummary>& pages = m_model.result(item).pages;
        if (const Criteria criteria = criteriaOf(item);
            !criteria.maskEdits.empty() && !pages.empty())
            paintings[entries.size()] = {criteria, pages.front().referenceSize};
        entries.push_back(entry(item));
    }
    m_refreshLane.run([this, stale, entries, paintings, settings = settingsFor(*m_suite, m_metrics),
                       run = info()](const Lane::Job& job) mutable {
        for (const auto& [index, painting] : paintings)
            addPainting(entries[index], painting.first, painting.second);
        const auto feed = std::make_shared<Feed>(m_model, run);
        core::runSuite(
            entries, settings,
            [&](std::size_t index, core::PairResult result) {
                feed->push(stale[index], std::move(result), job);
            },
            job.stop());
        job.reply([this] { m_stale.clear(); });
    });
}

void SuiteReview::measure(const core::Figure& figure, std::vector<Item> items)
{
    if (!figure.metric)
        return;
    const core::Metric* family = figure.metric->relatives().data();
    m_metrics.insert(family);
    std::erase_if(items, [&](Item item) {
        if (!m_model.has(item))
            return true;
        // The files of a stored result may be elsewhere, and its rows must then stay as they are.
        const core::PairResult& pair = m_model.result(item);
        return pair.kind != core::PairKind::Image || pair.pages.empty() || figure.of(pair) ||
               !m_measured.emplace(family, item).second || !core::isStoredFile(pair.test);
    });
    if (!items.empty())
        refresh(items);
}

bool SuiteReview::tune(Item item, const Criteria& criteria)
{
    if (criteria == criteriaOf(item))
        return false;
    m_tunings[m_suite->entries.at(item).name] = criteria;
    return true;
}

Criteria SuiteReview::criteriaOf(Item item) const
{
    const core::Entry& found = m_suite->entries.at(item);
    if (const auto tuned = m_tunings.find(found.name); tuned != m_tunings.end())
        return tuned->second;
    return {m_model.has(item) ? m_model.result(item).options : found.options, {}};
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
    emit closing();
    m_refreshLane.cancel();
    m_checkLane.cancel();
    m_stale.clear();
    m_measured.clear();
    m_suite = std::move(suite);
    m_search = search;
    m_model.reset(m_suite ? m_suite->entries.size() : 0);
    emit opened();
}

core::Entry SuiteReview::entry(Item item) const
{
    core::Entry found = m_suite->entries.at(item);
    found.options = criteriaOf(item).options;
    // A new pair that has been approved has a reference now.
    if (std::error_code absent; found.reference.empty() && exists(found.awaited, absent))
        found.reference = found.awaited;
    if (m_model.has(item) && m_model.result(item).kind == core::PairKind::FileBytes)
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

} // namespace deltascope::ui
