#include "tests/ui/window_driver.h"

#include <QApplication>
#include <QProcess>

using namespace deltascope;

/// deltascope-gui as a process.
class ProgramTest : public testing::WindowDriver {
    Q_OBJECT

    struct Run {
        int status;
        QString errors;
    };

    static Run run(const QStringList& arguments, const QString& program = "deltascope-gui")
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        if (QApplication::platformName() == "offscreen") {
            for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
                environment.remove(name);
        }
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(QApplication::applicationDirPath() + '/' + program, arguments);
        const bool ended =
            process.waitForFinished(60'000) && process.exitStatus() == QProcess::NormalExit;
        return {ended ? process.exitCode() : -1, process.readAllStandardError()};
    }

    bool screenshotHas(QRgb colour)
    {
        const QImage image = QImage(path("shot.png")).convertToFormat(QImage::Format_RGB32);
        const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()),
                               image.sizeInBytes() / 4);
        return std::ranges::count(pixels, colour) > 200;
    }

private slots:
    void aScreenshotShowsTheViewUnderTheOptions()
    {
        const QStringList pair{write("a.png", flat()), write("b.png", changed()), "--screenshot",
                               path("shot.png")};
        QCOMPARE(run(pair + QStringList{"--view", "highlight"}).status, 0);
        QVERIFY(screenshotHas(kernels::differingColour));
        QCOMPARE(run(pair + QStringList{"--view", "highlight", "--abs", "40", "--size", "1300x730"},
                     "deltascope")
                     .status,
                 0);
        QVERIFY(screenshotHas(kernels::excusedColour) && !screenshotHas(kernels::differingColour));
        QCOMPARE(QImage(path("shot.png")).size(), QSize(1300, 730));
    }

    void waylandWithNoDisplayIsAnErrorAndNoAbort()
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.remove("DISPLAY");
        environment.remove("QT_QPA_PLATFORM");
        environment.insert("WAYLAND_DISPLAY", path("no-socket"));
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(QApplication::applicationDirPath() + "/deltascope-gui", {});
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 2);
        QVERIFY(process.readAllStandardError().contains("WAYLAND_DISPLAY"));
    }

    void wrongCallsExitWithTwo_data()
    {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("mentioned");
        QTest::newRow("view") << QStringList{"--view", "heat"} << "side-by-side";
        QTest::newRow("option") << QStringList{"--fast"} << "fast";
        QTest::newRow("tolerance") << QStringList{"--abs", "much"} << "--abs";
        QTest::newRow("file") << QStringList{"absent.png", "absent.png"} << "absent.png";
    }

    void wrongCallsExitWithTwo()
    {
        QFETCH(QStringList, arguments);
        QFETCH(QString, mentioned);
        const Run ended = run(arguments << "--screenshot" << path("shot.png"));
        QCOMPARE(ended.status, 2);
        QVERIFY2(ended.errors.contains(mentioned), qPrintable(ended.errors));
    }
};

QTEST_MAIN(ProgramTest)
#include "program_test.moc"
