#pragma once

#include "ui/export/exporter.h"
#include "ui/session/backend_choice.h"
#include "ui/viewer/presenter.h"
#include "ui/viewer/views.h"

#include <QMainWindow>

class QMimeData;
class QStackedWidget;

namespace deltascope::ui {

class Banner;
class FileBar;
class ImagePage;
class Page;
class ResultDocks;
class StatusBar;
class WelcomePage;

struct WindowOptions {
    PresenterKind presenter = PresenterKind::Raster;
    BackendWish backend = BackendWish::Auto;
    View view = View::Difference;
    core::Options tolerances{};
};

class MainWindow final : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(const WindowOptions& options);
    ~MainWindow() override;

    /// Two paths are the reference and the test, and one is the reference.
    void open(const QStringList& paths);

    /// Nothing is being read, compared, drawn or written.
    [[nodiscard]] bool idle() const;
    /// The message in the banner, or why the pair could not be compared.
    [[nodiscard]] QString problem() const;

    [[nodiscard]] ImagePage& imagePage() { return *m_imagePage; }
    [[nodiscard]] CriteriaModel& criteria() { return m_criteria; }
    [[nodiscard]] const PairPaths& paths() const { return m_loader.current().paths; }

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
    void askForPair();
    void askForSide(Side side);

    void addPage(Page* page);
    void connectParts();
    void receive(const QMimeData& content, Side side);
    void receive(const QStringList& files, Side side);
    [[nodiscard]] Side vacantSide() const;
    void showPair(const PairPaths& previous);
    void showPage(Page* page);
    void showOutcome();
    void showActivity();
    void cancel();

    CriteriaModel m_criteria;
    BackendChoice m_backend;
    PairLoader m_loader;
    Exporter m_exporter;

    Banner* m_banner;
    StatusBar* m_status;
    QStackedWidget* m_stack;
    WelcomePage* m_welcome;
    ImagePage* m_imagePage;
    Page* m_page = nullptr; ///< Null on the welcome page.
    FileBar* m_files = nullptr;
    ResultDocks* m_docks = nullptr;
    QList<QAction*> m_needFile;
    QList<QAction*> m_needPair;
};

} // namespace deltascope::ui
