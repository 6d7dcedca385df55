#include "tests/ui/window_driver.h"
#include "ui/panels/tolerance_panel.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QJsonDocument>
#include <QLineEdit>
#include <QPainter>
#include <QProcess>
#include <QPushButton>
#include <QRandomGenerator>

using namespace deltascope;
using Boxes = std::vector<core::Rect>;

/// Changing what a pair is judged by.
class MasksTest : public testing::WindowDriver {
    Q_OBJECT

    const core::Options& options() { return window().criteria().options(); }
    void dragInImage(QPointF from, QPointF to) { drag(spot(from), spot(to)); }

private slots:
    void anIgnoreBoxIsDrawnMovedResizedAndDeleted()
    {
        openUsualPair();
        const QRgb plain = colourAt({20, 30});
        press(Qt::Key_I);
        dragInImage({5.5, 15.5}, {24.5, 34.5});
        QCOMPARE(options().ignore, (Boxes{{5, 15, 20, 20}}));
        QCOMPARE(text("differing"), "1");
        QCOMPARE(text("maxError"), "10");
        QCOMPARE(text("differingUnmasked"), "13");
        QCOMPARE(text("maxErrorUnmasked"), "40");
        QVERIFY(colourAt({20, 30}) != plain);
        QVERIFY(qRed(colourAt({11, 21})) >
                qBlue(colourAt({11, 21}))); // Still seen through the hatching.

        dragInImage({15, 25}, {95, 55});
        QCOMPARE(options().ignore, (Boxes{{85, 45, 20, 20}}));
        QCOMPARE(text("differing"), "12");
        dragInImage({105, 65}, {94.5, 59.5});
        QCOMPARE(options().ignore, (Boxes{{85, 45, 10, 15}}));
        QCOMPARE(text("differing"), "13");
        press(Qt::Key_Delete);
        QCOMPARE(options().ignore, Boxes());
        QCOMPARE(text("differingUnmasked"), "");
    }

    void eachDragIsOneStepToUndo()
    {
        openUsualPair();
        press(Qt::Key_W);
        dragInImage({90.5, 50.5}, {124, 81});
        QCOMPARE(options().roi, (Boxes{{90, 50, 30, 30}}));
        QCOMPARE(result().compared, 900);
        press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(text("differing"), "13");
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QCOMPARE(text("differing"), "1");
    }

    void boxesCanBeDrawnWithKeys()
    {
        openUsualPair();
        press(QKeySequence("N, I, Space"));
        press(QKeySequence("Right, Right, Right, Down"));
        press(Qt::Key_Space);
        QCOMPARE(options().ignore, (Boxes{{10, 20, 4, 2}}));
        QCOMPARE(text("differing"), "5");
    }

    void anUnfinishedBoxDoesNotBringBackEarlierCriteria()
    {
        openUsualPair();
        core::Options lenient;
        lenient.abs.value = 255;
        window().criteria().editOptions("", lenient);
        press(QKeySequence("N, I, Space"));
        press(Qt::CTRL | Qt::Key_Z);
        hover(spot({14, 24}));
        QCOMPARE(options(), core::Options());
        QCOMPARE(text("verdict"), "FAIL");
    }

    void rulesByChannelMarkEveryGroup()
    {
        openUsualPair();
        press(QKeySequence("L, 0, Alt+4"));
        find<ui::TolerancePanel>().editChannel("B");
        type("--abs", "5");
        QCOMPARE(colourAt({11, 21}), kernels::differingColour);
        QCOMPARE(colourAt({100, 60}), kernels::differingColour);
        QCOMPARE(options().channelRules, (std::vector<core::ChannelRule>{{"B", "abs", "5"}}));
        type("--abs", "10");
        QCOMPARE(colourAt({11, 21}), kernels::differingColour);
        QCOMPARE(colourAt({100, 60}), kernels::excusedColour);
    }

