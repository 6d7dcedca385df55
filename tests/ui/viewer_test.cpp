#include "tests/support/loaded.h"
#include "tests/ui/window_driver.h"
#include "ui/panels/legend.h"
#include "ui/panels/probe.h"
#include "ui/viewer/annotations.h"
#include "ui/viewer/minimap.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QWindow>

using namespace deltascope;
using kernels::divergingMap;
using kernels::sequentialMap;

/// Looking at a pair.
class ViewerTest : public testing::WindowDriver {
    Q_OBJECT

    static constexpr QPoint redder{11, 21};
    static constexpr QPoint lessBlue{100, 60};
    static constexpr QRgb redderColour = qRgb(140, 150, 200);

    QPointF imagePointAt(QPointF inViewer) { return viewer().paneAt(inViewer).toImage(inViewer); }
    QPointF middle() { return QRectF(viewer().rect()).center(); }

    int pixelsOf(QRgb colour)
    {
        const QImage image = screen();
        const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()),
                               image.sizeInBytes() / 4);
        return static_cast<int>(std::ranges::count(pixels, colour));
    }

private slots:
    void aMetricHasAViewAndAFigure()
    {
        openUsualPair();
        QVERIFY2(text("summary").contains("SSIM 0.99"), qPrintable(text("summary")));
        press(Qt::Key_L);
        const QRgb equal = colourAt({60, 40});
        QCOMPARE(colourAt({8, 21}), equal);
        press(QKeySequence("Alt+Shift+S"));
        QVERIFY(find<ui::Legend>().accessibleDescription().startsWith("1 − SSIM"));
        // The window of SSIM reaches three pixels beyond the changed box.
        QVERIFY(colourAt({8, 21}) != colourAt({60, 40}));
        QCOMPARE(colourAt({5, 21}), colourAt({60, 40}));
        QCOMPARE(colourAt({60, 40}), equal); // The picture shows behind the map.
        QVERIFY(viewer().frame().range > 0.1 && viewer().frame().range < 1);
    }

    void theNormsOfAllChannelsStandBesideThoseOfOne()
    {
        openUsualPair();
        QCOMPARE(text("maxErrorAllChannels"), "");
        window().criteria().edit("", window().criteria().current().withChannels({"B"}));
        settle();
        QCOMPARE(text("maxError"), "10");
        QCOMPARE(text("maxErrorAllChannels"), "40");
        QCOMPARE(text("relativeNormAllChannels"), "0.4");
    }

    void theExposureFitsAndTheProbeJumpsToTheExtremes()
    {
        open(writeFloats("a.pfm", 20), writeFloats("b.pfm", 20, {20, 10, 20, 50}));
        press(Qt::Key_2);
        press(Qt::Key_Y);
        const ui::Display& display = window().imageScreen().display().current();
        QTRY_COMPARE(display.offset, -0.25);
        QCOMPARE(std::exp2(display.exposure), 1.0 / 40);
        press(Qt::CTRL | Qt::Key_End);
        QTRY_VERIFY(viewer().cursorPixel() == (core::Point{3, 0}));
        press(Qt::CTRL | Qt::Key_Home);
        QTRY_VERIFY(viewer().cursorPixel() == (core::Point{1, 0}));
    }

    void eachViewHasAKey_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QRgb>("atRedder");
        QTest::addColumn<QRgb>("atLessBlue");
        QTest::newRow("reference") << "1" << ground << ground;
        QTest::newRow("test") << "2" << redderColour << qRgb(100, 150, 190);
        QTest::newRow("wipe") << "4" << ground << qRgb(100, 150, 190);
        QTest::newRow("blend") << "6" << qRgb(120, 150, 200) << qRgb(100, 150, 195);
        QTest::newRow("difference")
            << "7" << heat(sequentialMap(), 255) << heat(sequentialMap(), 64);
        QTest::newRow("signed") << "8" << heat(divergingMap(), 255)
                                << heat(divergingMap(), 127 - 32);
        QTest::newRow("relative") << "9" << heat(sequentialMap(), 255) << heat(sequentialMap(), 32);
        QTest::newRow("per pixel")
            << "Alt+9" << heat(sequentialMap(), 255) << heat(sequentialMap(), 32);
        QTest::newRow("highlight") << "0" << kernels::differingColour << kernels::differingColour;
        QTest::newRow("min") << "[" << ground << qRgb(100, 150, 190);
        QTest::newRow("max") << "]" << redderColour << ground;
        QTest::newRow("ratio") << "/" << heat(divergingMap(), 128 + 51)
                               << heat(divergingMap(), 127 - 6); // 179 and 122 of 128.
    }

    void eachViewHasAKey()
    {
        QFETCH(QString, key);
        openUsualPair();
        press(Qt::Key_L);
        press(Qt::Key_1);
        press(key);
        QFETCH(QRgb, atRedder);
        QFETCH(QRgb, atLessBlue);
        QVERIFY(alike(colourAt(redder), atRedder));
        QVERIFY(alike(colourAt(lessBlue), atLessBlue));
    }

    void sidesAreLockedTogetherAndViewsKeepThePlace()
    {
        openUsualPair();
        clickRow("Places", 0);
        const QPointF centre = viewer().viewport().visibleArea().center();
        const double zoom = viewer().viewport().zoom();
        press(Qt::Key_3);
        QCOMPARE(viewer().viewport().visibleArea().center(), centre);
        QCOMPARE(viewer().viewport().zoom(), zoom);
        drag(spot(redder, 1), spot(redder, 1) + QPointF(40, 30));
        QCOMPARE(colourAt(redder, 0), ground);
        QCOMPARE(colourAt(redder, 1), redderColour);
    }

    void theWipeFollowsItsHandle()
    {
        openUsualPair();
        press(Qt::Key_4);
        drag(middle(), spot({3, 40}));
        QCOMPARE(colourAt(redder), redderColour);
    }

    void flipsByShiftAndByTimer()
    {
        openUsualPair();
        press(Qt::Key_5);
        QTRY_COMPARE(colourAt(redder), ground);
        QTRY_COMPARE(colourAt(redder), redderColour);
        click(find<QCheckBox>("Blink twice a second"), QPoint(20, 8));
        QTest::keyPress(window().windowHandle(), Qt::Key_Shift);
        QTRY_COMPARE(colourAt(redder), ground);
        QTest::keyRelease(window().windowHandle(), Qt::Key_Shift);
        settle();
        QCOMPARE(colourAt(redder), redderColour);
    }

    void shiftAsPartOfAKeyDoesNotShowTheReference()
    {
        openUsualPair();
        press(Qt::Key_2);
        const ui::Display& display = window().imageScreen().display().current();
        QTest::keyPress(window().windowHandle(), Qt::Key_Shift);
        QTRY_VERIFY(display.referenceHeld);
        QTest::simulateEvent(window().windowHandle(), true, Qt::Key_E, Qt::ShiftModifier, "E",
                             false);
        QTRY_COMPARE(display.exposure, -0.5);
        QVERIFY(!display.referenceHeld);
        QTest::keyRelease(window().windowHandle(), Qt::Key_Shift);
    }

    void wipeAndBlendHaveTheirOwnControlsAndViewsExplainThemselves()
    {
        openUsualPair();
        QCOMPARE(text("The error"), "The error: where pixels are off, and by how much");
        press(Qt::Key_4);
        QCOMPARE(text("The error"), "The error");
        drag(middle(), spot({3, 40}));
        press(Qt::Key_6);
        QCOMPARE(colourAt(redder), qRgb(120, 150, 200));
    }

    void zoomsAtThePointerPansAndFits()
    {
        openUsualPair();
        const kernels::Placement fitted = viewer().viewport().placement();
        const QPointF pointer = spot({30, 30}).toPoint();
        const QPointF before = imagePointAt(pointer);
        wheel(pointer, 3);
        QCOMPARE(viewer().viewport().zoom(), 2 * fitted.zoom);
        QVERIFY(QLineF(imagePointAt(pointer), before).length() < 0.25);
        drag(pointer, pointer + QPointF(50, 20));
        QVERIFY(QLineF(imagePointAt(pointer + QPointF(50, 20)), before).length() < 0.25);
        press(Qt::CTRL | Qt::Key_Right);
        QVERIFY(imagePointAt(pointer + QPointF(50, 20)).x() > before.x() + 3);
        press(Qt::Key_F);
        QCOMPARE(viewer().viewport().placement(), fitted);
    }

    void captionsLeaveAFittedPictureFree()
    {
        open(write("a.png", flat({2000, 1400})), path("a.png"));
        for (const Qt::Key view : {Qt::Key_1, Qt::Key_4}) {
            press(view);
            for (int x = 10; x < 950; x += 70)
                QCOMPARE(colourAt({x, 10}), ground);
            QVERIFY(spot({0, 1400}).y() < viewer().height());
        }
    }

    void actualSizeIsOneScreenPixelEach()
    {
        QImage stripes = flat();
        for (int y = 0; y < stripes.height(); ++y) {
            for (int x = y % 2; x < stripes.width(); x += 2)
                stripes.setPixel(x, y, qRgb(255, 0, 0));
        }
        open(write("a.png", stripes), path("a.png"));
        press(Qt::Key_2);
        press(Qt::Key_Z);
        const QPoint corner = (spot({0, 0}) * viewer().devicePixelRatioF()).toPoint();
        QImage shown = screen().copy({corner, imageSize});
        shown.setDevicePixelRatio(1);
        QCOMPARE(shown, stripes);
        QVERIFY(text("path").startsWith("100%"));
    }

    void closeUpShowsAGridAndValues()
    {
        open(write("a.png", flat()), path("a.png"));
        press(Qt::Key_2);
        const int black = pixelsOf(0xff000000);
        wheel(middle(), 12);
        QVERIFY(pixelsOf(0xff000000) > black + 100);
        // The values have no backing, so most of each pixel keeps its colour.
        QVERIFY(pixelsOf(ground) > viewer().width() * viewer().height() * 2 / 3);
        QVERIFY(pixelsOf(qRgb(110, 142, 175)) + pixelsOf(qRgb(110, 142, 174)) > 1000);
    }

    void theProbeReadsAndCopies()
    {
        openUsualPair();
        hover(spot({11.5, 21.5}));
        const QString expected =
            "(11, 21)\treference\ttest\terror\nR\t100\t140\t40\nG\t150\t150\t0\nB\t200\t200\t0\n";
        QCOMPARE(find<ui::Probe>().text(), expected);
        press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), expected);
        press(Qt::Key_Up);
        press(Qt::Key_Up);
        QVERIFY(find<ui::Probe>().text().startsWith(
            "(11, 19)\treference\ttest\terror\nR\t100\t100\t0"));
    }

    void theProbeKeepsEachFilesOwnUnits()
    {
        open(write("a.png", flat()),
             write("b.png", changed().convertToFormat(QImage::Format_RGBX64)));
        hover(spot({12.5, 21.5}));
        QVERIFY2(find<ui::Probe>().text().contains("R\t100\t35980\t0.1569"),
                 qPrintable(find<ui::Probe>().text()));
    }

    void jumpsToRegionsAndToAChannelsWorstPixel()
    {
        openUsualPair();
        QCOMPARE(row("Places", 0), (QStringList{"Region 1", "12 pixels, error 40"}));
        for (const auto& [key, centre] : {std::pair(Qt::Key_N, QPointF(12, 21.5)),
                                          {Qt::Key_N, {100.5, 60.5}},
                                          {Qt::Key_P, {12, 21.5}}}) {
            press(key);
            QCOMPARE(viewer().viewport().visibleArea().center(), centre);
        }
        clickRow("Channels", 1);
        QCOMPARE(viewer().viewport().visibleArea().center(), QPointF(100.5, 60.5));
        QVERIFY(find<ui::Probe>().text().contains("B\t200\t190\t10"));
    }

    void theLegendFollowsRangeAndGain()
    {
        openUsualPair();
        QCOMPARE(find<ui::Legend>().ticks(), (QStringList{"> 0", "20", "40"}));
        press(Qt::Key_G);
        QCOMPARE(find<ui::Legend>().ticks().back(), "20");
        QVERIFY(alike(colourAt(lessBlue), heat(sequentialMap(), 128)));
        QCOMPARE(colourAt(redder), kernels::outlierColour);
        press(Qt::Key_R);
        QTest::keyClick(&find<QComboBox>("Where the colour map ends"), Qt::Key_End);
        settle();
        QCOMPARE(find<ui::Legend>().ticks().back(), "255");
        QVERIFY(alike(colourAt(redder), heat(sequentialMap(), 40)));
    }

    void theRatioHasRoundingAndScale()
    {
        openUsualPair();
        press(Qt::Key_Slash);
        type("Scale: the ratio is rounded in steps of 2 to this power", "-2\r");
        QVERIFY(alike(colourAt(redder), heat(divergingMap(), 128 + 64))); // 1.4 becomes 1.5.
        QTest::keyClick(&find<QComboBox>("Rounding"), Qt::Key_End);
        settle();
        QVERIFY(alike(colourAt(redder), heat(divergingMap(), 128 + 32))); // And now 1.25.
    }

    void hdrHasExposureOffsetCurveAndAColourForNan()
    {
        open(writeFloats("a.pfm", 0.25F),
             writeFloats("b.pfm", 0.25F, {0.25F, 0.25F, std::nanf(""), 0.75F}));
        press(Qt::Key_L);
        QCOMPARE(colourAt({2, 0}), kernels::nonFiniteColour);
        QCOMPARE(colourAt({3, 0}), sequentialMap().back());
        press(Qt::Key_2);
        QCOMPARE(qRed(colourAt({50, 50})), 137);
        press(QKeySequence("E, E"));
        QCOMPARE(qRed(colourAt({50, 50})), 188);
        click(find<QCheckBox>("The samples are linear light"), QPoint(20, 8));
        press(QKeySequence("Shift+E, Shift+E, O"));
        QCOMPARE(qRed(colourAt({50, 50})), 89);
        press(Qt::Key_R);
        QCOMPARE(qRed(colourAt({50, 50})), 137);
    }

    void alphaShowsACheckerboard()
    {
        QImage clear(imageSize, QImage::Format_ARGB32);
        clear.fill(Qt::transparent);
        open(write("a.png", clear), path("a.png"));
        press(Qt::Key_2);
        QVERIFY(pixelsOf(0xffcccccc) > 50'000 && pixelsOf(0xff999999) > 50'000);
    }

    void choosesPagesAndLayers()
    {
        const auto pageOf = [](std::uint8_t grey, std::uint8_t depth) {
            const auto plane = [](std::uint8_t value) {
                kernels::HostBuffer<std::uint8_t> buffer({120, 80});
                std::fill_n(buffer.view().data, 120 * 80, value);
                return core::Pixels(std::move(buffer));
            };
            core::Page page = core::pageOf(plane(grey), core::SampleType::UInt8);
            page.groups.push_back({{"Z"}, core::SampleType::UInt8, plane(depth)});
            return page;
        };
        openUsualPair();
        window().imageScreen().controller().setPair(std::make_shared<core::LoadedPair>(
            testing::loaded(core::alignImages({"a", "", {pageOf(1, 2), pageOf(3, 4)}},
                                              {"b", "", {pageOf(1, 2), pageOf(3, 9)}}))));
        press(Qt::Key_2);
        QCOMPARE(qRed(colourAt({50, 50})), 9); // It opens on the layer that changed.
        QTest::keyClick(&find<QComboBox>("Layer"), Qt::Key_Up);
        settle();
        QCOMPARE(qRed(colourAt({50, 50})), 3);
        QTest::keyClick(&find<QComboBox>("Page"), Qt::Key_Up);
        settle();
        QCOMPARE(qRed(colourAt({50, 50})), 1);
        press(Qt::Key_Q);
        press(Qt::Key_0);
        QVERIFY(qRed(colourAt({50, 50})) > qBlue(colourAt({50, 50})) + 100);
    }

    void oneWrongPixelInAHugePageIsObviousAndTheMinimapLeadsThere()
    {
        const QByteArray header = "P5\n3446 10728\n255\n";
        QByteArray samples(3446 * 10728, '\xc8');
        write("a.pgm", header + samples);
        samples[9000 * 3446 + 1234] = '\xc9';
        open(path("a.pgm"), write("b.pgm", header + samples));
        QVERIFY(pixelsOf(sequentialMap().back()) >= 1);
        QVERIFY(pixelsOf(ui::colourOf(ui::Finding::Kind::Region).rgb()) > 40); // Its outline.

        auto& minimap = find<ui::Minimap>();
        QVERIFY(!minimap.isVisible());
        press(Qt::Key_Z);
        const QImage overview = minimap.frame().image();
        const std::span pixels(reinterpret_cast<const QRgb*>(overview.constBits()),
                               overview.sizeInBytes() / 4);
        const auto mark =
            static_cast<int>(std::ranges::find(pixels, kernels::differingColour) - pixels.begin());
        click(minimap, QPoint(mark % overview.width(), mark / overview.width()) /
                           minimap.devicePixelRatioF());
        QVERIFY(viewer().viewport().visibleArea().contains(1234, 9000));
    }

    void aStripThinnerThanAScreenPixelIsDrawn()
    {
        for (const char* size : {"2 1000000", "1000000 2"}) {
            const QByteArray header = "P5\n" + QByteArray(size) + "\n255\n";
            QByteArray samples(2'000'000, '\x64');
            write("a.pgm", header + samples);
            samples[1'234'567] = '\x65';
            open(path("a.pgm"), write("b.pgm", header + samples));
            press(QKeySequence("2, F"));
            QCOMPARE(text("differing"), "1");
            QVERIFY(pixelsOf(qRgb(100, 100, 100)) > 300);
            press(Qt::Key_N);
            QVERIFY(find<ui::Probe>().text().endsWith("Y\t100\t101\t1\n"));
        }
    }

    void aNarrowProbeDropsDigitsFromTheEnd()
    {
        open(writeFloats("a.pfm", 0.12345678F), path("a.pfm"));
        hover(spot({50.5, 50.5}));
        auto& probe = find<ui::Probe>();
        QCOMPARE(probe.samples().front().test, "0.12345678");
        probe.resize(19 * probe.fontMetrics().horizontalAdvance('0'), probe.height());
        probe.showPixel(window().imageScreen().controller().pair()->pages[0].layers[0],
                        core::Point{50, 50});
        QCOMPARE(probe.samples().front().test, "0.1235");
        QVERIFY(probe.text().contains("0.12345678"));
    }

    void theOverlayNeedsOpenGl()
    {
        openUsualPair();
        const QImage plain = screen();
        press(Qt::Key_F3);
        QCOMPARE(screen() != plain,
                 DELTASCOPE_HAS_IMGUI && defaultOptions().presenter == ui::PresenterKind::OpenGl);
        press(Qt::Key_F3);
        QCOMPARE(screen(), plain);

        open("/dev/null", path("a.png"));
        const QImage lone = screen();
        press(Qt::Key_F3);
        QCOMPARE(screen(), lone); // The overlay would call it a pass.
    }
};

QTEST_MAIN(ViewerTest)
#include "viewer_test.moc"
