#pragma once

#include "core/image/tools.h"
#include "ui/export/exporter.h"
#include "ui/viewer/image_viewer.h"
#include "ui/window/pair_screen.h"

#include <QTimer>

namespace deltascope::ui {

class DisplayBar;
class Legend;
class Probe;
class ViewerInput;

/// The viewer of an image pair with its toolbars, probe and legend.
class ImageScreen final : public PairScreen {
    Q_OBJECT
public:
    ImageScreen(CriteriaModel& criteria, BackendChoice& backend, Exporter& exporter,
                PresenterKind presenter);
    ~ImageScreen() override;

    [[nodiscard]] ImageController& controller() override { return m_controller; }
    [[nodiscard]] DisplayModel& display() { return m_display; }
    [[nodiscard]] ImageViewer& viewer() { return *m_viewer; }
    /// Until this is first called, each pair opens in the view that suits it.
    void setView(View view);

    [[nodiscard]] QToolBar* toolBar() override { return m_views; }
    [[nodiscard]] bool needsToolBar() const override { return !m_display.current().onlySide; }
    void setPair(const OpenPair& pair) override;
    void goToFinding(const Finding& finding) override;
    void goToChannel(std::size_t index, const core::ChannelResult& channel) override;
    void goToPlace(core::Point place) override;
    [[nodiscard]] QImage snapshot() override;
    [[nodiscard]] QString status() override;
    [[nodiscard]] Gestures gestures() const override;

protected:
    /// Watches the whole application for the Shift key.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    // In image_commands.cpp.
    void addViewCommands(QToolBar& views);
    void addToneCommands();
    void addMaskCommands(QToolBar& tools);
    void addMaskFileCommands(QMenu& menu);
    void addGoCommands(QToolBar& tools);

    [[nodiscard]] core::Size maskSize() const;
    void goToPixel(core::Point pixel);
    /// Passes on the least and greatest sample of the picture's visible channels: the reference's
    /// while only that is on show, and else the test's.
    void findExtremes(std::function<void(const core::ChannelStatistics&, const core::Layer&)> take);
    /// The next layer that has an error, or where none has, the next of all.
    void stepLayer(int by);
    void openOnChangedLayer();
    void chooseFirstView();
    void followDisplay();
    void updateFooter();

    CriteriaModel& m_criteria;
    Exporter& m_exporter;
    DisplayModel m_display;
    MaskTool m_tool;
    ImageController m_controller;
    QTimer m_flipTimer;
    QTimer m_shiftTimer; ///< Runs while Shift may still become part of another key.
    QList<QAction*> m_needPair;
    bool m_viewIsChosen = false;
    bool m_viewSuitsPair = false;
    ImageViewer* m_viewer;
    ViewerInput* m_input;
    DisplayBar* m_displayBar = nullptr;
    QToolBar* m_views;
    Probe* m_probe;
    Legend* m_legend;
    Lane m_extremesLane{Lane::Policy::Restart};
};

} // namespace deltascope::ui
