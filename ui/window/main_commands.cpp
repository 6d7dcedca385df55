#include "ui/window/main_window.h"

#include "ui/panels/file_bar.h"
#include "ui/panels/manual.h"
#include "ui/panels/result_panel.h"
#include "ui/panels/revision_dialog.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"
#include "ui/window/pair_screen.h"
#include "ui/window/trace_screen.h"

#include <QClipboard>
#include <QDockWidget>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace deltascope::ui {

void MainWindow::addFileCommands()
{
    QMenu& menu = *menuBar()->addMenu(tr("&File"));
    QAction* open = addCommand(
        menu, tr("Open…"), QKeySequence::Open, [this] { askForPair(); }, icon(Glyph::Open));
    addCommand(menu, tr("Open the reference…"), Qt::CTRL | Qt::Key_1,
               [this] { askForSide(Side::Reference); });
    addCommand(menu, tr("Open the test…"), Qt::CTRL | Qt::Key_2,
               [this] { askForSide(Side::Test); });
    addCommand(menu, tr("Open the reference folder…"), Qt::CTRL | Qt::Key_3,
               [this] { askForPath(Side::Reference, QFileDialog::Directory); });
    addCommand(menu, tr("Open the test folder…"), Qt::CTRL | Qt::Key_4,
               [this] { askForPath(Side::Test, QFileDialog::Directory); });
    addCommand(menu, tr("Compare with a Git revision…"), Qt::CTRL | Qt::Key_G, [this] {
        if (const QString path = m_workspace.subject(); !path.isEmpty())
            return askForRevision(path);
        askForFiles(*this, {tr("Compare a folder with a Git revision"), QFileDialog::Directory},
                    [this](const QStringList& folders) { askForRevision(folders.front()); });
    });
    m_needFile << addCommand(menu, tr("Step through this file's history"), Qt::CTRL | Qt::Key_H,
                             [this] { m_workspace.openHistory(); });
    QMenu* recent = menu.addMenu(tr("Recent pairs"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const PairPaths& pair : recentPairs())
            addCommand(*recent, plainCaption(titleOf(pair)), {},
                       [this, pair] { m_workspace.open({pair.reference, pair.test}); });
        if (recent->isEmpty())
            recent->addAction(tr("None yet"))->setEnabled(false);
    });

    menu.addSeparator();
    m_swap = addCommand(
        menu, tr("Swap sides"), Qt::Key_S,
        [this] { m_workspace.loader().open(m_workspace.loader().wanted().swapped()); },
        icon(Glyph::Swap));
    m_needFile << addCommand(menu, tr("Reload"), Qt::Key_F5,
                             [this] { m_workspace.loader().reload(); });
    const bool watching = QSettings().value("watchFiles", true).toBool();
    m_workspace.loader().setWatching(watching);
    addToggle(menu, tr("Reload when a file changes"), {}, watching, [this](bool on) {
        m_workspace.loader().setWatching(on);
        QSettings().setValue("watchFiles", on);
    });

    menu.addSeparator();
    addSavingCommands(menu);
    QToolBar* bar = makeToolBar(tr("Files"));
    m_files = new FileBar(*bar, *open, *m_swap, *m_export);
    addToolBar(bar);

    menu.addSeparator();
    m_close = addCommand(menu, tr("Close"), Qt::CTRL | Qt::Key_W, [this] { m_workspace.close(); });
    addCommand(menu, tr("Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::addSavingCommands(QMenu& menu)
{
    m_export = addCommand(
        menu, tr("Export…"), Qt::CTRL | Qt::Key_E, [this] { askForReport(); }, icon(Glyph::Export));
    m_needPair << addCommand(menu, tr("Save the tolerances and masks"),
                             Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { saveRule(); });
    m_needFile << addCommand(menu, tr("Save the view…"), QKeySequence::Save, [this] {
        askForFiles(*this, {tr("Save the view"), QFileDialog::AnyFile, {tr("PNG (*.png)")}, "view"},
                    [this, picture = m_screen->snapshot()](const QStringList& files) {
                        m_exporter.savePicture(files.front(), picture);
                    });
    });
}

void MainWindow::addEditCommands()
{
    QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
    QAction* undo = criteria().history().createUndoAction(this);
    QAction* redo = criteria().history().createRedoAction(this);
    undo->setShortcut(Qt::CTRL | Qt::Key_Z);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu.addActions({undo, redo});

    menu.addSeparator();
    addCommand(menu, tr("Paste a picture or file"), QKeySequence::Paste, [this] {
        if (const QMimeData* copied = QGuiApplication::clipboard()->mimeData())
            receive(*copied, m_workspace.vacantSide());
    });
    m_needFile << addCommand(menu, tr("Copy the view"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
        QGuiApplication::clipboard()->setImage(m_screen->snapshot());
    });
    m_needPair << addCommand(menu, tr("Copy as command"), Qt::CTRL | Qt::Key_K, [this] {
        m_exporter.copyCommand(m_workspace.pair(), criteria().current());
    });
    menu.addSeparator();
    addCommand(menu, tr("Cancel"), Qt::Key_Escape, [this] { cancel(); });
}

void MainWindow::addWindowCommands()
{
    QMenu& menu = *menuBar()->addMenu(tr("&Window"));
    m_windowMenu = menu.menuAction();
    m_result->addCommands(menu);
    addCommand(menu, tr("Show or hide the panel"), Qt::Key_F9,
               [this] { m_dock->setVisible(m_dockWanted = !m_dockWanted); });
    m_needFile << menu.actions();
    menu.addSeparator();
    addToggle(menu, tr("Dark theme"), Qt::CTRL | Qt::Key_T, preferredTheme() == Theme::Dark,
              [](bool dark) {
                  applyTheme(dark ? Theme::Dark : Theme::Light);
                  rememberTheme(currentTheme());
              });

    QMenu& help = *menuBar()->addMenu(tr("&Help"));
    addCommand(help, tr("Manual"), Qt::SHIFT | Qt::Key_F1, [this] { showManual(*this); });
    addCommand(help, tr("Keys"), Qt::Key_F1, [this] {
        showShortcutSheet(*menuBar(), m_screen ? m_screen->gestures() : Gestures(), *this);
    })->setShortcuts({Qt::Key_F1, Qt::Key_Question, Qt::Key_H});
    addCommand(help, tr("About"), {}, [this] {
        QMessageBox::about(this, tr("About Deltascope"),
                           tr("Deltascope %1\nAn inspector for visual regressions.\n\n%2")
                               .arg(toQt(core::version()), m_backend.detail()));
    });
}

void MainWindow::saveRule()
{
    if (!paths().complete())
        return;
    // A painted mask is for its own pair alone, which then needs a rule of its own.
    const bool painted = !criteria().current().maskEdits.empty();
    std::vector<core::Entry> entries = m_workspace.tuning().reachedEntries();
    const bool alone = entries.empty();
    if (!alone && !painted) {
        entries.push_back(m_workspace.pair().entry);
        entries.back().options = criteria().options();
    }
    if (!alone)
        m_exporter.saveRules(std::move(entries));
    if (alone || painted) {
        m_exporter.saveRule(m_workspace.pair(), criteria().current(),
                            [this, saved = paths()](const core::Options& options) {
                                if (paths() == saved)
                                    criteria().edit(tr("Save the rule"), {options, {}});
                            });
    }
}

void MainWindow::askForPair()
{
    askForFiles(
        *this, {tr("Open a reference and a test"), QFileDialog::ExistingFiles},
        [this](const QStringList& files) { m_workspace.receive(files, m_workspace.vacantSide()); });
}

void MainWindow::askForRevision(const QString& path)
{
    auto* dialog = new RevisionDialog(path, *this);
    connect(dialog, &RevisionDialog::chosen, this,
            [this, path](const QString& revision) { m_workspace.openSince(path, revision); });
    dialog->open();
}

void MainWindow::askForReport()
{
    askForFiles(
        *this, {tr("Export a report"), QFileDialog::AnyFile, reportFilters(), "report"},
        [this](const QStringList& files) {
            SuiteReview& review = m_workspace.review();
            const std::vector<SuiteReview::Item> items = review.model().arrived();
            const auto view = m_traceScreen ? m_traceScreen->plot().adjustedView() : std::nullopt;
            if (!review.isOpen())
                m_exporter.saveReport(files.front(), m_workspace.pair(), criteria().current(),
                                      view);
            else if (review.refreshing())
                showProblem(tr("Some pairs are still being compared under the new tolerances. "
                               "Export again when that is done."));
            else if (items.size() == review.model().expected())
                m_exporter.saveReport(
                    files.front(), review.results(items), review.info(),
                    view ? std::optional(Exporter::Viewed{m_workspace.pair(), *view})
                         : std::nullopt);
            else // A partial report could look like a pass.
                showProblem(tr("Not every pair has been compared, so there is no report "
                               "yet. Let the run finish, or run it again with Ctrl+R."));
        });
}

void MainWindow::askForPath(Side side, QFileDialog::FileMode mode)
{
    const QString title = side == Side::Reference ? tr("Open the reference") : tr("Open the test");
    askForFiles(*this, {mode == QFileDialog::Directory ? tr("%1 folder").arg(title) : title, mode},
                [this, side](const QStringList& paths) { m_workspace.receive(paths, side); });
}

} // namespace deltascope::ui
