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

    using Condition = std::function<bool(const State&)>;

    struct Control {
        QWidget* widget;
        std::function<void(const State&)> update; ///< Sets the widget from the state.
    };

    /// A place in the bar. Its control is made when it is first to be seen.
    struct Slot {
        QString name;
        QString label;
        Condition seen;
        std::function<Control()> make;
        std::optional<Control> control{};
        QList<QAction*> parts{};
    };

    template <class Value>
    Control makeChoice(Value Display::* member, std::function<QStringList(const State&)> names,
                       std::function<qsizetype(const State&)> current);
    template <class Value>
    Control makeCheck(const QString& text, Value Display::* member, const Condition& checked = {});
    Control makeNumber(double Display::* member, double least, double most, double step);

    void fill(std::size_t index);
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
    QComboBox* m_channel = nullptr;
    std::vector<Slot> m_slots;
};

} // namespace deltascope::ui
