#include "app/gui/arguments.h"
#include "core/base/error.h"
#include "core/base/process.h"
#include "core/suite/stored_results.h"
#include "core/suite/write_report.h"
#include "ui/export/exporter.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"

#include <QApplication>
#include <QLoggingCategory>

#include <QDir>
#include <QLibraryInfo>
#include <fontconfig/fontconfig.h>

#include <cstdio>
#include <thread>

namespace {

using namespace deltascope;

constexpr int couldNotCompare = 2;

void complain(const QString& message)
{
    std::fprintf(stderr, "deltascope-gui: %s\n", qUtf8Printable(message));
}

gui::Arguments readArguments(int argc, char** argv)
{
    const QCoreApplication withoutDisplay(argc, argv);
    return gui::parseArguments(QCoreApplication::arguments());
}

/// Without XWayland. Qt would try X11 first on some desktops, and abort if it lacks the plugin.
void chooseWayland()
{
    const QDir plugins(QLibraryInfo::path(QLibraryInfo::PluginsPath) + "/platforms");
    if (plugins.entryList({"*wayland*"}).empty())
        throw core::Error("WAYLAND_DISPLAY", "Qt's plugin for Wayland is not installed",
                          "Install qt6-wayland");
    const QString socket = QDir(qEnvironmentVariable("XDG_RUNTIME_DIR"))
                               .filePath(qEnvironmentVariable("WAYLAND_DISPLAY"));
    if (!QFileInfo::exists(socket))
        throw core::Error("WAYLAND_DISPLAY", "there is no display at " + socket.toStdString(),
                          "Start Deltascope from a desktop session");
    qputenv("QT_QPA_PLATFORM", "wayland");
}

/// Qt would abort with a page about plugins.
void ensureDisplay(const gui::Arguments& arguments)
{
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") &&
        !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        chooseWayland();
    if (!std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                             qEnvironmentVariableIsEmpty))
        return;
    if (arguments.screenshot.isEmpty())
        throw core::Error("DISPLAY", "it is not set, so no window can open",
                          "Use deltascope compare, or add --screenshot FILE");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform warns of every call that it ignores.
    QLoggingCategory::setFilterRules("default.warning=false");
}

/// A portable archive brings fonts, for systems that have none.
void addBundledFonts()
{
    const std::filesystem::path rules =
        core::installedFolder() / "../share/deltascope/fonts/fonts.conf";
    if (std::error_code absent;
        exists(rules, absent) && qEnvironmentVariableIsEmpty("FONTCONFIG_FILE"))
        qputenv("FONTCONFIG_FILE", rules.c_str());
}

ui::PresenterKind presenterFor(const gui::Arguments& arguments)
{
    if (arguments.presenter == ui::PresenterKind::OpenGl && !ui::openGlAvailable())
        throw core::Error("--presenter gl", "this display has no OpenGL", "Use --presenter raster");
    return arguments.presenter ? *arguments.presenter : ui::bestPresenter();
}

int takeScreenshot(ui::MainWindow& window, const QString& path)
{
    // Idle after a whole turn of the loop, so that no resize or repaint is still to order a frame.
    do {
        while (!window.idle())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::processEvents();
        std::ignore = window.grab();
        QCoreApplication::processEvents();
    } while (!window.idle());

    ui::writePng(path, window.grab().toImage());
    if (window.problem().isEmpty())
        return 0;
    complain(window.problem());
    return couldNotCompare;
}

/// For the command line, which starts us with core::pdfFilterArgument.
int runPdfFilter(int argc, char** argv)
{
    // The minimal platform would embed no font. This one warns of all that it ignores.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    QLoggingCategory::setFilterRules("default.warning=false");
    const QGuiApplication application(argc, argv);

    const core::RunResult run = core::readResult("/dev/stdin");
    core::Descriptor(fileno(stdout))
        .write(ui::pdfReport(core::illustrated(run.pairs, run.info), run.info));
    return 0;
}

int run(int argc, char** argv)
{
    gui::Arguments arguments = readArguments(argc, argv);
    if (!arguments.answer.isEmpty())
        return std::fputs(qUtf8Printable(arguments.answer), stdout) < 0 ? couldNotCompare : 0;
    if (arguments.window.backend == core::Backend::Cuda)
        std::ignore = kernels::probeDevice();
    ensureDisplay(arguments);

    // Qt would read the font configuration only after it has connected to the display.
    const std::jthread fonts(FcInit);
    // AA_ShareOpenGLContexts would load OpenGL for every start, and the viewer never changes
    // windows.
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("deltascope");
    QApplication::setApplicationName("deltascope");
    QApplication::setApplicationDisplayName("Deltascope");
    QApplication::setDesktopFileName("deltascope");
    QApplication::setWindowIcon(QPixmap::fromImage(ui::logo(128)));

    arguments.window.presenter = presenterFor(arguments);
    ui::applyColoursAndFont(ui::preferredTheme());
    ui::MainWindow window(arguments.window);
    ui::applyStyleSheet();
    if (arguments.size)
        window.resize(*arguments.size);
    window.showWithPicture();
    return arguments.screenshot.isEmpty() ? QApplication::exec()
                                          : takeScreenshot(window, arguments.screenshot);
}

} // namespace

int main(int argc, char** argv)
{
    try {
        addBundledFonts();
        return argc == 2 && argv[1] == core::pdfFilterArgument ? runPdfFilter(argc, argv)
                                                               : run(argc, argv);
    } catch (const std::exception& error) {
        complain(error.what());
        return couldNotCompare;
    }
}
