#include "tests/suite/project.h"

#include "core/image/write/write_image.h"

#include <QProcess>

namespace deltascope::testing {

Project::Project()
{
    QDir::setCurrent(m_folder.path());
    // The search for a config, and for a framework's baselines, ends at a checkout's root.
    QDir().mkdir(".git");
}

Project::~Project()
{
    QDir::setCurrent(QDir::rootPath());
}

void ProjectTest::init()
{
    m_project.emplace();
    writeEveryVerdict();
}

Outcome shell(const QString& script)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PATH",
                       QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
    environment.insert("HOME", QDir::currentPath());
    environment.insert("SOURCE_DATE_EPOCH", "1700000000");
    for (const char* name : {"CI", "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start("bash", {"-c", script + "\nexit $?"});
    process.waitForFinished(240'000);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAll()};
}

void writePicture(const std::filesystem::path& path, Index changed)
{
    writeImage(path, paint({40, 30}, 3, [=](Index x, Index y, int channel) {
                   return y == 1 && x < changed && channel == 1 ? 180 : 200;
               }));
}

void writeEveryVerdict()
{
    for (const char* path : {"ref/pass.png", "out/pass.png", "ref/fail.png", "ref/deep/worse.png",
                             "out/deep/new.png", "ref/missing.png"})
        writePicture(path);
    writePicture("out/fail.png", 2);
    writePicture("out/deep/worse.png", 9);
    writePicture("ref/error.png");
    writeFile("out/error.png", readFile("ref/error.png").substr(0, 60));
    writeFile("ref/scope.csv", "time (s),volts (V)\n0,1\n0.5,2\n1,3\n");
    writeFile("out/scope.csv", "time (s),volts (V)\n0,1\n0.5,2.5\n1,3\n");
    writeFile("ref/README.txt", "These are the references.\n");
}

QString contentOf(const std::filesystem::path& path)
{
    return QString::fromStdString(readFile(path));
}

QString sourceFile(const QString& path)
{
    return DELTASCOPE_SOURCE_DIR "/" + path;
}

RunResult resultOf(const QString& arguments)
{
    QFile::remove("result.json");
    const Outcome outcome = shell("deltascope compare --json result.json " + arguments);
    if (QFile::exists("result.json"))
        return readResult("result.json");
    qWarning() << outcome.text;
    return {};
}

QString verdictsOf(const QString& arguments)
{
    QStringList verdicts;
    for (const PairResult& pair : resultOf(arguments).pairs)
        verdicts << QString::fromStdString(pair.name + ':' + std::string(nameOf(pair.verdict)));
    return verdicts.join(' ');
}

bool hasWindowProgram()
{
    return QFile::exists(QCoreApplication::applicationDirPath() + "/deltascope-gui");
}

} // namespace deltascope::testing
