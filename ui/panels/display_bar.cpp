#include "ui/panels/display_bar.h"

#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QSlider>

namespace deltascope::ui {
namespace {

void setChoices(QComboBox& box, const QStringList& choices, qsizetype current)
{
    bool same = box.count() == choices.size();
    for (int i = 0; same && i < box.count(); ++i)
        same = box.itemText(i) == choices[i];
    if (!same) {
        box.clear();
        box.addItems(choices);
    }
    box.setCurrentIndex(static_cast<int>(current));
}

template <class Named>
QStringList namesOf(const std::vector<Named>& things)
{
    QStringList names;
    for (const Named& thing : things)
        names << toQt(thing.name);
    return names;
}

} // namespace

DisplayBar::DisplayBar(QToolBar& bar, const ImageController& controller, CriteriaModel& criteria,
                       DisplayModel& display, MaskTool& tool)
    : QObject(&bar), m_bar(bar), m_controller(controller), m_criteria(criteria), m_display(display),
      m_tool(tool)
{
    addChoosers();
    addToneControls();
    addViewControls();
    addRatioControls();
    connect(&controller, &ImageController::pairChanged, this, &DisplayBar::refresh);
    connect(&criteria, &CriteriaModel::changed, this, &DisplayBar::refresh);
    connect(&display, &DisplayModel::changed, this, &DisplayBar::refresh);
    connect(&tool, &MaskTool::changed, this, &DisplayBar::refresh);
}

void DisplayBar::fill(std::size_t index)
{
    Slot& slot = m_slots[index];
    QWidget* widget = named(slot.control.emplace(slot.make()).widget, slot.name);
    widget->setToolTip(slot.name);
    // A click leaves the focus in the viewer, where the single keys work, unless there is typing to
    // do.
    if (auto* spinner = qobject_cast<QAbstractSpinBox*>(widget))
        spinner->setKeyboardTracking(false);
    else
        widget->setFocusPolicy(Qt::TabFocus);
    if (auto* box = qobject_cast<QComboBox*>(widget))
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    const auto later = std::span(m_slots).subspan(index + 1);
    const auto next =
        std::ranges::find_if(later, [](const Slot& other) { return other.control.has_value(); });
    QAction* before = next == later.end() ? nullptr : next->parts.front();
    if (!slot.label.isEmpty())
        slot.parts << m_bar.insertWidget(before, makeLabel(slot.label, Look::Secondary));
    slot.parts << m_bar.insertWidget(before, widget);

    QWidget* previous = nullptr;
    for (const Slot& each : m_slots) {
        if (each.control && previous)
            QWidget::setTabOrder(previous, each.control->widget);
        previous = each.control ? each.control->widget : previous;
    }
}

template <class Value>
DisplayBar::Control DisplayBar::makeChoice(Value Display::* member,
                                           std::function<QStringList(const State&)> names,
                                           std::function<qsizetype(const State&)> current)
{
    auto* box = new QComboBox;
    connect(box, &QComboBox::activated, this,
            [this, member](int index) { m_display.set(member, static_cast<Value>(index)); });
    return {box, [box, names = std::move(names), current = std::move(current)](const State& state) {
                setChoices(*box, names(state), current(state));
            }};
}

template <class Value>
DisplayBar::Control DisplayBar::makeCheck(const QString& text, Value Display::* member,
                                          const Condition& checked)
{
    auto* box = new QCheckBox(text);
    connect(box, &QCheckBox::clicked, this, [this, member](bool on) { m_display.set(member, on); });
    return {box, [=](const State& state) {
                box->setChecked(checked ? checked(state)
                                        : static_cast<bool>(state.display.*member));
            }};
}

DisplayBar::Control DisplayBar::makeNumber(double Display::* member, double least, double most,
                                           double step)
{
    auto* number = new QDoubleSpinBox;
    number->setRange(least, most);
    number->setSingleStep(step);
    connect(number, &QDoubleSpinBox::valueChanged, this,
            [this, member](double value) { m_display.set(member, value); });
    return {number, [=](const State& state) { number->setValue(state.display.*member); }};
}

void DisplayBar::addChoosers()
{
    const auto pages = [this](const State&) { return namesOf(m_controller.pair()->pages); };
    m_slots.emplace_back(
        tr("Page"), QString(),
        [this](const State&) { return m_controller.pair()->pages.size() > 1; },
        [this, pages] {
            return makeChoice(&Display::page, pages,
                              [](const State& state) { return state.shown.pageIndex; });
        });
    m_slots.emplace_back(
        tr("Layer"), QString(),
        [](const State& state) { return state.shown.page.layers.size() > 1; },
        [this] {
            return makeChoice(
                &Display::layer,
                [](const State& state) { return namesOf(state.shown.page.layers); },
                [](const State& state) { return state.shown.layerIndex; });
        });

    const auto listChannels = [this](const State& state) {
        QStringList choices{tr("All channels")};
        for (const std::string& name : state.shown.layer.channels)
            choices << toQt(name);
        const QString chosen = toQt(core::joined(m_criteria.options().channels));
        if (!chosen.isEmpty() && !choices.contains(chosen))
            choices << chosen;
        setChoices(*m_channel, choices, std::max<qsizetype>(choices.indexOf(chosen), 0));
    };
    m_slots.emplace_back(
        tr("Channel of interest"), QString(), [](const State&) { return true; },
        [this, listChannels] {
            m_channel = new QComboBox;
            connect(m_channel, &QComboBox::activated, this, &DisplayBar::chooseChannel);
            return Control{m_channel, listChannels};
        });
}

void DisplayBar::addToneControls()
{
    const auto heatMap = [](const State& state) {
        return isHeatMap(infoOf(state.display.view).drawn);
    };
    const auto picture = [heatMap](const State& state) {
        return !heatMap(state) && state.display.view != View::Highlight;
    };
    m_slots.emplace_back(tr("Exposure"), tr("Exposure"), picture,
                         [this] { return makeNumber(&Display::exposure, -64, 64, 0.5); });
    m_slots.emplace_back(tr("Offset"), tr("Offset"), picture,
                         [this] { return makeNumber(&Display::offset, -99, 99, 0.1); });
    m_slots.emplace_back(
        tr("Show linear samples through the sRGB curve"), QString(), picture, [this] {
            return makeCheck(tr("sRGB"), &Display::srgb,
                             [](const State& state) { return state.request.tone.linear; });
        });
    m_slots.emplace_back(tr("Gain"), tr("Gain"), heatMap,
                         [this] { return makeNumber(&Display::gain, 0.01, 65536, 1); });
    m_slots.emplace_back(tr("End the colour map at the largest error"), QString(), heatMap,
                         [this] { return makeCheck(tr("Auto-range"), &Display::autoRange); });
}

void DisplayBar::addViewControls()
{
    const auto mixes = [](const State& state) {
        return state.display.view == View::Wipe || state.display.view == View::Blend;
    };
    m_slots.emplace_back(tr("Position of the wipe or blend"), tr("Mix"), mixes, [this] {
        constexpr int steps = 200;
        auto* split = new QSlider(Qt::Horizontal);
        split->setRange(0, steps);
        split->setFixedWidth(130);
        connect(split, &QSlider::valueChanged, this, [this](int value) {
            m_display.set(&Display::split, static_cast<double>(value) / steps);
        });
        return Control{split, [split](const State& state) {
                           split->setValue(qRound(state.display.split * steps));
                       }};
    });

    const auto flips = [](const State& state) { return state.display.view == View::Flip; };
    m_slots.emplace_back(tr("Flip twice a second"), QString(), flips,
                         [this] { return makeCheck(tr("Timed"), &Display::flipTimed); });

    const auto paints = [this](const State&) { return m_tool.paints(); };
    m_slots.push_back(
        {tr("Brush size"), tr("Brush"), paints, [this] {
             auto* brush = new QSpinBox;
             brush->setRange(1, MaskTool::largestBrush);
             brush->setSuffix(tr(" px"));
             connect(brush, &QSpinBox::valueChanged, &m_tool, &MaskTool::setBrushSize);
             return Control{brush,
                            [this, brush](const State&) { brush->setValue(m_tool.brushSize()); }};
         }});
}

void DisplayBar::addRatioControls()
{
    const auto dividesIntegers = [](const State& state) {
        return state.display.view == View::Ratio && state.shown.layer.integer;
    };
    const auto roundings = [](const State&) {
        return QStringList{tr("Ties to even"), tr("Ties away"), tr("Toward zero")};
    };
    m_slots.emplace_back(tr("Rounding"), tr("Round"), dividesIntegers, [this, roundings] {
        return makeChoice(&Display::rounding, roundings, [](const State& state) {
            return static_cast<int>(state.display.rounding);
        });
    });
    m_slots.emplace_back(tr("Scale: the ratio is rounded in steps of 2 to this power"), tr("Scale"),
                         dividesIntegers, [this] {
                             auto* scale = new QSpinBox;
                             scale->setRange(-kernels::maxScale, kernels::maxScale);
                             connect(scale, &QSpinBox::valueChanged, this,
                                     [this](int value) { m_display.set(&Display::scale, value); });
                             return Control{scale, [scale](const State& state) {
                                                scale->setValue(state.request.scale);
                                            }};
                         });
}

void DisplayBar::stepChannel(int by)
{
    if (m_channel && m_controller.pair())
        chooseChannel((m_channel->currentIndex() + by + m_channel->count()) % m_channel->count());
}

void DisplayBar::chooseChannel(int index)
{
    const std::vector<std::string>& names =
        ShownLayer(*m_controller.pair(), m_display.current()).layer.channels;
    if (std::cmp_greater(index, names.size()))
        return; // The entry for a choice that was made elsewhere.
    core::Options options = m_criteria.options();
    options.channels = index == 0 ? std::vector<std::string>() : std::vector{names[index - 1]};
    m_criteria.editOptions(tr("Choose the channel"), std::move(options));
}

void DisplayBar::refresh()
{
    if (!m_controller.pair())
        return;
    const ShownLayer shown(*m_controller.pair(), m_display.current());
    const kernels::FrameRequest request =
        requestFor(m_display.current(), shown, m_controller.outcome().result);
    const State state{m_display.current(), shown, request};
    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        const Slot& slot = m_slots[i];
        const bool seen = slot.seen(state);
        if (seen && !slot.control)
            fill(i);
        if (seen) {
            const QSignalBlocker quiet(slot.control->widget);
            slot.control->update(state);
        }
        for (QAction* part : slot.parts)
            part->setVisible(seen);
    }
}

} // namespace deltascope::ui
