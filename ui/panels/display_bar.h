#pragma once

#include "ui/session/image_controller.h"
#include "ui/viewer/display.h"
#include "ui/viewer/mask_tool.h"

#include <QToolBar>

class QComboBox;

namespace deltascope::ui {

/// The page, layer and channel on show, and the controls that matter in the current view.
class DisplayBar final : public QObject {
    Q_OBJECT
public:
    DisplayBar(QToolBar& bar, const ImageController& controller, CriteriaModel& criteria,
               DisplayModel& display, MaskTool& tool);

    /// The next channel of interest, and after the last all of them.
    void stepChannel(int by);

private:
    struct State {
        const Display& display;
        const ShownLayer& shown;
        const kernels::FrameRequest& request;
    };

    /// Sets a control from the state, and says whether it is to be seen.
    using Update = std::function<bool(const State&)>;

    void addControl(const QString& name, const QString& label, QWidget* control, Update update);
    void addNumber(const QString& name, double Display::* member, double limit, double step,
                   bool forHeatMaps);
    void addChoosers();
    void addToneControls();
    void addViewControls();
    void addRatioControls();
    void chooseChannel(int index);
    void refresh();

    QToolBar& m_bar;
    const ImageController& m_controller;
    CriteriaModel& m_criteria;
    DisplayModel& m_display;
    MaskTool& m_tool;
    QComboBox* m_channel;
    std::vector<std::function<void(const State&)>> m_updates;
};

} // namespace deltascope::ui
