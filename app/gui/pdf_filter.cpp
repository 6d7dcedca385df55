#include "app/gui/pdf_filter.h"

#include "core/base/file.h"
#include "core/suite/relocation.h"
#include "core/suite/write_report.h"
#include "ui/export/pdf_report.h"

#include <QGuiApplication>
#include <QLoggingCategory>

namespace deltascope::gui {

bool isPdfFilter(int argc, char** argv)
{
    return argc == 2 && argv[1] == core::pdfFilterArgument;
}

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

} // namespace deltascope::gui
