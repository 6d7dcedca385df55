#include "core/base/file.h"
#include "resources/samples/samples.h"
#include "ui/export/exporter.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"

#include <QGuiApplication>

/// usage: make-assets SAMPLE_FOLDER ICON_FILE
int main(int argc, char** argv)
{
    using namespace deltascope;
    const QGuiApplication forFonts(argc, argv);
    const QStringList arguments = QGuiApplication::arguments();
    if (arguments.size() != 3)
        return 2;
    for (const auto version : {samples::Version::Reference, samples::Version::Test}) {
        const QString stem =
            arguments[1] + (version == samples::Version::Test ? "/test" : "/reference");
        ui::writePng(stem + ".png", samples::dashboard(version));
        core::writeFile(ui::toPath(stem + ".pfm"), samples::spheres(version));
        core::writeFile(ui::toPath(stem + ".csv"), samples::motor(version));
    }
    ui::writePng(arguments[2], ui::logo(256));
    return 0;
}
