#include "ui/panels/display_bar.h"

#include "ui/session/colour_views.h"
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

DisplayBar::DisplayBar(QToolBar& bar, const ImageController& controller, DisplayModel& display,
                       MaskTool& tool)
    : QObject(&bar), m_bar(bar), m_controller(controller), m_display(display), m_tool(tool)
{
    addChoosers();
    addToneControls();
    addViewControls();
    addRatioControls();
    connect(&controller, &ImageController::pairChanged, this, &DisplayBar::refresh);
    connect(&controller, &ImageController::outcomeChanged, this, &DisplayBar::refresh);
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

    m_slots.emplace_back(
        tr("Channel to look at"), QString(),
        [](const State& state) { return state.shown.layer.channels.size() > 1; },
        [this] {
            auto* box = new QComboBox;
            connect(box, &QComboBox::activated, this, [this](int index) {
                m_display.set(&Display::channel,
                              index == 0 ? std::nullopt : std::optional(index - 1));
            });
            return Control{box, [box](const State& state) {
                               QStringList choices{tr("All channels")};
                               for (const std::string& name : state.shown.layer.channels)
                                   choices << toQt(name);
                               const int chosen = state.display.channel.value_or(-1) + 1;
                               setChoices(*box, choices, chosen < choices.size() ? chosen : 0);
                           }};
        });
}

void DisplayBar::addToneControls()
{
    const auto heatMap = [](const State& state) {
        return !state.display.onlySide && isHeatMap(infoOf(state.display.view).drawn);
    };
    const auto picture = [heatMap](const State& state) {
        return state.display.onlySide || (!heatMap(state) && state.display.view != View::Highlight);
    };
    m_slots.emplace_back(tr("Exposure"), tr("Exposure"), picture,
                         [this] { return makeNumber(&Display::exposure, -64, 64, 0.5); });
    m_slots.emplace_back(tr("Offset"), tr("Offset"), picture,
                         [this] { return makeNumber(&Display::offset, -99, 99, 0.1); });
    m_slots.emplace_back(tr("The samples are linear light"), QString(), picture, [this] {
        return makeCheck(tr("Linear"), &Display::srgb,
                         [](const State& state) { return state.request.tone.linear; });
    });
    const auto showsColour = [picture](const State& state) {
        return picture(state) && colourViewFor(state.display, state.shown, state.request);
    };
    m_slots.emplace_back(tr("How colours are shown"), tr("Display"), showsColour,
                         [this] { return makeColourChoice(); });
    const auto ranges = [](const State&) {
        return QStringList{tr("Most errors"), tr("Largest error"), tr("Full scale")};
    };
    m_slots.emplace_back(tr("Where the colour map ends"), tr("Range"), heatMap, [this, ranges] {
        return makeChoice(&Display::range, ranges,
                          [](const State& state) { return static_cast<int>(state.display.range); });
    });
    m_slots.emplace_back(tr("Logarithmic colour map"), QString(), heatMap, [this] {
        return makeCheck(tr("Log"), &Display::logarithmic,
                         [](const State& state) { return state.request.stretch > 0; });
    });
    m_slots.emplace_back(tr("Gain"), tr("Gain"), heatMap,
                         [this] { return makeNumber(&Display::gain, 0.01, 65536, 1); });
}

DisplayBar::Control DisplayBar::makeColourChoice()
{
    // A picture that is made for a screen has only the first view, which is then sRGB, and the
    // last.
    const auto hasAllViews = [this](const State& state) {
        const core::AlignedPair& pair = *m_controller.pair();
        return core::holdsLight(pair.reference.colourTags, state.request.tone.linear) ||
               core::holdsLight(pair.test.colourTags, state.request.tone.linear);
    };
    auto* box = new QComboBox;
    connect(box, &QComboBox::activated, this, [this, box](int index) {
        m_display.set(&Display::colourView,
                      index + 1 == box->count() ? colourViews().views.size() - 1 : index);
    });
    return {box, [=](const State& state) {
                const std::size_t chosen = state.display.colourView;
                if (hasAllViews(state))
                    setChoices(*box, namesOf(colourViews().views), static_cast<qsizetype>(chosen));
                else
                    setChoices(*box, {tr("sRGB"), tr("False colour")},
                               chosen > 0 && chosen + 1 == colourViews().views.size() ? 1 : 0);
            }};
}

DisplayBar::Control DisplayBar::makeShare(double Display::* member)
{
    constexpr int steps = 200;
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(0, steps);
    slider->setFixedWidth(110);
    connect(slider, &QSlider::valueChanged, this, [this, member](int value) {
        m_display.set(member, static_cast<double>(value) / steps);
    });
    return {slider,
            [=](const State& state) { slider->setValue(qRound(state.display.*member * steps)); }};
}

void DisplayBar::addViewControls()
{
    const auto shows = [](View view) {
        return [view](const State& state) {
            return !state.display.onlySide && state.display.view == view;
        };
    };
    m_slots.emplace_back(tr("Position of the wipe"), tr("Line"), shows(View::Wipe),
                         [this] { return makeShare(&Display::split); });
    m_slots.emplace_back(tr("How much of the test shows"), tr("Test's opacity"), shows(View::Blend),
                         [this] { return makeShare(&Display::blend); });
    m_slots.emplace_back(tr("Blink twice a second"), QString(), shows(View::Flip),
                         [this] { return makeCheck(tr("Timed"), &Display::flipTimed); });

    const auto hasMoves = [this](const State& state) {
        return m_controller.outcome().realigned && state.display.view != View::Reference &&
               state.display.view != View::Test;
    };
    m_slots.emplace_back(
        tr("Show the test in step with the reference, so that only true changes stand out"),
        QString(), hasMoves,
        [this] { return makeCheck(tr("Follow moves"), &Display::followMoves); });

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
        return state.request.view == kernels::FrameView::Ratio && state.shown.layer.integer;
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
    if (!m_controller.pair())
        return;
    const Display& display = m_display.current();
    const int choices =
        1 + static_cast<int>(ShownLayer(*m_controller.pair(), display).layer.channels.size());
    const int next = (display.channel.value_or(-1) + 1 + by + choices) % choices;
    m_display.set(&Display::channel, next == 0 ? std::nullopt : std::optional(next - 1));
}

void DisplayBar::refresh()
{
    if (!m_controller.pair())
        return;
    const ShownLayer shown(*m_controller.pair(), m_display.current());
    const kernels::FrameRequest request =
        requestFor(m_display.current(), shown, m_controller.outcome());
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
