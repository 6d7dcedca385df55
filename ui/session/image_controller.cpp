#include "ui/session/image_controller.h"

#include "core/base/error.h"
#include "core/image/layout/realign.h"

#include <QElapsedTimer>

namespace deltascope::ui {

namespace {

/// Small enough that a pass over its pixels is not felt.
bool isSmall(const core::AlignedPair& pair)
{
    return pair.pages.front().overlap().area() * std::ssize(pair.pages) <= 4'200'000;
}

/// Whether the heat map's scale depends on a survey, and one can come before the first frame.
bool needsSurveyFirst(const core::AlignedPair& pair)
{
    return isSmall(pair) && !std::ranges::all_of(pair.pages.front().layers, core::holdsBytes);
}

/// Compares each layer that has an error on its own. One that the options do not fit is left out.
std::vector<LayerVerdict> judgeLayers(Inspection& aside, const Criteria& criteria,
                                      const Outcome& outcome, const std::stop_token& stop)
{
    std::vector<LayerVerdict> verdicts;
    std::vector<std::string> compared;
    core::PairResult alone;
    for (const core::LayerSurvey& layer : *outcome.survey) {
        std::vector<std::string> channels;
        for (const core::ChannelResult& channel : outcome.result.channels) {
            if (channel.page == layer.page && channel.layer == layer.layer)
                channels.push_back(channel.name);
        }
        try {
            // Pages mostly share their channels, and one comparison covers them all.
            if (channels != compared) {
                alone = aside.compare(criteria.withChannels(channels), stop);
                aside.explain(alone, {{core::Extra::Regions}}, stop);
                compared = channels;
            }
        } catch (const core::Error&) {
            continue;
        }
        std::vector<core::Region> regions = alone.image().regions;
        std::erase_if(regions, [&](const auto& region) { return region.page != layer.page; });
        const core::Index differing = alone.pages.at(layer.page).differing;
        const bool blameless = differing == 0 && alone.differing > 0;
        verdicts.push_back({layer.page, layer.layer,
                            blameless ? core::Verdict::Pass : alone.verdict, differing,
                            std::move(regions)});
    }
    return verdicts;
}

} // namespace

/// What the comparing thread keeps from one job to the next for one pair.
struct ImageController::PairCache {
    std::shared_ptr<const core::LoadedPair> loaded;
    std::shared_ptr<Inspection> inspection;
    std::optional<std::pair<Criteria, core::PairResult>> unmasked;

    std::shared_ptr<const core::Survey> survey{};
    std::shared_ptr<Inspection> second{};
    std::optional<Outcome::Realigned> realigned{};

    /// For comparing other channels, which would otherwise undo what `inspection` has cached.
    Inspection& aside()
    {
        if (!second || second->pair().images()->accepted != inspection->pair().images()->accepted)
            second = Inspection::create(inspection->pair(), kernels::Memory::Host);
        return *second;
    }