    void brushEraserAndInversion()
    {
        openUsualPair();
        press(QKeySequence("B, ,, ,")); // 8 pixels wide.
        dragInImage({12, 5}, {12, 70});
        QCOMPARE(text("differing"), "1");
        QVERIFY(std::abs(120 * 80 - result().compared - (65 * 8 + 50)) < 10);
        press(Qt::Key_X);
        dragInImage({0, 21.5}, {30, 21.5});
        QCOMPARE(text("differing"), "13");
        press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(text("differing"), "1");

        press(Qt::Key_I);
        dragInImage({95.5, 55.5}, {105.5, 65.5});
        QCOMPARE(text("verdict"), "PASS");
        QCOMPARE(text("headingUnmasked"), "Without the mask: fail");
        const core::Index kept = result().compared;
        press(Qt::CTRL | Qt::Key_I);
        QCOMPARE(text("differing"), "13");
        QCOMPARE(result().compared, 120 * 80 - kept);
    }

    void maskingEverythingIsNoPass()
    {
        openUsualPair();
        press(Qt::CTRL | Qt::Key_I);
        QCOMPARE(text("verdict"), "ERROR");
        QCOMPARE(text("differing"), "");
        press(Qt::CTRL | Qt::Key_Delete);
        QCOMPARE(text("differing"), "13");
    }

    void masksAreSavedAndLoaded()
    {
        openUsualPair();
        press(Qt::Key_I);
        dragInImage({5.5, 15.5}, {24.5, 34.5});
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_M);
        chooseFile(path("mask.png"));
        QImage expected = flat(imageSize, qRgb(255, 255, 255));
        QPainter(&expected).fillRect(5, 15, 20, 20, Qt::black);
        QCOMPARE(QImage(path("mask.png")).convertToFormat(QImage::Format_RGB32), expected);

