#include "core/image/read/read_image.h"
#include "core/image/write/write_image.h"
#include "tests/core/images.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

struct Run {
    int exit = -1;
    QString out;
    QString errors;

    [[nodiscard]] QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
    [[nodiscard]] QJsonValue pair() const { return json()["pairs"][0]; }
};

QString programPath()
{
    return QCoreApplication::applicationDirPath() + "/deltascope";
}

Run runProgram(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput(), process.readAllStandardError()};
}

/// On the back end under test.
Run run(const QString& line)
{
    QStringList arguments = QProcess::splitCommand(line);
    if (onCuda())
        arguments.insert(1, "--backend=cuda");
    return runProgram(programPath(), arguments);
}

QString contentOf(const char* path)
{
    return QString::fromStdString(readFile(path));
}

} // namespace

class CliTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
        QVERIFY(QDir::setCurrent(m_folder.path()));
        writeImage("a.png", paint({4, 4}, 3, constant(200)));
        writeImage("b.png", paint({4, 4}, 3, except(constant(200), {3, 1}, 1, 180)));
        writeImage("wide.png", paint({5, 4}, 3, constant(200)));
        writeFile("empty.png", "");
    }

    void cleanupTestCase() { QVERIFY(QDir::setCurrent(QDir::rootPath())); }

    void exitCodes_data()
    {
        QTest::addColumn<int>("exit");
        QTest::addColumn<QString>("says");
        QTest::newRow("compare a.png a.png") << 0 << "PASS";
        QTest::newRow("compare --channel R a.png b.png") << 0 << "PASS";
        QTest::newRow("compare a.png b.png --abs 1 --abs 20") << 0 << "excuse 1 pixel";
        QTest::newRow("compare a.png b.png --also-accept b.png") << 0 << "PASS";
        QTest::newRow("compare a.png b.png") << 1 << "1 of 16 pixels differs (6.25%)";
        QTest::newRow("compare /dev/null a.png") << 1 << "NEW";
        QTest::newRow("compare a.png /dev/null") << 1 << "MISSING";
        QTest::newRow("compare /dev/null empty.png") << 2 << "empty.png: the file is empty";
        QTest::newRow("compare /dev/null /dev/null") << 2 << "/dev/null";
        QTest::newRow("compare a.png absent.png") << 2 << "absent.png: cannot be read";
        QTest::newRow("compare a.png") << 2 << "two files";
        QTest::newRow("compare a.png a.png b.png --sort flip_max")
            << 1 << "2 pairs: 1 fail, 1 pass";
        QTest::newRow("compare a.png b.png absent.png") << 2 << "absent.png: cannot be read";
        QTest::newRow("compare . a.png b.png") << 2 << "one reference";
        QTest::newRow("compare a.png b.png --sort best") << 2 << "flip_mean";
        QTest::newRow("compare a.png a.png --abs lots") << 2 << "--abs: 'lots'";
        QTest::newRow("compare a.png a.png --ignore-hidden=no") << 2 << "ignore-hidden";
        QTest::newRow("compare a.png a.png --mask wide.png") << 2 << "wide.png: the mask is 5x4";
        QTest::newRow("compare a.png a.png --report r.doc") << 2 << ".html";
        QTest::newRow("compare a.png a.png --json a.png/x") << 2 << "cannot be written";
        QTest::newRow("compare a.png b.png --diff ./a.png") << 2 << "also an input";
        QTest::newRow("comapre a.png a.png") << 2 << "no such command";
        QTest::newRow("composite min a.png wide.png -o c.png") << 2 << "wide.png: it is 5x4";
        QTest::newRow("composite min a.png -o c.png") << 2 << "FILE";
        QTest::newRow("composite min a.png b.png -o c.xyz") << 2 << "c.xyz";
        QTest::newRow("compare --help") << 0 << "--ignore-antialiasing";
    }

    void exitCodes()
    {
        QFETCH(int, exit);
        QFETCH(QString, says);
        const Run done = run(QTest::currentDataTag());
        QCOMPARE(done.exit, exit);
        QVERIFY2((exit == 2 ? done.errors : done.out).contains(says),
                 qPrintable(done.out + done.errors));
        QCOMPARE(done.errors.count('\n'), exit == 2 ? 1 : 0);
    }

    void jsonIsAloneOnStandardOutput()
    {
        const Run done = run("compare a.png b.png --json -");
        QCOMPARE(done.json()["format"], 1);
        QCOMPARE(done.json()["backend"], onCuda() ? "cuda" : "cpu");
        QCOMPARE(done.json()["summary"]["fail"], 1);
        const QJsonValue pair = done.pair();
        QCOMPARE(pair["compared"], 16);
        QCOMPARE(pair["channels"][0]["psnr"], "inf");
        QCOMPARE(pair["channels"][1]["at"], (QJsonArray{3, 1}));
        QCOMPARE(pair["channels"][1]["relative_inf_norm"], 0.1);
        QCOMPARE(pair["regions"][0]["max_error"], 20);

        const QJsonValue unread = run("compare a.png empty.png --json -").pair();
        QCOMPARE(unread["verdict"], "error");
        QVERIFY(unread["differing"].isUndefined());
    }

    void thePrintedSuggestionCanBePasted()
    {
        const QString suggestion = run("compare a.png wide.png").out.section("pass with: ", 1);
        QCOMPARE(suggestion, "--size-slack 1\n");
        QCOMPARE(run("compare a.png wide.png " + suggestion.trimmed()).exit, 0);
    }

    void onlyAFailingPairGetsADifferencePicture()
    {
        QCOMPARE(run("compare a.png a.png --diff out/d.png").exit, 0);
        QVERIFY(!QFile::exists("out/d.png"));
        QCOMPARE(run("compare a.png b.png --diff out/d.png").exit, 1);
        const Painter picture = samplesOf(readImage("out/d.png"));
        QVERIFY(picture(3, 1, 0) > picture(3, 1, 1));
        QCOMPARE(picture(2, 1, 0), picture(2, 1, 1));
    }

    void theReportStandsAloneAndKeepsNamesAsText()
    {
        QVERIFY(QFile::copy("b.png", "<b>{{x}} é.png"));
        QCOMPARE(run("compare a.png \"<b>{{x}} é.png\" --report r.html --report r.json").exit, 1);
        const QString html = contentOf("r.html");
        QVERIFY(html.contains("&lt;b&gt;{{x}} é.png"));
        QVERIFY(!html.contains("<b>{{x}}") && !html.contains("http:") && !html.contains("https:"));
        const QString encoded = html.section("base64,", 2, 2).section('"', 0, 0);
        const Image shown =
            readImage(asBytes(QByteArray::fromBase64(encoded.toLatin1()).toStdString()), "");
        QCOMPARE(compared(readImage("b.png"), shown).verdict, Verdict::Pass);
        QVERIFY(contentOf("r.json").contains("<b>{{x}} é.png"));
    }

    void statsGiveFirstPositions()
    {
        const QJsonValue green = run("stats b.png --json -").json()["channels"][1];
        QCOMPARE(green, (QJsonObject{{"name", "G"},
                                     {"count", 16},
                                     {"min", 180},
                                     {"min_at", QJsonArray{3, 1}},
                                     {"max", 200},
                                     {"max_at", QJsonArray{0, 0}}}));
    }

    void statsNameEverySampleType()
    {
        const Run stats = run("stats \"" DELTASCOPE_TEST_DATA "/exr_uint_beside_half.ref.exr\"");
        QVERIFY2(stats.out.contains("13x9, half and 32-bit\n"), qPrintable(stats.out));
    }

    void composites_data()
    {
        QTest::addColumn<double>("changed");
        QTest::addColumn<double>("elsewhere");
        QTest::newRow("min a.png b.png a.png") << 180.0 << 200.0;
        QTest::newRow("max b.png a.png") << 200.0 << 200.0;
        QTest::newRow("ratio b.png a.png") << 1.0 << 1.0;
        QTest::newRow("ratio b.png a.png --round zero") << 0.0 << 1.0;
        QTest::newRow("ratio b.png a.png --scale -7") << 115.0 << 128.0;
        QTest::newRow("ratio a.png a.png --scale 1") << 0.0 << 0.0;
        QTest::newRow("ratio a.png a.png --scale 1 --round away") << 1.0 << 1.0;
    }

    void composites()
    {
        QFETCH(double, changed);
        QFETCH(double, elsewhere);
        QCOMPARE(run(QString("composite -o c.png ") + QTest::currentDataTag()).exit, 0);
        const Painter result = samplesOf(readImage("c.png"));
        QCOMPARE(result(3, 1, 1), changed);
        QCOMPARE(result(0, 0, 0), elsewhere);
    }

    void infoAgreesWithWhatCudaDoes()
    {
        const Run info = runProgram(programPath(), {"info"});
        QVERIFY(info.out.contains("OpenEXR"));
        const Run cuda = run("compare a.png a.png --backend cuda");
        QCOMPARE(cuda.exit, info.out.contains("CUDA back end  unavailable: ") ? 2 : 0);
    }

    void pathsAloneGoToTheWindow()
    {
        QVERIFY(QFile::copy(programPath(), "deltascope"));
        QVERIFY(runProgram("./deltascope", {"a.png"}).errors.contains("deltascope-gui"));
        writeFile("deltascope-gui", "#!/bin/sh\necho \"$@\"\nexit 7\n");
        QVERIFY(QFile::setPermissions("deltascope-gui", QFile::ReadOwner | QFile::ExeOwner));
        const Run window = runProgram("./deltascope", {"a.png", "b.png"});
        QCOMPARE(window.exit, 7);
        QCOMPARE(window.out, "a.png b.png\n");
    }

private:
    QTemporaryDir m_folder;
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
