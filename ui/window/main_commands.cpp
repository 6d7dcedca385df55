#include "ui/window/main_window.h"

#include "core/report/report.h"
#include "ui/panels/file_bar.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"
#include "ui/style/widgets.h"
#include "ui/window/result_docks.h"

#include <QClipboard>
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
    QMenu* recent = menu.addMenu(tr("Recent pairs"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const PairPaths& pair : recentPairs())
            addCommand(*recent, plainCaption(titleOf(pair)), {},
                       [this, pair] { m_loader.open(pair); });
        if (recent->isEmpty())
            recent->addAction(tr("None yet"))->setEnabled(false);
    });

    menu.addSeparator();
    QAction* swap = addCommand(
        menu, tr("Swap sides"), Qt::Key_S, [this] { m_loader.open(m_loader.wanted().swapped()); },
        icon(Glyph::Swap));
    m_needFile << swap << addCommand(menu, tr("Reload"), Qt::Key_F5, [this] { m_loader.reload(); });
    const bool watching = QSettings().value("watchFiles", true).toBool();
    m_loader.setWatching(watching);
    addToggle(menu, tr("Reload when a file changes"), {}, watching, [this](bool on) {
        m_loader.setWatching(on);
        QSettings().setValue("watchFiles", on);
    });

    menu.addSeparator();
    addSavingCommands(menu);
    QToolBar* bar = makeToolBar(tr("Files"));
    m_files = new FileBar(*bar, *open, *swap, *m_needPair.front());
    addToolBar(bar);

    menu.addSeparator();
    m_needFile << addCommand(menu, tr("Close"), Qt::CTRL | Qt::Key_W, [this] { m_loader.close(); });
    addCommand(menu, tr("Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::addSavingCommands(QMenu& menu)
{
    const auto saveReport = [this](const QStringList& files) {
        m_exporter.saveReport(files.front(), m_loader.current(), m_criteria.current());
    };
    m_needPair << addCommand(
        menu, tr("Export…"), Qt::CTRL | Qt::Key_E,
        [this, saveReport] {
            askForFiles(*this,
                        {tr("Export a report"), QFileDialog::AnyFile, reportFilters(), "report"},
                        saveReport);
        },
        icon(Glyph::Export));
    m_needFile << addCommand(menu, tr("Save the view…"), QKeySequence::Save, [this] {
        askForFiles(*this, {tr("Save the view"), QFileDialog::AnyFile, {tr("PNG (*.png)")}, "view"},
                    [this, picture = m_page->snapshot()](const QStringList& files) {
                        m_exporter.savePicture(files.front(), picture);
                    });
    });
}

void MainWindow::addEditCommands()
{
    QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
    QAction* undo = m_criteria.history().createUndoAction(this);
    QAction* redo = m_criteria.history().createRedoAction(this);
    undo->setShortcut(Qt::CTRL | Qt::Key_Z);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu.addActions({undo, redo});

    menu.addSeparator();
    addCommand(menu, tr("Paste a picture or file"), QKeySequence::Paste, [this] {
        if (const QMimeData* copied = QGuiApplication::clipboard()->mimeData())
            receive(*copied, vacantSide());
    });
    m_needFile << addCommand(menu, tr("Copy the view"), Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] {
        QGuiApplication::clipboard()->setImage(m_page->snapshot());
    });
    m_needPair << addCommand(menu, tr("Copy as command"), Qt::CTRL | Qt::Key_K, [this] {
        m_exporter.copyCommand(m_loader.current(), m_criteria.current());
    });
    menu.addSeparator();
    addCommand(menu, tr("Cancel"), Qt::Key_Escape, [this] { cancel(); });
}

void MainWindow::addWindowCommands()
{
    QMenu& menu = *menuBar()->addMenu(tr("&Window"));
    m_docks->addCommands(menu);
    m_needFile << menu.actions();
    menu.addSeparator();
    addToggle(menu, tr("Dark theme"), Qt::CTRL | Qt::Key_T, currentTheme() == Theme::Dark,
              [](bool dark) {
                  applyTheme(dark ? Theme::Dark : Theme::Light);
                  rememberTheme(currentTheme());
              });

    QMenu& help = *menuBar()->addMenu(tr("&Help"));
    addCommand(help, tr("Keys"), Qt::Key_F1, [this] {
        (new ShortcutSheet(*menuBar(), m_page ? m_page->gestures() : ShortcutSheet::Gestures(),
                           *this))
            ->show();
    })->setShortcuts({Qt::Key_F1, Qt::Key_Question, Qt::Key_H});
    addCommand(help, tr("About"), {}, [this] {
        QMessageBox::about(this, tr("About Deltascope"),
                           tr("Deltascope %1\nAn inspector for visual regressions.\n\n%2")
                               .arg(toQt(core::version()), m_backend.detail()));
    });
}

void MainWindow::askForPair()
{
    askForFiles(*this, {tr("Open a reference and a test"), QFileDialog::ExistingFiles},
                [this](const QStringList& files) { receive(files, vacantSide()); });
}

void MainWindow::askForSide(Side side)
{
    askForFiles(*this, {side == Side::Reference ? tr("Open the reference") : tr("Open the test")},
                [this, side](const QStringList& files) { receive(files, side); });
}

} // namespace deltascope::ui
