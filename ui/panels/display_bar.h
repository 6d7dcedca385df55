#pragma once

#include "ui/session/image_controller.h"
#include "ui/viewer/display.h"
#include "ui/viewer/mask_tool.h"

#include <QToolBar>

namespace deltascope::ui {

/// The page, layer and channel on show, and the controls that matter in the current view.
class DisplayBar final : public QObject {
    Q_OBJECT
public:
    DisplayBar(QToolBar& bar, const ImageController& controller, DisplayModel& display,
               MaskTool& tool);

    /// Looks at the next channel, and after the last all of them.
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

    Control makeColourChoice();
    Control makeShare(double Display::* member);
    void fill(std::size_t index);
    void addChoosers();
    void addToneControls();
    void addViewControls();
    void addRatioControls();

    void refresh();

    QToolBar& m_bar;
    const ImageController& m_controller;

    DisplayModel& m_display;
    MaskTool& m_tool;

    std::vector<Slot> m_slots;
};

} // namespace deltascope::ui