        press(Qt::CTRL | Qt::Key_Delete);
        press(Qt::CTRL | Qt::Key_M);
        chooseFile(path("mask.png"));
        QCOMPARE(text("differing"), "1");
        press(Qt::CTRL | Qt::Key_M);
        chooseFile(write("small.png", flat({3, 3})));
        QVERIFY(window().problem().contains("small.png"));
        QCOMPARE(text("differing"), "1");
    }

    void aMaskDoesNotCarryOverToAnUnrelatedPair()
    {
        openUsualPair();
        press(Qt::Key_I);
        dragInImage({5.5, 15.5}, {24.5, 34.5});
        drop({write("c.png", changed())}, ui::Side::Test);
        QCOMPARE(text("differing"), "1");
        drop({write("d.png", flat()), write("e.png", changed())});
        QCOMPARE(text("differing"), "13");
    }

    void lookingAtAChannelNarrowsThePictureOnly()
    {
        openUsualPair();
        QTest::keyClick(&find<QComboBox>("Channel to look at"), Qt::Key_End);
        settle();
        QCOMPARE(text("differing"), "13");
        QCOMPARE(colourAt({100, 60}), kernels::sequentialMap().back());
        QCOMPARE(colourAt({11, 21}), colourAt({60, 40}));
        press(Qt::Key_2);
        QCOMPARE(colourAt({50, 50}), qRgb(200, 200, 200));
        press(Qt::Key_C);
        QCOMPARE(text("differing"), "13");
    }

    void tolerancesApplyAsTheyAreTyped()
    {
        openUsualPair();
        press(QKeySequence("0, Alt+4"));
        type("--abs", "10");
        QCOMPARE(text("differing"), "12");
        QCOMPARE(text("maxError"), "40");
        QCOMPARE(colourAt({100, 60}), kernels::excusedColour);
        type("--abs", "ten");
        QVERIFY(text("absProblem").startsWith("Not applied"));
        type("--abs", "20%");
        QCOMPARE(text("verdict"), "PASS");
        type("--abs", "");
        type("--ignore", "10,20,4,1; 100,60,1,1");
        QCOMPARE(text("differing"), "8");
        type("--also-accept", path("b.png") + '\r');
        QCOMPARE(text("verdict"), "PASS");
        type("--also-accept", path("absent.png") + '\r');
        QCOMPARE(text("verdict"), "ERROR");
        QVERIFY(text("sentence").contains("absent.png"));
        for (const core::OptionSpec& spec : core::optionSpecs())
            QVERIFY(spec.name == "per-channel" ||
                    window().findChild<QWidget*>("--" + QString::fromUtf8(spec.name)));
    }

    void theSuggestionPassesAndTheDiagnosisExplains()
    {
        open(write("a.png", flat()), write("b.png", flat(imageSize, qRgb(103, 153, 203))));
        QVERIFY2(text("sentence").contains('3'), qPrintable(text("sentence")));
        QCOMPARE(text("suggestion"), "Would pass with “Error up to: 3”");
        const auto buttons = window().findChildren<QPushButton*>();
        click(**std::ranges::find(buttons, "Apply", &QPushButton::text));
        QCOMPARE(text("verdict"), "PASS");
        press(Qt::ALT | Qt::Key_4);
        QCOMPARE(find<QLineEdit>("--abs").text(), "3");
    }

    void theCopiedCommandGivesTheSameResult()
    {
        open(write("it's a.png", flat()), write("b $x.png", changed()));
        press(QKeySequence("B, ,, ,, ,"));
        dragInImage({10, 5}, {10, 70});
        press(Qt::ALT | Qt::Key_4);
        type("--abs", "10");
        press(Qt::CTRL | Qt::Key_K);

        QProcess shell;
        shell.start("sh",
                    {"-c", "PATH=$0:$PATH; " + QApplication::clipboard()->text() + " --json -",
                     QApplication::applicationDirPath()});
        QVERIFY(shell.waitForFinished());
        const QJsonValue pair = QJsonDocument::fromJson(shell.readAllStandardOutput())["pairs"][0];
        QCOMPARE(pair["differing"].toInt(), 6);
        QCOMPARE(result().differing, 6);
        QCOMPARE(pair["compared"].toInteger(), result().compared);
    }

    void longWorkShowsProgressAndCanBeCancelled()
    {
        QImage reference(2000, 1500, QImage::Format_RGB32);
        QImage test = reference.copy();
        QRandomGenerator random(1);
        for (QImage* image : {&reference, &test})
            random.fillRange(reinterpret_cast<quint32*>(image->bits()), image->sizeInBytes() / 4);
        const auto ppm = [](const QImage& image) {
            return "P6\n2000 1500\n255\n" +
                   QByteArray(reinterpret_cast<const char*>(image.constBits()), 2000 * 1500 * 3);
        };
        ui::WindowOptions onCpu = defaultOptions();
        onCpu.backend = core::Backend::Cpu;
        start(onCpu);
        open(write("a.ppm", ppm(reference)), write("b.ppm", ppm(test)));
        press(Qt::ALT | Qt::Key_4);
        QTest::keyClicks(&find<QLineEdit>("--shift"), "64");
        QTRY_VERIFY(find<QWidget>("progress").isVisible());
        press(Qt::Key_Escape);
        QVERIFY(!find<QWidget>("progress").isVisible());
        QCOMPARE(text("verdict"), "ERROR");
        QVERIFY(text("sentence").contains("cancelled"));
    }

    void rapidEditsEndWithTheRightFigures()
    {
        openUsualPair();
        ui::MaskTool tool(window().criteria());
        tool.setBrushSize(6);
        for (int round = 0; round < 60; ++round) {
            tool.setTool(round % 2 == 0 ? ui::Tool::Eraser : ui::Tool::Brush);
            tool.press({12, 10}, 0);
            QTest::qWait(round % 3);
            tool.drag({12, 30});
            tool.release();
            if (round % 5 == 0)
                window().criteria().history().undo();
        }
        settle();
        QCOMPARE(text("differing"), "1");
    }
};

QTEST_MAIN(MasksTest)
#include "masks_test.moc"
