#include "ui/window/main_window.h"

#include "core/data/error.h"
#include "ui/panels/banner.h"
#include "ui/panels/drop_target.h"
#include "ui/panels/file_bar.h"
#include "ui/panels/status_bar.h"
#include "ui/panels/welcome_page.h"
#include "ui/session/dropped_files.h"
#include "ui/session/text.h"
#include "ui/window/image_page.h"
#include "ui/window/result_docks.h"

#include <QMenuBar>
#include <QSettings>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace deltascope::ui {

MainWindow::MainWindow(const WindowOptions& options)
    : m_backend(options.backend, options.presenter == PresenterKind::OpenGl), m_banner(new Banner),
      m_status(new StatusBar), m_stack(new QStackedWidget), m_welcome(new WelcomePage),
      m_imagePage(new ImagePage(m_criteria, m_backend, m_exporter, options.presenter))
{
    m_criteria.reset({options.tolerances, {}});
    m_imagePage->display().set(&Display::view, options.view);

    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_banner);
    layout->addWidget(m_stack, 1);
    setCentralWidget(centre);
    setStatusBar(m_status);
    resize(1360, 820);
    m_docks = new ResultDocks(*this, m_criteria);

    m_stack->addWidget(m_welcome);
    addFileCommands();
    addEditCommands();
    addPage(m_imagePage);
    addWindowCommands();
    connectParts();

    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    restoreState(settings.value("layout").toByteArray());
    showPage(nullptr);
}

MainWindow::~MainWindow()
{
    // The pages refer to members, which would otherwise go first.
    m_page = nullptr;
    delete takeCentralWidget();
}

void MainWindow::addPage(Page* page)
{
    m_stack->addWidget(page);
    for (QMenu* menu : page->menus())
        menuBar()->addMenu(menu);
    connect(page, &Page::outcomeChanged, this, &MainWindow::showOutcome);
    connect(page, &Page::statusChanged, this, &MainWindow::showActivity);
    connect(page, &Page::regionStepped, m_docks, &ResultDocks::stepRegion);
    connect(page, &Page::failed, m_banner, &Banner::announce);
}

void MainWindow::connectParts()
{
    connect(new DropTarget(*this), &DropTarget::dropped, this,
            qOverload<const QMimeData&, Side>(&MainWindow::receive));
    connect(m_welcome, &WelcomePage::sideChosen, this, &MainWindow::askForSide);
    connect(m_welcome, &WelcomePage::pairChosen, &m_loader,
            qOverload<const PairPaths&>(&PairLoader::open));
    connect(m_files, &FileBar::sideChosen, this, &MainWindow::askForSide);
    connect(m_status, &StatusBar::cancelled, this, &MainWindow::cancel);
    connect(m_docks, &ResultDocks::regionPicked, this,
            [this](std::size_t region) { m_page->goToRegion(region); });
    connect(m_docks, &ResultDocks::channelPicked, this,
            [this](std::size_t channel) { m_page->goToChannel(channel); });

    connect(&m_loader, &PairLoader::loaded, this, &MainWindow::showPair);
    connect(&m_loader, &PairLoader::failed, m_banner, &Banner::announce);
    connect(&m_loader, &PairLoader::busyChanged, this, &MainWindow::showActivity);
    connect(&m_exporter, &Exporter::failed, m_banner, &Banner::announce);
    connect(&m_exporter, &Exporter::busyChanged, this, &MainWindow::showActivity);
    connect(&m_exporter, &Exporter::finished, this,
            [this](const QString& message) { m_status->showMessage(message, 8000); });
    connect(&m_backend, &BackendChoice::notice, m_banner, &Banner::announce);
    connect(&m_backend, &BackendChoice::startingChanged, this, &MainWindow::showActivity);
}

void MainWindow::open(const QStringList& paths)
{
    if (paths.size() > 2)
        m_banner->announce(
            tr("That is %1 files. Give two: a reference and a test.").arg(paths.size()));
    else if (!paths.empty())
        m_loader.open({paths.front(), paths.value(1)});
}

