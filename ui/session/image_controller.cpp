#include "ui/session/image_controller.h"

#include "core/data/error.h"

#include <QElapsedTimer>

namespace deltascope::ui {

/// What the comparing thread keeps from one job to the next for one pair.
struct ImageController::Bench {
    std::shared_ptr<const core::AlignedPair> loaded;
    std::shared_ptr<Inspection> inspection;
    std::optional<std::pair<Criteria, core::PairResult>> unmasked;

    /// If the accepted images cannot be read, this throws but still leaves an inspection to show.
    void prepare(const Factory& create, const core::Options& options, kernels::Memory backend)
    {
        if (!inspection || inspection->backend() != backend)
            inspection = create(inspection ? inspection->pair() : *loaded, backend);
        if (inspection->pair().accepted != options.alsoAccept)
            inspection = create(core::withAccepted(*loaded, options.alsoAccept), backend);
    }
};

struct ImageController::Task {
    std::shared_ptr<Bench> bench;
    Criteria criteria;
    kernels::Memory backend;
    std::size_t page;
    std::shared_ptr<std::binary_semaphore> frameDrawn = std::make_shared<std::binary_semaphore>(0);
};

ImageController::ImageController(const CriteriaModel& criteria, BackendChoice& backend,
                                 Factory factory)
    : Controller(criteria, backend), m_factory(std::move(factory))
{
}

void ImageController::setPair(std::shared_ptr<const core::AlignedPair> pair)
{
    if (pair) {
        m_bench = std::make_shared<Bench>(Bench{std::move(pair), {}, {}});
        compare();
        return;
    }
    cancelJobs();
    m_bench.reset();
    if (std::exchange(m_shown, {}))
        emit pairChanged();
}

void ImageController::setPage(std::size_t page)
{
    if (std::exchange(m_page, page) != page)
        compare();
}

void ImageController::compare()
{
    if (!m_bench)
        return;

    const Task task{m_bench, criteria(), chosenBackend(),
                    std::min(m_page, m_bench->loaded->pages.size() - 1)};
    startComparison([this, task](const Lane::Job& job) { evaluate(task, job); });
}

void ImageController::evaluate(const Task& task, const Lane::Job& job)
{
    Bench& bench = *task.bench;
    Outcome outcome;
    try {
        bench.prepare(m_factory, task.criteria.options, task.backend);
        QElapsedTimer timer;
        timer.start();
        outcome.result = bench.inspection->compare(task.criteria, job.stop());
        outcome.milliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
        outcome.stage = Outcome::Stage::Figures;
        bench.inspection->showMarks(task.page, job.stop());
    } catch (const core::Error& error) {
        outcome = failedOutcome(error.what());
        bench.inspection->hideMarks();
    }
    job.reply([this, inspection = bench.inspection, outcome, drawn = task.frameDrawn] {
        m_frameDrawn = drawn;
        show(inspection, outcome);
    });
    if (outcome.stage == Outcome::Stage::Figures)
        explain(task, std::move(outcome), job);
}

void ImageController::explain(const Task& task, Outcome outcome, const Lane::Job& job)
{
    using core::Extra;
    Bench& bench = *task.bench;
    std::ignore = task.frameDrawn->try_acquire_for(std::chrono::milliseconds(100));
    for (const Extra extra : {Extra::Regions, Extra::Histogram})
        bench.inspection->add(extra, outcome.result, job.stop());
    outcome.stage = Outcome::Stage::Regions;
    job.reply([this, outcome] { publish(outcome); });

    for (const Extra extra : {Extra::Diagnosis, Extra::Suggestion, Extra::Ssim})
        bench.inspection->add(extra, outcome.result, job.stop());
    if (task.criteria.masksAnything()) {
        const Criteria plain = task.criteria.unmasked();
        if (!bench.unmasked || bench.unmasked->first != plain)
            bench.unmasked.emplace(plain, bench.inspection->compare(plain, job.stop()));
        outcome.unmasked = bench.unmasked->second;
    }
    outcome.stage = Outcome::Stage::Complete;
    job.reply([this, outcome] { publish(outcome); });
}

void ImageController::show(const std::shared_ptr<Inspection>& inspection, Outcome outcome)
{
    // Both change before anyone is told, so that a result is never read against another pair.
    const bool newPair = std::exchange(m_shown, inspection) != inspection;
    setOutcome(std::move(outcome));
    if (newPair) {
        cancelFrames();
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
    startFrame([this, inspection = m_shown, order, overview](const Lane::Job& job) {
        job.reply([this, frame = inspection->render(order)] { emit frameReady(frame); });
        if (overview)
            job.reply([this, frame = inspection->render(*overview)] { emit overviewReady(frame); });
    });
}

} // namespace deltascope::ui
