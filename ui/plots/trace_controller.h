#pragma once

#include "core/trace/plot/scene.h"
#include "ui/session/controller.h"
#include "ui/session/pair_loader.h"

namespace deltascope::ui {

/// A finished scene, with the model that it was made from.
struct Plotted {
    std::shared_ptr<const core::PlotModel> model; ///< Null before the first frame.
    core::PlotScene scene;
};

/// The Controller of a pair of traces.
class TraceController final : public Controller {
    Q_OBJECT
public:
    TraceController(const CriteriaModel& criteria, BackendChoice& backend)
        : Controller(criteria, backend)
    {
    }

    /// Null closes the pair.
    void setPair(std::shared_ptr<const core::LoadedPair> traces);
    /// That of the outcome, or null if the pair could not be compared.
    [[nodiscard]] const core::PlotModel* model() const { return m_model.get(); }

    void compare() override;
    /// `width` is in device pixels.
    void draw(const core::TraceView& view, int width);

signals:
    void modelChanged();
    void frameReady(const Plotted& plotted);

private:
    void show(std::shared_ptr<const core::PlotModel> model, Outcome outcome);

    std::shared_ptr<const core::LoadedPair> m_traces;
    std::shared_ptr<const core::PlotModel> m_model;
};

} // namespace deltascope::ui
