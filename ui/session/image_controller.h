#pragma once

#include "ui/session/controller.h"
#include "ui/session/inspection.h"

#include <semaphore>

namespace deltascope::ui {

/// The Controller of a pair of images, which also has its frames drawn.
class ImageController final : public Controller {
    Q_OBJECT
public:
    using Factory = std::function<std::shared_ptr<Inspection>(core::LoadedPair, kernels::Memory)>;

    ImageController(const CriteriaModel& criteria, BackendChoice& backend,
                    Factory factory = Inspection::create);

    ~ImageController() override { m_compareLane.finish(); } // Its jobs use our members.

    /// Null closes the pair. The earlier one stays on show until this one has figures.
    void setPair(std::shared_ptr<const core::LoadedPair> pair);
    /// The page whose marks frames show.
    void setPage(std::size_t page);
    /// One that is measured however large the pair is. May be null.
    void setExtraMetric(const core::Metric* metric);

    /// The pair on show, or null.
    [[nodiscard]] const core::AlignedPair* pair() const
    {
        return m_shown ? m_shown->pair().images() : nullptr;
    }
    /// The pair whose samples such a frame shows. There must be one on show.
    [[nodiscard]] const core::AlignedPair& pairIn(const FrameOrder& order) const
    {
        return *inspectionFor(order)->pair().images();
    }
    /// Where the pair on show is. There must be one.
    [[nodiscard]] kernels::Memory backend() const { return m_shown->backend(); }

    void compare() override;
    /// Replaces any order that has not started. `overview` is for the minimap.
    void draw(const FrameOrder& order, const std::optional<FrameOrder>& overview);
    /// Explaining a comparison waits briefly for this, to leave the cores to its first frame.
    void frameIsOnScreen();

signals:
    void pairChanged();
    void marksChanged(); ///< Frames drawn so far are out of date.
    void frameReady(const Frame& frame);
    void overviewReady(const Frame& frame);

private:
    struct PairCache;
    struct Task;

    [[nodiscard]] const std::shared_ptr<Inspection>& inspectionFor(const FrameOrder& order) const
    {
        return order.realigned && outcome().realigned ? outcome().realigned->inspection : m_shown;
    }
    void realign(const Task& task, Outcome& outcome, const std::stop_token& stop) const;
    void evaluate(const Task& task, const Lane::Job& job);
    void explain(const Task& task, Outcome outcome, const Lane::Job& job);
    void show(const std::shared_ptr<Inspection>& inspection, Outcome outcome);

    Factory m_factory;
    std::shared_ptr<PairCache> m_cache;
    std::shared_ptr<Inspection> m_shown;
    std::size_t m_page = 0;
    const core::Metric* m_extraMetric = nullptr;
    std::shared_ptr<std::binary_semaphore> m_frameDrawn; ///< The latest comparison's.
};

} // namespace deltascope::ui
