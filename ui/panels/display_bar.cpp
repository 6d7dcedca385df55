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

bool showsPicture(View view)
{
    return !isHeatMap(infoOf(view).drawn) && view != View::Highlight;
}

} // namespace

DisplayBar::DisplayBar(QToolBar& bar, const ImageController& controller, CriteriaModel& criteria,
                       DisplayModel& display, MaskTool& tool)
    : QObject(&bar), m_bar(bar), m_controller(controller), m_criteria(criteria), m_display(display),
      m_tool(tool), m_channel(new QComboBox)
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

void DisplayBar::addControl(const QString& name, const QString& label, QWidget* control,
                            Update update)
{
    control->setObjectName(name);
    control->setAccessibleName(name);
    control->setToolTip(name);
    // A click leaves the focus in the viewer, where the single keys work, unless there is typing to
    // do.
    if (!qobject_cast<QAbstractSpinBox*>(control))
        control->setFocusPolicy(Qt::TabFocus);
    if (auto* box = qobject_cast<QComboBox*>(control))
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    if (auto* spinner = qobject_cast<QAbstractSpinBox*>(control))
        spinner->setKeyboardTracking(false);

    QList<QAction*> parts;
    if (!label.isEmpty())
        parts << m_bar.addWidget(makeLabel(label, Look::Secondary));
    parts << m_bar.addWidget(control);
    m_updates.emplace_back([control, parts, update = std::move(update)](const State& state) {
        const QSignalBlocker quiet(control);
        const bool visible = update(state);
        for (QAction* part : parts)
            part->setVisible(visible);
    });
}

void DisplayBar::addChoosers()
{
    auto* page = new QComboBox;
    connect(page, &QComboBox::activated, this,
            [this](int index) { m_display.set(&Display::page, index); });
    addControl(tr("Page"), {}, page, [this, page](const State& state) {
        setChoices(*page, namesOf(m_controller.pair()->pages),
                   static_cast<qsizetype>(state.shown.pageIndex));
        return page->count() > 1;
    });

    auto* layer = new QComboBox;
    connect(layer, &QComboBox::activated, this,
            [this](int index) { m_display.set(&Display::layer, index); });
    addControl(tr("Layer"), {}, layer, [layer](const State& state) {
        setChoices(*layer, namesOf(state.shown.page.layers),
                   static_cast<qsizetype>(state.shown.layerIndex));
        return layer->count() > 1;
    });

    connect(m_channel, &QComboBox::activated, this, &DisplayBar::chooseChannel);
    addControl(tr("Channel of interest"), {}, m_channel, [this](const State& state) {
        QStringList choices{tr("All channels")};
        for (const std::string& name : state.shown.layer.channels)
            choices << toQt(name);
        const QString chosen = toQt(core::joined(m_criteria.options().channels));
        if (!chosen.isEmpty() && !choices.contains(chosen))
            choices << chosen;
        setChoices(*m_channel, choices, std::max<qsizetype>(choices.indexOf(chosen), 0));
        return true;
    });
}

void DisplayBar::addNumber(const QString& name, double Display::* member, double limit, double step,
                           bool forHeatMaps)
{
    auto* number = new QDoubleSpinBox;
    number->setRange(forHeatMaps ? 0.01 : -limit, limit);
    number->setSingleStep(step);
    connect(number, &QDoubleSpinBox::valueChanged, this,
            [this, member](double value) { m_display.set(member, value); });
    addControl(name, name, number, [=](const State& state) {
        number->setValue(state.display.*member);
        return forHeatMaps ? isHeatMap(infoOf(state.display.view).drawn)
                           : showsPicture(state.display.view);
    });
}

void DisplayBar::addToneControls()
{
    addNumber(tr("Exposure"), &Display::exposure, 64, 0.5, false);
    addNumber(tr("Offset"), &Display::offset, 99, 0.1, false);
    auto* srgb = new QCheckBox(tr("sRGB"));
    connect(srgb, &QCheckBox::clicked, this,
            [this](bool on) { m_display.set(&Display::srgb, on); });
    addControl(tr("Show linear samples through the sRGB curve"), {}, srgb,
               [srgb](const State& state) {
                   srgb->setChecked(state.request.tone.linear);
                   return showsPicture(state.display.view);
               });

    addNumber(tr("Gain"), &Display::gain, 65536, 1, true);
    auto* automatic = new QCheckBox(tr("Auto-range"));
    connect(automatic, &QCheckBox::clicked, this,
            [this](bool on) { m_display.set(&Display::autoRange, on); });
    addControl(tr("End the colour map at the largest error"), {}, automatic,
               [automatic](const State& state) {
                   automatic->setChecked(state.display.autoRange);
                   return isHeatMap(infoOf(state.display.view).drawn);
               });
}

void DisplayBar::addViewControls()
{
    constexpr int steps = 200;
    auto* split = new QSlider(Qt::Horizontal);
    split->setRange(0, steps);
    split->setFixedWidth(130);
    connect(split, &QSlider::valueChanged, this, [this](int value) {
        m_display.set(&Display::split, static_cast<double>(value) / steps);
    });
    addControl(tr("Position of the wipe or blend"), tr("Mix"), split, [split](const State& state) {
        split->setValue(qRound(state.display.split * steps));
        return state.display.view == View::Wipe || state.display.view == View::Blend;
    });

    auto* timed = new QCheckBox(tr("Timed"));
    connect(timed, &QCheckBox::clicked, this,
            [this](bool on) { m_display.set(&Display::flipTimed, on); });
    addControl(tr("Flip twice a second"), {}, timed, [timed](const State& state) {
        timed->setChecked(state.display.flipTimed);
        return state.display.view == View::Flip;
    });

    auto* brush = new QSpinBox;
    brush->setRange(1, 2000);
    brush->setSuffix(tr(" px"));
    connect(brush, &QSpinBox::valueChanged, &m_tool, &MaskTool::setBrushSize);
    addControl(tr("Brush size"), tr("Brush"), brush, [this, brush](const State&) {
        brush->setValue(m_tool.brushSize());
        return m_tool.paints();
    });
}

void DisplayBar::addRatioControls()
{
    const auto dividesIntegers = [](const State& state) {
        return state.display.view == View::Ratio && state.shown.layer.integer;
    };
    auto* rounding = new QComboBox;
    rounding->addItems({tr("Ties to even"), tr("Ties away"), tr("Toward zero")});
    connect(rounding, &QComboBox::activated, this, [this](int index) {
        m_display.set(&Display::rounding, static_cast<kernels::Rounding>(index));
    });
    addControl(tr("Rounding"), tr("Round"), rounding, [=](const State& state) {
        rounding->setCurrentIndex(static_cast<int>(state.display.rounding));
        return dividesIntegers(state);
    });

    auto* scale = new QSpinBox;
    scale->setRange(-kernels::maxScale, kernels::maxScale);
    connect(scale, &QSpinBox::valueChanged, this,
            [this](int value) { m_display.set(&Display::scale, value); });
    addControl(tr("Scale: the ratio is rounded in steps of 2 to this power"), tr("Scale"), scale,
               [=](const State& state) {
                   scale->setValue(state.request.scale);
                   return dividesIntegers(state);
               });
}

void DisplayBar::stepChannel(int by)
{
    if (const int count = m_channel->count(); count > 0)
        chooseChannel((m_channel->currentIndex() + by + count) % count);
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
    for (const auto& update : m_updates)
        update({m_display.current(), shown, request});
}

} // namespace deltascope::ui
