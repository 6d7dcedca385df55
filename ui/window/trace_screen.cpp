#include "ui/window/trace_screen.h"

#include "ui/plots/cursor_readout.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QActionGroup>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QToolBar>

namespace deltascope::ui {

TraceScreen::TraceScreen(const CriteriaModel& criteria, BackendChoice& backend)
    : m_controller(criteria, backend), m_plot(new TracePlot(m_controller)),
      m_readout(new CursorReadout(*m_plot, m_controller))
{
    QToolBar* bar = makeToolBar(tr("Plot"));
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addCommands(*bar);
    stack(*this, {bar, m_plot, m_readout}, m_plot);
    setFocusProxy(m_plot);
}

TraceScreen::~TraceScreen()
{
    deleteWidgets();
}

void TraceScreen::setPair(const OpenPair& pair)
{
    const auto traces = pair.filesOfKind(core::PairKind::Trace);
    if (!traces) {
        m_plot->fit();
        m_controller.setPair({});
        m_plot->setSignal(0); // Forgets its name, so that the next pair opens on its worst.
    }
    m_controller.setPair(traces);
}

void TraceScreen::goToFinding(const Finding& finding)
{
    const core::Interval interval =
        m_controller.outcome().result.trace().intervals.at(finding.number - 1);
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
        const core::Interval& interval = result.trace().intervals.at(finding.number - 1);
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
    const core::ChannelResult* shown = m_plot->channel();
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
            {tr("Ctrl+Arrows"), tr("Pan")}};
}

void TraceScreen::addCommands(QToolBar& bar)
{
    QMenu& menu = addMenu(tr("&Plot"));
    const auto addButton = [&](const QString& text, const QKeySequence& key, const QIcon& glyph,
                               auto run) {
        bar.addAction(addCommand(menu, text, key, run, glyph));
    };
    addButton(tr("Previous signal"), Qt::SHIFT | Qt::Key_C, icon(Glyph::Previous),
              [this] { stepSignal(-1); });
    addButton(tr("Next signal"), Qt::Key_C, icon(Glyph::Next), [this] { stepSignal(1); });
    bar.addSeparator();
    addButton(tr("Previous interval"), Qt::Key_P, {}, [this] { emit findingStepped(-1); });
    addButton(tr("Next interval"), Qt::Key_N, {}, [this] { emit findingStepped(1); });
    bar.addSeparator();
    menu.addSeparator();
    addButton(tr("Fit"), Qt::Key_F, icon(Glyph::Fit), [this] { m_plot->fit(); });
    addCommand(menu, tr("Zoom in"), Qt::Key_Plus, [this] {
        m_plot->zoomBy(2);
    })->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    addCommand(menu, tr("Zoom out"), Qt::Key_Minus, [this] { m_plot->zoomBy(0.5); });
    addCommand(menu, tr("Copy the cursors"), QKeySequence::Copy,
               [this] { QGuiApplication::clipboard()->setText(m_readout->text()); });
    menu.addSeparator();
    addStretch(bar);
    addComponentCommands(menu, bar);
}

void TraceScreen::addComponentCommands(QMenu& menu, QToolBar& bar)
{
    auto* group = new QActionGroup(this);
    for (const QString& title : {tr("Real"), tr("Imaginary"), tr("Magnitude"), tr("Phase")}) {
        const auto index = group->actions().size();
        bar.addAction(group->addAction(
            addToggle(menu, title, QString::number(index + 1), false, [this, index](bool) {
                m_plot->setComponent(static_cast<core::Component>(index));
            })));
    }
    connect(m_plot, &TracePlot::changed, group, [this, group] {
        group->setVisible(m_plot->channel() && m_plot->channel()->signal->complex);
        group->actions().at(static_cast<int>(m_plot->component()))->setChecked(true);
    });
}

void TraceScreen::stepSignal(int by)
{
    const std::vector<std::size_t> order = core::signalsWorstFirst(m_controller.outcome().result);
    if (!order.empty()) {
        const auto place = std::ranges::find(order, m_plot->signal()) - order.begin();
        m_plot->setSignal(order[(place + by + std::ssize(order)) % std::ssize(order)]);
    }
}

} // namespace deltascope::ui
