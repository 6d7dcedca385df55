#pragma once

#include "ui/export/exporter.h"
#include "ui/viewer/image_viewer.h"
#include "ui/window/page.h"

#include <QTimer>

namespace deltascope::ui {

class DisplayBar;
class Legend;
class Probe;
class ViewerInput;

/// The viewer of an image pair with its toolbars, probe and legend.
class ImagePage final : public Page {
    Q_OBJECT
public:
    ImagePage(CriteriaModel& criteria, BackendChoice& backend, Exporter& exporter,
              PresenterKind presenter);
    ~ImagePage() override;

    [[nodiscard]] ImageController& controller() override { return m_controller; }
    [[nodiscard]] DisplayModel& display() { return m_display; }
    [[nodiscard]] ImageViewer& viewer() { return *m_viewer; }

    [[nodiscard]] QToolBar* toolBar() override { return m_views; }
    void setPair(const LoadedPair& pair) override;
    void goToRegion(std::size_t region) override;
    void goToChannel(std::size_t channel) override;
    [[nodiscard]] QImage snapshot() override;
    [[nodiscard]] QString status() override;
    [[nodiscard]] ShortcutSheet::Gestures gestures() const override;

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
    void followDisplay();
    void updateFooter();

    CriteriaModel& m_criteria;
    Exporter& m_exporter;
    DisplayModel m_display;
    MaskTool m_tool;
    ImageController m_controller;
    QTimer m_flipTimer;
    ImageViewer* m_viewer;
    ViewerInput* m_input;
    DisplayBar* m_displayBar = nullptr;
    QToolBar* m_views;
    Probe* m_probe;
    Legend* m_legend;
};

} // namespace deltascope::ui
