#include "ui/window/result_docks.h"

#include "ui/panels/histogram_view.h"
#include "ui/panels/tolerance_panel.h"
#include "ui/panels/verdict_panel.h"
#include "ui/style/widgets.h"

#include <QDockWidget>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>

namespace deltascope::ui {

namespace {

QWidget* makeTitleBar(QDockWidget& dock)
{
    QLabel* title = makeLabel(dock.windowTitle(), Look::Secondary);
    title->setContentsMargins(10, 4, 0, 4);
    QObject::connect(&dock, &QWidget::windowTitleChanged, title, &QLabel::setText);
    QToolButton* close = makeCloseButton(QObject::tr("Close the %1 panel").arg(dock.windowTitle()),
                                         [&dock] { dock.close(); });
    close->setIconSize({11, 11});
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(title, 1);
    layout->addWidget(close);
    return bar;
}

} // namespace

ResultDocks::ResultDocks(QMainWindow& window, CriteriaModel& criteria)
    : QObject(&window), m_window(window), m_verdict(new VerdictPanel),
      m_channels(named(new FigureTable, tr("Channels"))),
      m_regions(named(new FigureTable, tr("Regions"))), m_histogram(new HistogramView),
      m_tolerances(new TolerancePanel(criteria)),
      m_filter(named(new QLineEdit, tr("Filter the signals")))
{
    addDock(tr("Verdict"), m_verdict);

    m_filter->setPlaceholderText(tr("Filter"));
    connect(m_filter, &QLineEdit::textChanged, m_channels, &FigureTable::setFilter);
    auto* channels = new QWidget;
    channels->setFocusProxy(m_channels);

    m_filter->setStyleSheet("margin: 0 8px 2px");
    stack(*channels, {m_filter, m_channels}, m_channels, 2);
    addDock(tr("Channels"), channels);
    addDock(tr("Regions"), m_regions);
    addDock(tr("Tolerances"), m_tolerances);
    addDock(tr("Histogram"), m_histogram);
    connect(dockOf(Panel::Tolerances), &QDockWidget::visibilityChanged, this, [this](bool visible) {
        if (visible)
            m_tolerances->addFields();
    });
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    resetLayout();

    connect(m_channels, &FigureTable::picked, this, &ResultDocks::channelPicked);
    connect(m_regions, &FigureTable::picked, this, &ResultDocks::regionPicked);
    connect(m_verdict, &VerdictPanel::suggestionTaken, &criteria,
            [&criteria](core::Options options) {
                options.maskPixels.reset(); // The criteria keep painting as edits.
                criteria.editOptions(tr("Apply the suggestion"), std::move(options));
            });
}

void ResultDocks::addDock(const QString& title, QWidget* content)
{
    auto* dock = new QDockWidget(title, &m_window);
    dock->setObjectName(title + " panel");
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    dock->setWidget(content);
    dock->setTitleBarWidget(makeTitleBar(*dock));
    // In a stack the tab is the title.
    const auto fitTitle = [this, dock] {
        const bool tabbed =
            std::ranges::any_of(m_window.tabifiedDockWidgets(dock), &QWidget::isVisible);
        for (QWidget* part : dock->titleBarWidget()->findChildren<QWidget*>())
            part->setVisible(!tabbed);
    };
    connect(dock, &QDockWidget::visibilityChanged, this, fitTitle, Qt::QueuedConnection);
    m_docks << dock;
}

void ResultDocks::showOutcome(const Outcome& outcome)
{
    m_verdict->showOutcome(outcome);
    showFigures(outcome);
}

void ResultDocks::showWaiting(const QString& headline, const QString& advice)
{
    m_verdict->showWaiting(headline, advice);
    showFigures({});
}

void ResultDocks::showFigures(const Outcome& outcome)
{
    m_channels->setContent(channelFigures(outcome.result));
    if (outcome.stage != Outcome::Stage::Figures) {
        m_regions->setContent(regionFigures(outcome.result));
        m_histogram->setHistogram(outcome.result.image().histogram);
    }
}

void ResultDocks::setKind(core::PairKind kind)
{
    const bool traces = kind == core::PairKind::Trace;
    dockOf(Panel::Channels)->setWindowTitle(traces ? tr("Signals") : tr("Channels"));
    dockOf(Panel::Regions)->setWindowTitle(traces ? tr("Intervals") : tr("Regions"));
    m_filter->setVisible(traces);
    if (!traces)
        m_filter->clear();
    m_tolerances->setKind(kind);
    m_histogram->setEnabled(!traces);
}

void ResultDocks::offerReadingOptions()
{
    m_tolerances->setKind(core::PairKind::Trace);
    dockOf(Panel::Tolerances)->show();
    dockOf(Panel::Tolerances)->raise();
}

void ResultDocks::addCommands(QMenu& menu)
{
    for (int i = 0; i < m_docks.size(); ++i) {
        QDockWidget* dock = m_docks[i];
        addCommand(menu, dock->windowTitle(), QKeySequence(QString("Alt+%1").arg(i + 1)), [dock] {
            dock->show();
            dock->raise();
            dock->widget()->setFocus();
        });
    }
    addCommand(menu, tr("Reset the layout"), {}, [this] { resetLayout(); });
}

void ResultDocks::resetLayout()
{
    for (QDockWidget* dock : std::as_const(m_docks)) {
        m_window.addDockWidget(Qt::RightDockWidgetArea, dock);
        dock->show();
    }
    m_window.tabifyDockWidget(dockOf(Panel::Regions), dockOf(Panel::Tolerances));
    m_window.tabifyDockWidget(dockOf(Panel::Tolerances), dockOf(Panel::Histogram));
    dockOf(Panel::Regions)->raise();
    m_window.resizeDocks({dockOf(Panel::Verdict)}, {370}, Qt::Horizontal);
    m_window.resizeDocks(m_docks.first(3), {260, 150, 220}, Qt::Vertical);
}

void ResultDocks::setShown(bool shown)
{
    if (shown && m_hiddenLayout) {
        m_window.restoreState(*std::exchange(m_hiddenLayout, {}));
    } else if (!shown && !m_hiddenLayout) {
        m_hiddenLayout = m_window.saveState();
        for (QDockWidget* dock : std::as_const(m_docks))
            dock->hide();
    }
}

QByteArray ResultDocks::layout() const
{
    return m_hiddenLayout.value_or(m_window.saveState());
}

} // namespace deltascope::ui
