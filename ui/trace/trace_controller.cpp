#include "ui/trace/trace_controller.h"

#include "core/compare/backend.h"

namespace deltascope::ui {

void TraceController::setPair(std::shared_ptr<const LoadedTraces> traces)
{
    m_traces = std::move(traces);
    compare();
    if (!m_traces) {
        cancelJobs();
        m_model.reset();
        emit modelChanged();
    }
}

void TraceController::compare()
{
    if (!m_traces)
        return;
    const bool onDevice = chosenBackend() == kernels::Memory::Device;
    startComparison(
        [this, traces = m_traces, options = criteria().options, onDevice](const Lane::Job& job) {
            const auto compared = [&](std::span<const core::Extra> extras) {
                return core::runOn(onDevice, [&](auto& context) {
                    return core::TracePair(context, traces->reference, traces->test, options,
                                           extras, job.stop());
                });
            };
            try {
                const auto model = std::make_shared<const core::PlotModel>(compared({}));
                const bool fails = model->pair().result().verdict == core::Verdict::Fail;
                job.reply([this, model, fails] {
                    show(model, {model->pair().result(),
                                 {},
                                 fails ? Outcome::Stage::Regions : Outcome::Stage::Complete});
                });
                if (fails) {
                    const core::TracePair explained =
                        compared(std::array{core::Extra::Diagnosis, core::Extra::Suggestion});
                    job.reply([this, explained] { publish({explained.result(), {}}); });
                }
            } catch (const core::Error& error) {
                job.reply([this, outcome = failedOutcome(error.what())] { show({}, outcome); });
            }
        });
}

void TraceController::show(std::shared_ptr<const core::PlotModel> model, Outcome outcome)
{
    cancelFrames();
    m_model = std::move(model);
    setOutcome(std::move(outcome));
    emit modelChanged();
    emit outcomeChanged();
}

void TraceController::draw(const PlotOrder& order)
{
    startFrame([this, model = m_model, order](const Lane::Job& job) {
        const Plotted plotted{
            model, order,
            model->frame(order.signal, order.component, order.range, order.width, job.stop())};
        job.reply([this, plotted] { emit frameReady(plotted); });
    });
}

} // namespace deltascope::ui