    /// If the accepted images cannot be read, this throws but still leaves an inspection to show.
    void prepare(const Factory& create, const core::Options& options, kernels::Memory backend)
    {
        if (!inspection || inspection->backend() != backend)
            inspection = create(inspection ? inspection->pair() : *loaded, backend);
        if (inspection->pair().images()->accepted != options.alsoAccept)
            inspection = create(loaded->withAccepted(options.alsoAccept), backend);
    }
};

struct ImageController::Task {
    std::shared_ptr<PairCache> cache;
    Criteria criteria;
    kernels::Memory backend;
    std::size_t page;
    const core::Metric* extraMetric;
    std::shared_ptr<std::binary_semaphore> frameDrawn = std::make_shared<std::binary_semaphore>(0);
};

ImageController::ImageController(const CriteriaModel& criteria, BackendChoice& backend,
                                 Factory factory)
    : Controller(criteria, backend), m_factory(std::move(factory))
{
}

void ImageController::setPair(std::shared_ptr<const core::LoadedPair> pair)
{
    if (pair) {
        m_cache = std::make_shared<PairCache>(PairCache{std::move(pair), {}, {}});
        compare();
        return;
    }
    m_compareLane.cancel();
    m_frameLane.cancel();
    m_cache.reset();
    if (std::exchange(m_shown, {}))
        emit pairChanged();
}

void ImageController::setPage(std::size_t page)
{
    if (std::exchange(m_page, page) == page || !m_cache)
        return;
    if (awaitsFigures() || outcome().stage != Outcome::Stage::Complete ||
        outcome().result.pages.size() <= page)
        return compare();
    // The outcome covers all pages, so only the marks change.
    m_compareLane.run([this, cache = m_cache, criteria = criteria(), page](const Lane::Job& job) {
        std::ignore = cache->inspection->compare(criteria, job.stop());
        cache->inspection->showMarks(page);
        if (cache->realigned)
            cache->realigned->inspection->showMarks(page);
        job.reply([this] { emit marksChanged(); });
    });
}

void ImageController::setExtraMetric(const core::Metric* metric)
{
    const core::Metric* family = metric ? metric->relatives().data() : nullptr;
    if (std::exchange(m_extraMetric, family) != family && family &&
        !outcome().result.metrics.contains(family->name))
        compare();
}

void ImageController::compare()
{
    if (!m_cache)
        return;

    const Task task{m_cache, criteria(), chosenBackend(),
                    std::min(m_page, m_cache->loaded->images()->pages.size() - 1), m_extraMetric};
    startComparison([this, task](const Lane::Job& job) { evaluate(task, job); });
}

void ImageController::evaluate(const Task& task, const Lane::Job& job)
{
    PairCache& cache = *task.cache;
    Outcome outcome;
    try {
        cache.prepare(m_factory, task.criteria.options, task.backend);
        QElapsedTimer timer;
        timer.start();
        outcome.result = cache.inspection->compare(task.criteria, job.stop());
        outcome.milliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
        outcome.stage = Outcome::Stage::Figures;
        cache.inspection->showMarks(task.page);
        const core::AlignedPair& pair = *cache.inspection->pair().images();
        outcome.facts = factsOf(outcome.result, &pair);
        if (!cache.survey && needsSurveyFirst(pair))
            cache.survey = std::make_shared<core::Survey>(
                cache.inspection->survey(outcome.result, job.stop()));
        outcome.survey = cache.survey;
        if (outcome.result.verdict == core::Verdict::Fail)
            outcome.realigned = cache.realigned;
    } catch (const core::Error& error) {
        outcome = failedOutcome(error.what());
        cache.inspection->hideMarks();
    }
    job.reply([this, inspection = cache.inspection, outcome, drawn = task.frameDrawn] {
        m_frameDrawn = drawn;
        show(inspection, outcome);
    });
    if (outcome.stage == Outcome::Stage::Figures)
        explain(task, std::move(outcome), job);
}

void ImageController::explain(const Task& task, Outcome outcome, const Lane::Job& job)
{
    using core::Extra;
    PairCache& cache = *task.cache;
    std::ignore = task.frameDrawn->try_acquire_for(std::chrono::milliseconds(100));
    cache.inspection->explain(outcome.result, {{Extra::Regions}}, job.stop());
    outcome.survey = cache.survey =
        std::make_shared<core::Survey>(cache.inspection->survey(outcome.result, job.stop()));
    const auto isLayered = [](const core::AlignedPage& page) { return page.layers.size() > 1; };
    if (std::ranges::any_of(cache.loaded->images()->pages, isLayered))
        outcome.layers = judgeLayers(cache.aside(), task.criteria, outcome, job.stop());
    if (!task.criteria.options.channels.empty()) {
        outcome.whole = wholePairOf(
            [&] { return cache.aside().compare(task.criteria.withChannels({}), job.stop()); });
    }
    realign(task, outcome, job.stop());
    outcome.findings = findingsOf(outcome);
    outcome.stage = Outcome::Stage::Regions;
    job.reply([this, outcome] {
        publish(outcome);
        if (outcome.realigned)
            emit marksChanged();
    });

    core::Extras rest{{Extra::Diagnosis, Extra::Suggestion, Extra::Norms}};
    // Those that cover only colour are slow, and for a large pair are measured only on request.
    const bool quick = isSmall(*cache.loaded->images());
    for (const core::Metric& metric : core::allMetrics()) {
        if (!metric.view.empty() && (quick || &metric == task.extraMetric ||
                                     metric.covers == core::Metric::Covers::AllChannels))
            rest.metrics.push_back(&metric);
    }
    cache.inspection->explain(outcome.result, rest, job.stop());
    if (task.criteria.masksAnything()) {
        const Criteria plain = task.criteria.unmasked();
        if (!cache.unmasked || cache.unmasked->first != plain)
            cache.unmasked.emplace(plain, cache.inspection->compare(plain, job.stop()));
        outcome.unmasked = cache.unmasked->second;
    }
    outcome.stage = Outcome::Stage::Complete;
    job.reply([this, outcome] { publish(outcome); });
}

void ImageController::realign(const Task& task, Outcome& outcome, const std::stop_token& stop) const
{
    PairCache& cache = *task.cache;
    const std::vector<core::Change>& changes = outcome.result.image().changes;
    outcome.realigned = cache.realigned = {};
    if (!core::hasMoves(changes))
        return;
    core::LoadedPair pair = cache.inspection->pair();
    pair.content = core::layout::withMovesUndone(*pair.images(), changes);
    const std::shared_ptr<Inspection> inspection = m_factory(std::move(pair), task.backend);
    Criteria criteria = task.criteria;
    criteria.options.allowMoves = false;
    const auto remaining = std::make_shared<Outcome>();
    remaining->result = inspection->compare(criteria, stop);
    inspection->showMarks(task.page);
    outcome.realigned = cache.realigned = {inspection, remaining};
}

void ImageController::show(const std::shared_ptr<Inspection>& inspection, Outcome outcome)
{
    // Both change before anyone is told, so that a result is never read against another pair.
    const bool newPair = std::exchange(m_shown, inspection) != inspection;
    setOutcome(std::move(outcome));
    if (newPair) {
        m_frameLane.cancel();
        emit pairChanged();
    }
    emit outcomeChanged();
    emit marksChanged();
}

void ImageController::frameIsOnScreen()
{
    if (m_frameDrawn)
        std::exchange(m_frameDrawn, {})->release();
}

void ImageController::draw(const FrameOrder& order, const std::optional<FrameOrder>& overview)
{
    if (!m_shown)
        return;
    m_frameLane.run([this, inspection = inspectionFor(order), order,
                     overview](const Lane::Job& job) {
        job.reply([this, frame = inspection->render(order)] { emit frameReady(frame); });
        if (overview)
            job.reply([this, frame = inspection->render(*overview)] { emit overviewReady(frame); });
    });
}

} // namespace deltascope::ui
