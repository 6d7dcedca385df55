#include "ui/plots/trace_controller.h"

#include "core/engine/comparison.h"

namespace deltascope::ui {

void TraceController::setPair(std::shared_ptr<const core::LoadedPair> traces)
{
    m_traces = std::move(traces);
    compare();
    if (!m_traces) {
        m_compareLane.cancel();
        m_frameLane.cancel();
        m_model.reset();
        emit modelChanged();
    }
}

void TraceController::compare()
{
    if (!m_traces)
        return;
    startComparison([this, traces = m_traces, options = criteria().options,
                     backend = chosenBackend()](const Lane::Job& job) {
        try {
            core::Comparison comparison(*traces, backend);
            const core::PairResult result = comparison.evaluate(options, job.stop());
            const auto model = std::make_shared<const core::PlotModel>(comparison.traces(result));
            Outcome outcome{model->pair().result(), {}, Outcome::Stage::Regions};
            outcome.facts = factsOf(outcome.result, nullptr);
            outcome.findings = findingsOf(outcome);
            job.reply([this, model, outcome] { show(model, outcome); });

            comparison.explain(outcome.result, {{core::Extra::Diagnosis, core::Extra::Suggestion}},
                               job.stop());
            if (!options.channels.empty()) {
                outcome.whole = wholePairOf([&] {
                    return core::Comparison(*traces).evaluate(
                        Criteria{options, {}}.withChannels({}).options, job.stop());
                });
            }
            outcome.stage = Outcome::Stage::Complete;
            job.reply([this, outcome] { publish(outcome); });
        } catch (const core::Error& error) {
            job.reply([this, outcome = failedOutcome(error.what())] { show({}, outcome); });
        }
    });
}

void TraceController::show(std::shared_ptr<const core::PlotModel> model, Outcome outcome)
{
    m_frameLane.cancel();
    m_model = std::move(model);
    setOutcome(std::move(outcome));
    emit modelChanged();
    emit outcomeChanged();
}

void TraceController::draw(const core::TraceView& view, int width)
{
    m_frameLane.run([this, model = m_model, view, width](const Lane::Job& job) {
        const Plotted plotted{model, core::sceneOf(*model, view, width, job.stop())};
        job.reply([this, plotted] { emit frameReady(plotted); });
    });
}

} // namespace deltascope::ui
