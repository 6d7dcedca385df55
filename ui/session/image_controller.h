#pragma once

#include "ui/session/backend_choice.h"
#include "ui/session/inspection.h"
#include "ui/session/outcome.h"

namespace deltascope::ui {

/// Keeps a pair's outcome in step with the criteria, and has its frames drawn. GUI thread only.
class ImageController final : public QObject {
    Q_OBJECT
public:
    using Factory = std::function<std::shared_ptr<Inspection>(core::AlignedPair, kernels::Memory)>;

    ImageController(const CriteriaModel& criteria, BackendChoice& backend,
                    Factory factory = Inspection::create);

    /// Null closes the pair. The earlier one stays on show until this one has figures.
    void setPair(std::shared_ptr<const core::AlignedPair> pair);
    /// The page whose marks frames show.
    void setPage(std::size_t page);

    /// The pair on show, or null.
    [[nodiscard]] const core::AlignedPair* pair() const
    {
        return m_shown ? &m_shown->pair() : nullptr;
    }
    /// Where the pair on show is. There must be one.
    [[nodiscard]] kernels::Memory backend() const { return m_shown->backend(); }
    [[nodiscard]] const Outcome& outcome() const { return m_outcome; }
    [[nodiscard]] bool comparing() const { return m_compareLane.busy(); }
    [[nodiscard]] bool drawing() const { return m_frameLane.busy(); }

    void compare();
    void cancel();
    /// Replaces any order that has not started. `overview` is for the minimap.
    void draw(const FrameOrder& order, const std::optional<FrameOrder>& overview);

signals:
    void pairChanged();
    void outcomeChanged();
    void marksChanged(); ///< Frames drawn so far are out of date.
    void frameReady(const Frame& frame);
    void overviewReady(const Frame& frame);
    void busyChanged();
    void failed(const QString& message);

private:
    struct Bench;
    struct Task;

    void evaluate(const Task& task, const Lane::Job& job);
    void explain(const Task& task, Outcome outcome, const Lane::Job& job);
    void show(const std::shared_ptr<Inspection>& inspection, Outcome outcome);
    void publish(Outcome outcome);

    const CriteriaModel& m_criteria;
    BackendChoice& m_backend;
    Factory m_factory;
    std::shared_ptr<Bench> m_bench;
    std::shared_ptr<Inspection> m_shown;
    std::size_t m_page = 0;
    Outcome m_outcome;
    bool m_outdated = false; ///< The outcome is from before the last change.
    Lane m_compareLane{Lane::Policy::Restart};
    Lane m_frameLane{Lane::Policy::Coalesce};
};

} // namespace deltascope::ui
