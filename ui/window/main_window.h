#pragma once

#include "ui/export/exporter.h"
#include "ui/session/backend_choice.h"
#include "ui/viewer/display.h"
#include "ui/viewer/presenter.h"
#include "ui/window/workspace.h"

#include <QFileDialog>
#include <QMainWindow>

class QDockWidget;
class QMimeData;
class QSplitter;
class QStackedWidget;

namespace deltascope::ui {

class Banner;
class CandidateTable;
class FileBar;
class ImageScreen;
class OriginBar;
class PairScreen;
class ResultPanel;
class ReviewPanel;
class StatusBar;
class TraceScreen;
class WelcomeScreen;

struct WindowOptions {
    PresenterKind presenter = PresenterKind::Raster;
    core::Backend backend = core::Backend::Auto;
    std::optional<View> view{}; ///< By default, the one that suits each pair.
    QStringList paths{};        ///< Read while the window is being built.
    core::Search rules{};       ///< See Workspace.
};

class MainWindow final : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(const WindowOptions& options);
    ~MainWindow() override;

    /// Like show(), but gives the first frame a moment, so that the first paint has the picture.
    void showWithPicture();
    /// As Workspace::open().
    void open(const QStringList& paths) { m_workspace.open(paths); }

    /// Nothing is being read, compared, drawn or written.
    [[nodiscard]] bool idle() const;
    /// The message in the banner, or why the pair could not be compared.
    [[nodiscard]] QString problem() const;

    [[nodiscard]] ImageScreen& imageScreen() { return *m_imageScreen; }
    /// Made on first need, as are the welcome screen and the review panel.
    [[nodiscard]] TraceScreen& traceScreen();
    [[nodiscard]] CriteriaModel& criteria() { return m_workspace.criteria(); }
    [[nodiscard]] Workspace& workspace() { return m_workspace; }
    [[nodiscard]] const PairPaths& paths() const { return m_workspace.pair().paths; }

signals:
    void activityChanged(); ///< idle() may have.

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    // In main_commands.cpp.
    void addFileCommands();
    void addSavingCommands(QMenu& menu);
    void addEditCommands();
    void addWindowCommands();
    void saveRule();
    void askForPair();
    void askForPath(Side side, QFileDialog::FileMode mode);
    void askForReport();
    void askForRevision(const QString& path);
    void askForSide(Side side) { askForPath(side, QFileDialog::ExistingFile); }

    [[nodiscard]] WelcomeScreen& welcomeScreen();
    [[nodiscard]] ReviewPanel& reviewPanel();

    void addScreen(PairScreen* screen);
    void connectParts();
    void connectResultPanel();
    void addStrips();
    void restoreLayout();
    void receive(const QMimeData& content, Side side);
    void showProblem(const QString& message);
    void showPair();
    void showScreen(PairScreen* screen);
    void showOutcome();
    void showActivity();
    void cancel();

    Workspace m_workspace;
    BackendChoice m_backend;
    Exporter m_exporter;

    Banner* m_banner;
    StatusBar* m_status;
    QStackedWidget* m_stack;
    QSplitter* m_splitter;
    QWidget* m_middle = nullptr; ///< m_stack, and below it the frames or the candidates.
    WelcomeScreen* m_welcome = nullptr;
    QWidget* m_blank; ///< In its place while a suite is open.
    ReviewPanel* m_review = nullptr;
    CandidateTable* m_candidates = nullptr; ///< Made with m_review.
    OriginBar* m_origin = nullptr;
    ImageScreen* m_imageScreen;
    TraceScreen* m_traceScreen = nullptr;
    PairScreen* m_screen = nullptr; ///< Null while no pair is open.
    FileBar* m_files = nullptr;
    ResultPanel* m_result;
    QDockWidget* m_dock;
    bool m_dockWanted = true; ///< While there is something for it to show.
    QList<QAction*> m_needFile;
    QList<QAction*> m_needPair;
    QAction* m_windowMenu = nullptr; ///< The menus that come and go stand before it.
    QAction* m_swap = nullptr;
    QAction* m_export = nullptr;
    QAction* m_close = nullptr;
    bool m_bannerStays = false; ///< Through the next change of pair.
};

} // namespace deltascope::ui
