#pragma once

#include "ui/plots/trace_plot.h"
#include "ui/window/pair_screen.h"

namespace deltascope::ui {

class CursorReadout;

/// The plots of a pair of traces with their toolbar, their list of signals and their cursors.
class TraceScreen final : public PairScreen {
    Q_OBJECT
public:
    TraceScreen(CriteriaModel& criteria, BackendChoice& backend);
    ~TraceScreen() override;

    [[nodiscard]] TraceController& controller() override { return m_controller; }
    [[nodiscard]] TracePlot& plot() { return *m_plot; }

    void setPair(const OpenPair& pair) override;
    void goToFinding(const Finding& finding) override;
    void goToChannel(std::size_t index, const core::ChannelResult& channel) override;
    void goToPlace(core::Point place) override;
    [[nodiscard]] QImage snapshot() override { return m_plot->grab().toImage(); }
    [[nodiscard]] QString status() override;
    [[nodiscard]] Gestures gestures() const override;

private:
    void addCommands(QToolBar& bar);
    void addStyleCommands(QMenu& menu, QToolBar& bar);
    void addScaleCommands(QMenu& menu, QToolBar& bar);
    [[nodiscard]] QWidget* makeSignalPanel(CriteriaModel& criteria);
    void stepSignal(int by);

    TraceController m_controller;
    TracePlot* m_plot;
    CursorReadout* m_readout;
};

} // namespace deltascope::ui
