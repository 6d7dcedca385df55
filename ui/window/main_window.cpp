#include "ui/window/main_window.h"

#include "core/base/error.h"
#include "ui/panels/banner.h"
#include "ui/panels/drop_target.h"
#include "ui/panels/file_bar.h"
#include "ui/panels/finding_list.h"
#include "ui/panels/result_page.h"
#include "ui/panels/result_panel.h"
#include "ui/panels/status_bar.h"
#include "ui/panels/tolerance_panel.h"
#include "ui/panels/welcome_screen.h"
#include "ui/review/candidate_table.h"
#include "ui/review/origin_bar.h"
#include "ui/review/review_panel.h"
#include "ui/session/dropped_files.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"
#include "ui/window/frame_strip.h"
#include "ui/window/image_screen.h"
#include "ui/window/trace_screen.h"

#include <QCoreApplication>
#include <QDockWidget>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolBar>

namespace deltascope::ui {

namespace {

/// How long the window's first paint waits for the files, and again for their first frame.
constexpr std::chrono::milliseconds patience(50);

/// Of the stored arrangement of panels. One with another number is ignored.
constexpr int layoutVersion = 1;

} // namespace

MainWindow::MainWindow(const WindowOptions& options)
    : m_workspace(options.rules, options.paths),
      m_backend(options.backend, options.presenter == PresenterKind::OpenGl),
      m_exporter([this] { return m_workspace.inputs(); }), m_banner(new Banner),
      m_status(new StatusBar), m_stack(new QStackedWidget), m_splitter(new QSplitter),
      m_blank(new QWidget),
      m_imageScreen(new ImageScreen(criteria(), m_backend, m_exporter, options.presenter)),
      m_result(new ResultPanel(criteria())), m_dock(new QDockWidget(tr("Result"), this))
{
    if (options.view)
        m_imageScreen->setView(*options.view);
    setCentralWidget(new QWidget);
    stack(*centralWidget(), {m_banner, m_splitter}, m_splitter);
    m_splitter->setChildrenCollapsible(false);
    m_middle = new QWidget;
    stack(*m_middle, {m_origin = new OriginBar, m_stack}, m_stack);
    m_splitter->addWidget(m_middle);
    m_stack->addWidget(m_blank);
    setStatusBar(m_status);

    m_dock->setObjectName("Result panel");
    m_dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
    m_dock->setTitleBarWidget(new QWidget);
    m_dock->setWidget(m_result);
    addDockWidget(Qt::RightDockWidgetArea, m_dock);
    addFileCommands();
    addEditCommands();
    addWindowCommands();
    keepShortcutsFromTextFields(*this);
    addScreen(m_imageScreen);
    addStrips();
    connectParts();

    connectResultPanel();
    restoreLayout();

    // A pair that is read this soon is there from the start, and the window is laid out only once.
    m_workspace.loader().await(patience);
    if (!m_screen)
        showScreen(nullptr);
}

MainWindow::~MainWindow()
{
    // A field that is being edited reports it when it loses the focus, so that comes first.
    if (QWidget* focused = focusWidget())
        focused->clearFocus();
    // The screens and panels refer to members, which would otherwise go before them.
    m_screen = nullptr;
    delete takeCentralWidget();
    delete m_dock;
}

void MainWindow::restoreLayout()
{
    const QSettings settings;
    resize(1360, 820);
    restoreGeometry(settings.value("geometry").toByteArray());
    restoreState(settings.value("layout").toByteArray(), layoutVersion);
    // The margin leaves room for the title bar.
    if (!isMaximized() && !isFullScreen())
        resize(size().boundedTo(screen()->availableSize().shrunkBy({0, 30, 0, 0})));
}

void MainWindow::showWithPicture()
{
    // With the figures in, the frame is ordered as soon as the viewer has its size.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
    show();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    if (m_screen)
        m_screen->controller().awaitFrame(patience);
}

TraceScreen& MainWindow::traceScreen()
{
    if (!m_traceScreen)
        addScreen(m_traceScreen = new TraceScreen(criteria(), m_backend));
    return *m_traceScreen;
}

WelcomeScreen& MainWindow::welcomeScreen()
{
    if (!m_welcome) {
        m_stack->addWidget(m_welcome = new WelcomeScreen);
        connect(m_welcome, &WelcomeScreen::failed, m_banner, &Banner::announce);
        connect(m_welcome, &WelcomeScreen::sideChosen, this, &MainWindow::askForSide);
        connect(m_welcome, &WelcomeScreen::pairChosen, this,
                [this](const PairPaths& pair) { open({pair.reference, pair.test}); });
    }
    return *m_welcome;
}

ReviewPanel& MainWindow::reviewPanel()
{
    if (m_review)
        return *m_review;
    m_splitter->insertWidget(0, m_review = new ReviewPanel(m_workspace.review()));
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setSizes({300, 700});
    menuBar()->insertMenu(m_windowMenu, &m_review->menu());
    m_middle->layout()->addWidget(m_candidates = new CandidateTable(m_workspace.review().model()));
    connect(m_candidates, &CandidateTable::picked, m_review,
            [this](auto item) { m_review->goTo(item); });
    connect(m_candidates, &CandidateTable::busyChanged, this, &MainWindow::showActivity);
    connect(m_review, &ReviewPanel::currentChanged, this, [this] {
        m_candidates->setCurrent(m_review->current());
        m_workspace.openItem(*m_review->current(), m_review->following());
    });
    connect(m_review, &ReviewPanel::selectionChanged, this,
            [this] { m_workspace.tuning().setSelection(m_review->selection()); });
    connect(&criteria().history(), &QUndoStack::cleanChanged, m_review, [this](bool clean) {
        if (!clean)
            m_review->keepCurrent();
    });
    connect(m_review, &ReviewPanel::busyChanged, this, &MainWindow::showActivity);
    connect(m_review, &ReviewPanel::typingEnded, this,
            [this] { (m_screen ? m_screen : m_blank)->setFocus(); });
    return *m_review;
}

/// What stands above and below the pair.
void MainWindow::addStrips()
{
    auto* frames = new FrameStrip(m_workspace, *m_imageScreen, *m_imageScreen->menus().back());
    m_middle->layout()->addWidget(frames);
    connect(frames, &FrameStrip::itemPicked, this,
            [this](auto item, auto following) { reviewPanel().goTo(item, following); });

    const auto showOrigin = [this] {
        const SuiteReview& review = m_workspace.review();
        if (const auto item = m_workspace.item())
            m_origin->showPair(review.model().result(*item), review.suite()->entries[*item].origin);
        else
            m_origin->hide();
    };
    connect(&m_workspace, &Workspace::pairChanged, this, showOrigin);
    connect(&m_workspace.review().model(), &SuiteModel::resultsChanged, this, showOrigin);
    connect(m_origin, &OriginBar::boxPicked, this, [this](core::Rect box) {
        m_imageScreen->goToFinding(
            {.title = tr("The retries differ"), .detail = {}, .box = box, .at = {box.x, box.y}});
    });
    connect(m_origin, &OriginBar::ignoreAsked, this, [this](const std::vector<core::Rect>& boxes) {
        core::Options options = criteria().options();
        options.ignore.insert(options.ignore.end(), boxes.begin(), boxes.end());
        criteria().editOptions(tr("Ignore where the retries differ"), std::move(options));
    });
}

void MainWindow::addScreen(PairScreen* screen)
{
    m_stack->addWidget(screen);
    if (screen->toolBar()) {
        addToolBarBreak();
        addToolBar(screen->toolBar());
    }
    for (QMenu* menu : screen->menus())
        menuBar()->insertMenu(m_review ? m_review->menu().menuAction() : m_windowMenu, menu);
    connect(&screen->controller(), &Controller::busyChanged, this, &MainWindow::showActivity);
    connect(&screen->controller(), &Controller::outcomeChanged, this, &MainWindow::showOutcome);
    connect(screen, &PairScreen::statusChanged, this, &MainWindow::showActivity);
    connect(screen, &PairScreen::findingStepped, &m_result->page().findings(), &RowList::step);
    connect(screen, &PairScreen::layerShown, &m_result->page(), &ResultPage::setShownLayer);
    connect(&screen->controller(), &Controller::failed, m_banner, &Banner::announce);
}

void MainWindow::connectParts()
{
    connect(new DropTarget(*this), &DropTarget::dropped, this, &MainWindow::receive);
    connect(m_files, &FileBar::sideChosen, this, &MainWindow::askForSide);
    connect(m_status, &StatusBar::cancelled, this, &MainWindow::cancel);

    connect(&m_workspace, &Workspace::pairLeaving, this, [this] {
        for (PairScreen* screen : findChildren<PairScreen*>())
            screen->setPair({});
    });
    connect(&m_workspace, &Workspace::pairChanged, this, &MainWindow::showPair);
    connect(&m_workspace, &Workspace::failed, this, &MainWindow::showProblem);
    connect(&m_workspace, &Workspace::busyChanged, this, &MainWindow::showActivity);
    connect(&m_workspace.review(), &SuiteReview::opened, this, [this] {
        if (m_workspace.review().isOpen())
            reviewPanel().begin();
    });
    // Deciding moves on to the next pair, which must not wipe out a refusal.
    connect(&m_workspace.review(), &SuiteReview::failed, this,
            [this] { m_bannerStays = m_workspace.loader().busy(); });
    const auto tell = [this](const QString& message) { m_status->showMessage(message, 8000); };
    connect(&m_workspace.review(), &SuiteReview::done, this, tell);
    connect(&m_exporter, &Exporter::finished, this, tell);
    connect(&m_exporter, &Exporter::failed, m_banner, &Banner::announce);
    connect(&m_exporter, &Exporter::busyChanged, this, &MainWindow::showActivity);

    connect(&m_backend, &BackendChoice::notice, m_banner, &Banner::announce);
    connect(&m_backend, &BackendChoice::startingChanged, this, &MainWindow::showActivity);
}

void MainWindow::connectResultPanel()
{
    connect(&m_result->page().findings(), &FindingList::picked, this,
            [this](const Finding& finding) {
                if (m_screen)
                    m_screen->goToFinding(finding);
            });
    connect(&m_result->page(), &ResultPage::channelPicked, this,
            [this](std::size_t index, const core::ChannelResult& channel) {
                if (m_screen)
                    m_screen->goToChannel(index, channel);
            });
    connect(m_result, &ResultPanel::placePicked, this, [this](core::Point place) {
        if (m_screen)
            m_screen->goToPlace(place);
    });
    connect(m_result, &ResultPanel::wanted, this,
            [this] { m_dock->setVisible(m_dockWanted = true); });
    connect(&m_result->tolerances(), &TolerancePanel::saveAsked, this, &MainWindow::saveRule);
    connect(&m_result->tolerances(), &TolerancePanel::reachChosen, &m_workspace.tuning(),
            &SuiteTuning::setReach);
    connect(&m_workspace.review().model(), &SuiteModel::resultsChanged, this, [this] {
        if (!m_screen)
            showOutcome();
    });
}

void MainWindow::receive(const QMimeData& content, Side side)
{
    try {
        m_workspace.receive(filesIn(content), side);
    } catch (const core::Error& error) {
        m_banner->announce(toQt(error.what()));
    }
}

void MainWindow::showProblem(const QString& message)
{
    m_banner->announce(message);
    if (!m_screen)
        showScreen(nullptr);
    const auto settles = [&](const core::OptionSpec& spec) {
        return spec.affectsReading && message.contains("--" + toQt(spec.name));
    };
    if (std::ranges::any_of(core::optionSpecs(), settles))
        m_result->offerReadingOptions();
}

bool MainWindow::idle() const
{
    return !m_workspace.busy() && !(m_review && (m_review->busy() || m_candidates->busy())) &&
           !m_exporter.busy() && !m_backend.starting() &&
           !(m_screen && (m_screen->controller().comparing() || m_screen->controller().drawing()));
}

QString MainWindow::problem() const
{
    if (m_banner->message().isEmpty() && m_screen &&
        m_screen->controller().outcome().result.verdict == core::Verdict::Error)
        return toQt(core::joined(m_screen->controller().outcome().result.reasons, " "));
    return m_banner->message();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("layout", saveState(layoutVersion));
}

void MainWindow::showPair()
{
    const OpenPair& pair = m_workspace.pair();
    if (!std::exchange(m_bannerStays, false))
        m_banner->hide();
    m_result->showWaiting(pair.paths.files().empty() ? tr("No pair") : tr("Comparing…"), {});
    const bool traces = pair.files && pair.files->traces();
    PairScreen* shown =
        traces ? &traceScreen() : static_cast<PairScreen*>(pair.files ? m_imageScreen : nullptr);
    for (PairScreen* screen : findChildren<PairScreen*>())
        screen->setPair(pair);
    m_result->setKind(traces ? core::PairKind::Trace : core::PairKind::Image);
    m_result->tolerances().setReach(m_workspace.item() ? std::optional(m_workspace.tuning().reach())
                                                       : std::nullopt);
    showScreen(shown);
    if (!shown)
        showOutcome();
}

void MainWindow::showScreen(PairScreen* screen)
{
    const bool changed = std::exchange(m_screen, screen) != screen;
    const bool inSuite = m_workspace.review().isOpen();
    const bool expecting = inSuite || m_workspace.loader().busy() || m_workspace.review().running();
    m_stack->setCurrentWidget(screen ? screen : expecting ? m_blank : &welcomeScreen());
    if (inSuite || m_review) {
        reviewPanel().setVisible(inSuite);
        m_review->menu().menuAction()->setVisible(inSuite);
        m_candidates->setVisible(inSuite && m_workspace.review().suite()->isOfCandidates());
    }
    m_dock->setVisible(m_dockWanted && (screen || inSuite));
    for (PairScreen* each : findChildren<PairScreen*>()) {
        if (each->toolBar())
            each->toolBar()->setVisible(each == screen && each->needsToolBar());
        for (QMenu* menu : each->menus())
            menu->menuAction()->setVisible(each == screen && !menu->isEmpty());
    }
    for (QAction* action : std::as_const(m_needFile))
        action->setEnabled(screen != nullptr);
    for (QAction* action : std::as_const(m_needPair))
        action->setEnabled(paths().complete());
    m_swap->setEnabled(screen && !inSuite);
    m_export->setEnabled(paths().complete() || inSuite);
    m_close->setEnabled(screen || inSuite);
    m_files->setPaths(paths());
    setWindowTitle(titleOf(paths()).replace("[*]", "[*][*]"));
    if (changed && screen && !(m_review && m_review->isAncestorOf(focusWidget())))
        screen->setFocus();
    showActivity();
}

void MainWindow::showOutcome()
{
    // A pair that has nothing to show, or cannot be read, still has the result of its row.
    if (const auto item = m_workspace.item(); !m_screen && item)
        m_result->showOutcome({m_workspace.review().model().result(*item)});
    if (!m_screen)
        return;
    if (!paths().complete()) {
        m_result->showWaiting(tr("One file"),
                              paths().test.isEmpty()
                                  ? tr("Drop the test on the right half of the window.")
                                  : tr("Drop the reference on the left half of the window."));
    } else if (const auto lone = m_workspace.pair().files->newOrMissing({})) {
        m_result->showOutcome({*lone});
    } else {
        const Outcome& outcome = m_screen->controller().outcome();
        m_result->showOutcome(outcome);
        if (outcome.stage == Outcome::Stage::Regions)
            m_workspace.reconcileRow(outcome.result);
    }
}

void MainWindow::showActivity()
{
    // What was expected has failed to open.
    if (m_stack->currentWidget() == m_blank && !m_screen && !m_workspace.review().isOpen() &&
        !m_workspace.loader().busy() && !m_workspace.review().running())
        m_stack->setCurrentWidget(&welcomeScreen());

    QString activity;
    if (m_workspace.review().running())
        activity = tr("Running the suite");
    else if (m_workspace.loader().busy())
        activity = tr("Reading");
    else if (m_screen && m_screen->controller().comparing())
        activity = m_screen->controller().outcome().stage == Outcome::Stage::Complete
                       ? tr("Comparing")
                       : tr("Explaining");
    else if (m_exporter.busy() || m_workspace.busy())
        activity = tr("Saving");
    m_status->setActivity(activity);
    m_status->setPath(m_screen ? m_screen->status() : QString(), m_backend.detail());
    emit activityChanged();
}

void MainWindow::cancel()
{
    m_workspace.loader().cancel();
    m_workspace.review().cancel();
    if (!m_screen)
        showScreen(nullptr);
    m_banner->hide();
    if (m_screen) {
        m_screen->controller().cancel();
        m_screen->setFocus();
    }
}

} // namespace deltascope::ui