void MainWindow::receive(const QMimeData& content, Side side)
{
    try {
        receive(filesIn(content), side);
    } catch (const core::Error& error) {
        m_banner->announce(toQt(error.what()));
    }
}

/// `side` is for a file that comes alone.
void MainWindow::receive(const QStringList& files, Side side)
{
    if (files.size() == 1)
        m_loader.open(side, files.front());
    else if (files.size() == 2)
        m_loader.open(guessSides(files[0], files[1]));
    else
        open(files);
}

Side MainWindow::vacantSide() const
{
    return m_loader.wanted().reference.isEmpty() ? Side::Reference : Side::Test;
}

bool MainWindow::idle() const
{
    return !m_loader.busy() && !m_exporter.busy() && !m_backend.starting() &&
           !(m_page && (m_page->comparing() || m_page->drawing()));
}

QString MainWindow::problem() const
{
    if (m_banner->message().isEmpty() && m_page &&
        m_page->outcome().result.verdict == core::Verdict::Error)
        return toQt(core::joined(m_page->outcome().result.reasons, " "));
    return m_banner->message();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("layout", m_docks->layout());
}

void MainWindow::showPair(const PairPaths& previous)
{
    const LoadedPair& pair = m_loader.current();
    const QStringList before = previous.files();
    // A mask drawn for one picture must not hide changes in an unrelated one.
    if (!before.empty() && std::ranges::none_of(pair.paths.files(), [&](const QString& file) {
            return before.contains(file);
        })) {
        Criteria fresh = m_criteria.current().unmasked();
        fresh.options.channels.clear();
        fresh.options.alsoAccept.clear();
        m_imagePage->controller().setPair({});
        m_criteria.edit(tr("Clear the last pair's mask"), std::move(fresh));
    }
    if (pair.paths.files().size() == 2 && pair.paths != previous)
        rememberPair(pair.paths);

    m_banner->hide();
    m_docks->showWaiting(tr("Comparing…"), {});
    m_imagePage->display().set(&Display::onlySide, pair.paths.onlySide());
    m_imagePage->controller().setPair(pair.images);
    showPage(pair.images ? m_imagePage : nullptr);
}

void MainWindow::showPage(Page* page)
{
    const bool changed = std::exchange(m_page, page) != page;
    m_stack->setCurrentWidget(page ? static_cast<QWidget*>(page) : m_welcome);
    for (const Page* each : findChildren<Page*>()) {
        for (QMenu* menu : each->menus())
            menu->menuAction()->setVisible(each == page);
    }
    for (QAction* action : std::as_const(m_needFile))
        action->setEnabled(page != nullptr);
    for (QAction* action : std::as_const(m_needPair))
        action->setEnabled(paths().complete());
    m_docks->setShown(page != nullptr);
    m_files->setPaths(paths());
    setWindowTitle(titleOf(paths()).replace("[*]", "[*][*]"));
    if (changed && page)
        page->setFocus();
    showActivity();
}

void MainWindow::showOutcome()
{
    if (!m_page)
        return;
    if (!paths().complete()) {
        m_docks->showWaiting(tr("One file"),
                             paths().test.isEmpty()
                                 ? tr("Drop the test on the right half of the window.")
                                 : tr("Drop the reference on the left half of the window."));
    } else if (const auto lone = resultWithoutPartner(paths())) {
        m_docks->showOutcome({*lone, {}});
    } else {
        m_docks->showOutcome(m_page->outcome());
    }
}

void MainWindow::showActivity()
{
    QString activity;
    if (m_loader.busy())
        activity = tr("Reading");
    else if (m_page && m_page->comparing())
        activity = m_page->outcome().stage == Outcome::Stage::Complete ? tr("Comparing")
                                                                       : tr("Explaining");
    else if (m_exporter.busy())
        activity = tr("Saving");
    m_status->setActivity(activity);
    m_status->setPath(m_page ? m_page->status() : QString(), m_backend.detail());
    emit activityChanged();
}

void MainWindow::cancel()
{
    m_loader.cancel();
    m_banner->hide();
    if (m_page) {
        m_page->cancel();
        m_page->setFocus();
    }
}

} // namespace deltascope::ui
