#include "ui/window/trace_screen.h"

#include "ui/plots/cursor_readout.h"
#include "ui/plots/signal_list.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QToolBar>

namespace deltascope::ui {

TraceScreen::TraceScreen(CriteriaModel& criteria, BackendChoice& backend)
    : m_controller(criteria, backend), m_plot(new TracePlot(m_controller)),
      m_readout(new CursorReadout(*m_plot, m_controller))
{
    QToolBar* bar = makeToolBar(tr("Plot"));
    addCommands(*bar);
    auto* splitter = new QSplitter;
    splitter->addWidget(makeSignalPanel(criteria));
    splitter->addWidget(m_plot);
    splitter->setStretchFactor(1, 1);
    splitter->setCollapsible(1, false);
    stack(*this, {bar, splitter, m_readout}, splitter);
    setFocusProxy(m_plot);
}

TraceScreen::~TraceScreen()
{
    deleteWidgets();
}

void TraceScreen::setPair(const OpenPair& pair)
{
    const auto traces = pair.filesOfKind(core::PairKind::Trace);
    if (!traces)
        m_plot->reset();
    m_controller.setPair(traces);
}

void TraceScreen::goToFinding(const Finding& finding)
{
    const core::Interval interval =
        m_controller.outcome().result.trace().merged.at(finding.number - 1);
    m_plot->setSignal(interval.channel);
    m_plot->frameRows(interval.first, interval.last);
    m_plot->setCursorRow(0, interval.worst.row);
}

/// Sentences name the rows of largest errors and of intervals, which also tell the signal.
void TraceScreen::goToPlace(core::Point place)
{
    const core::PairResult& result = m_controller.outcome().result;
    for (const std::size_t index : core::signalsWorstFirst(result)) {
        if (result.channels[index].maxError > 0 &&
            result.channels[index].signal->worst.row == place.x) {
            goToChannel(index, result.channels[index]);
            return;
        }
    }
    for (const Finding& finding : m_controller.outcome().findings) {
        const core::Interval& interval = result.trace().merged.at(finding.number - 1);
        if (interval.first.row <= place.x && place.x <= interval.last.row) {
            goToFinding(finding);
            break;
        }
    }
    m_plot->setCursorRow(0, place.x);
}

void TraceScreen::goToChannel(std::size_t index, const core::ChannelResult& /*channel*/)
{
    m_plot->setSignal(index);
    const core::ChannelResult* shown = m_plot->model() ? m_plot->current().figures : nullptr;
    if (!shown || shown->maxError == 0)
        return;
    const core::Place worst = shown->signal->worst;
    if (worst.position < m_plot->range().from || worst.position > m_plot->range().to)
        m_plot->frameRows(worst, worst);
    m_plot->setCursorRow(0, worst.row);
}

QString TraceScreen::status()
{
    return m_controller.outcome().result.backend == kernels::Memory::Device
               ? tr("Compared with CUDA")
               : tr("Compared on the CPU");
}

Gestures TraceScreen::gestures() const
{
    return {{tr("Wheel"), tr("Zoom at the pointer")},
            {tr("Drag"), tr("Pan, or move a cursor")},
            {tr("Click, Arrows"), tr("Cursor A")},
            {tr("Right click, Shift+Arrows"), tr("Cursor B")},
            {tr("Ctrl+Arrows"), tr("Pan")},
            {tr("Click the overview"), tr("Go to that failure")},
            {tr("Drag a signal onto another"), tr("Pair the two")}};
}

void TraceScreen::addCommands(QToolBar& bar)
{
    QMenu& menu = addMenu(tr("&Plot"));
    const auto addButton = [&](const QString& text, const QKeySequence& key, const QIcon& glyph,
                               auto run) {
        bar.addAction(addCommand(menu, text, key, run, glyph));
    };
    addButton(tr("Previous interval"), Qt::Key_P, icon(Glyph::Previous),
              [this] { emit findingStepped(-1); });
    addButton(tr("Next interval"), Qt::Key_N, icon(Glyph::Next),
              [this] { emit findingStepped(1); });
    addCommand(menu, tr("Previous signal"), Qt::SHIFT | Qt::Key_C, [this] { stepSignal(-1); });
    addCommand(menu, tr("Next signal"), Qt::Key_C, [this] { stepSignal(1); });
    menu.addSeparator();
    addButton(tr("Fit"), Qt::Key_F, icon(Glyph::Fit), [this] { m_plot->fit(); });
    addCommand(menu, tr("Zoom in"), Qt::Key_Plus, [this] {
        m_plot->zoomBy(2);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addCommand(menu, tr("Zoom out"), Qt::Key_Minus, [this] { m_plot->zoomBy(0.5); });
    addCommand(menu, tr("Copy the cursors"), QKeySequence::Copy,
               [this] { QGuiApplication::clipboard()->setText(m_readout->text()); });
    menu.addSeparator();
    bar.addSeparator();
    addStyleCommands(menu, bar);
    menu.addSeparator();
    addStretch(bar);
    addScaleCommands(menu, bar);
}

void TraceScreen::addStyleCommands(QMenu& menu, QToolBar& bar)
{
    using Style = core::TraceView::Style;
    auto* group = new QActionGroup(this);
    for (const QString& title :
         {tr("Stacked"), tr("Overlaid"), tr("Spectrum"), tr("Spectrogram")}) {
        const auto index = group->actions().size();
        const auto style = static_cast<Style>(index);
        QAction* action = addToggle(menu, title, QString::number(index + 5), false,
                                    [this, style](bool) { m_plot->setPlotStyle(style); });
        bar.addAction(group->addAction(action));
        connect(m_plot, &TracePlot::changed, action, [this, action, style] {
            const core::PlotModel* model = m_plot->model();
            action->setVisible(model &&
                               (!core::isSpectral(style) || model->hasSpectrum(m_plot->signal())));
            action->setChecked(model && m_plot->view().style == style);
        });
    }
}

void TraceScreen::addScaleCommands(QMenu& menu, QToolBar& bar)
{
    using core::Component;
    auto* parts = new QActionGroup(this);
    for (const QString& title : {tr("Real"), tr("Imaginary"), tr("Magnitude"), tr("Phase")}) {
        const auto index = parts->actions().size();
        bar.addAction(parts->addAction(
            addToggle(menu, title, QString::number(index + 1), false, [this, index](bool) {
                m_plot->setComponent(static_cast<Component>(index));
            })));
    }
    QAction* decibels = addToggle(menu, tr("dB"), Qt::Key_B, false, [this](bool on) {
        m_plot->setComponent(on ? Component::Decibels : Component::Magnitude);
    });
    QAction* logarithmic = addToggle(menu, tr("Log axis"), Qt::Key_L, false,
                                     [this](bool on) { m_plot->setLogarithmic(on); });
    bar.addActions({decibels, logarithmic});
    connect(m_plot, &TracePlot::changed, parts, [this, parts, decibels, logarithmic] {
        const core::PlotModel* model = m_plot->model();
        const bool complex = model && m_plot->current().own.parts() > 1;
        parts->setVisible(complex);
        if (!model)
            return;
        const core::TraceView view = m_plot->view();
        const bool inDecibels = view.component == Component::Decibels;
        parts->actions()
            .at(static_cast<int>(inDecibels ? Component::Magnitude : view.component))
            ->setChecked(true);
        decibels->setEnabled(inDecibels || m_plot->current().componentFor(Component::Decibels) ==
                                               Component::Decibels);
        decibels->setChecked(inDecibels);
        logarithmic->setEnabled(
            core::isSpectral(view.style) ? !complex : model->wholeWindow(true).logarithmic);
        logarithmic->setChecked(view.logarithmic && logarithmic->isEnabled());
    });
}

QWidget* TraceScreen::makeSignalPanel(CriteriaModel& criteria)
{
    constexpr std::size_t fewSignals = 16;
    auto* panel = new QWidget;
    auto* filter = named(new QLineEdit, tr("Find a signal"));
    auto* list = new SignalList(*m_plot, m_controller);
    filter->setPlaceholderText(tr("Find a signal"));
    stack(*panel, {filter, list}, list);
    connect(filter, &QLineEdit::textChanged, list, &SignalList::setFilter);
    connect(list, &SignalList::paired, this, [&criteria](const core::NameMap& names) {
        core::Options options = criteria.options();
        options.map.push_back(names);
        criteria.editOptions(tr("Pair two signals"), std::move(options));
    });
    connect(&m_controller, &TraceController::modelChanged, panel, [this, panel, filter] {
        const std::size_t count = m_plot->model() ? m_plot->model()->order().size() : 0;
        panel->setVisible(count > 1);
        filter->setVisible(count > fewSignals || !filter->text().isEmpty());
    });
    return panel;
}

void TraceScreen::stepSignal(int by)
{
    if (!m_plot->model())
        return;
    const std::vector<std::size_t>& order = m_plot->model()->order();
    const auto place = std::ranges::find(order, m_plot->signal()) - order.begin();
    m_plot->setSignal(order[(place + by + std::ssize(order)) % std::ssize(order)]);
}

} // namespace deltascope::ui
