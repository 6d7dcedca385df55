#include "tests/ui/window_driver.h"
#include "ui/plots/cursor_readout.h"
#include "ui/plots/signal_list.h"
#include "ui/window/trace_screen.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QWindow>

using namespace deltascope;

/// Traces in the window.
class TracesTest : public testing::WindowDriver {
    Q_OBJECT

    ui::TracePlot& plot() { return window().traceScreen().plot(); }

    /// 1001 rows over a second. In the test `ramp` is 0.5 too high from row 200 to 209, and `level`
    /// 0.25 too low in row 700.
    QString writeTrace(const QString& name, bool changed)
    {
        QByteArray file = "time (s),steady (V),level (V),ramp (V)\n";
        for (int row = 0; row <= 1000; ++row) {
            const double level = changed && row == 700 ? 1.75 : 2;
            const double ramp = row / 1024.0 + (changed && row / 10 == 20 ? 0.5 : 0);
            file += QString("%1,1,%2,%3\n")
                        .arg(row / 1000.0)
                        .arg(level)
                        .arg(ramp, 0, 'g', 17)
                        .toLatin1();
        }
        return write(name, file);
    }

    void openTraces() { drop({writeTrace("a.csv", false), writeTrace("b.csv", true)}); }

    QPoint spotAt(double position, double value)
    {
        const core::PlotArea area = plot().plotLayout().values;
        return QPointF(area.x(position), area.y(value)).toPoint();
    }

    QStringList plottedNames()
    {
        QStringList names;
        for (const core::SignalFrame& frame : plot().plotted().scene.frames)
            names << QString::fromStdString(plot().model()->signal(frame.signal).own.name);
        return names;
    }

    /// On a signal's name in the list, or on its box.
    QPoint listed(const QString& name, bool onBox = false)
    {
        const auto& list = find<ui::SignalList>();
        const QRect place = list.visualItemRect(list.findItems(name, Qt::MatchExactly).at(0));
        return {onBox ? place.left() + 9 : place.center().x(), place.center().y()};
    }

    QColor colourNear(QPoint at)
    {
        return plot().grab().toImage().pixelColor(at * plot().devicePixelRatioF());
    }
    static bool isReddish(const QColor& colour) { return colour.red() > colour.blue() + 15; }

private slots:
    void theLegendStandsAboveThePlot()
    {
        openTraces();
        const int top = qRound(plot().plotLayout().values.box.from.y);
        const QImage strip = plot().grab({0, 0, plot().width(), top - 2}).toImage();
        QImage blank(strip.size(), strip.format());
        blank.fill(strip.pixelColor(0, 0));
        QVERIFY(strip != blank);
    }

    void droppingTwoTracesListsSignalsWorstFirst()
    {
        openTraces();
        QCOMPARE(text("verdict"), "FAIL");
        QCOMPARE(text("differing"), "11");
        QCOMPARE(row("Channels", 0).first(2), (QStringList{"ramp", "500 mV"}));
        QCOMPARE(row("Channels", 1), (QStringList{"level", "250 mV", "0.125"}));
        clickRow("Channels", 2); // Unfolds the equal ones.
        QCOMPARE(row("Channels", 3).first(2), (QStringList{"steady", "0 V"}));
        QCOMPARE(plot().current().own.name, "ramp");

        type("Filter the signals", "LEV");
        QCOMPARE(row("Channels", 1), QStringList());
        clickRow("Channels", 0);
        QCOMPARE(plot().current().own.name, "level");
        QCOMPARE(plot().reading(0)->row, 700);
    }

    void failingIntervalsAreShadedAndVisited()
    {
        openTraces();
        QVERIFY(isReddish(colourNear(spotAt(0.204, 0.93))));
        QVERIFY(!isReddish(colourNear(spotAt(0.33, 0.93))));
        QCOMPARE(row("Places", 0), (QStringList{"ramp", "200 ms to 209 ms, error 500 mV"}));
        press(Qt::Key_N);
        QVERIFY(plot().range().from > 0.15 && plot().range().from < 0.2 &&
                plot().range().to < 0.26);
        press(Qt::Key_N);
        QCOMPARE(plot().current().own.name, "level");
        QVERIFY(plot().range().from < 0.7 && plot().range().to > 0.7);
        press(Qt::Key_P);
        QCOMPARE(plot().current().own.name, "ramp");
        press(QKeySequence("F, C"));
        QCOMPARE(plot().current().own.name, "level");
        QVERIFY(plot().range().length() >= 1);
    }

    void signalsAreStackedOrOverlaid()
    {
        openTraces();
        QCOMPARE(plottedNames(), (QStringList{"ramp", "level", "steady"}));
        const core::PlotArea second = plot().plotLayout().areas[1];
        QVERIFY(second.box.from.y > plot().plotLayout().areas[0].box.to.y);
        click(plot(), QPointF(second.x(0.5), second.y(1.9)).toPoint());
        QCOMPARE(plot().current().own.name, "level");

        QWidget& list = *find<ui::SignalList>().viewport();
        click(list, listed("ramp", true));
        QCOMPARE(plottedNames(), (QStringList{"level", "steady"}));
        click(list, listed("ramp"));
        QCOMPARE(plottedNames(), (QStringList{"ramp", "level", "steady"}));
        press(Qt::Key_6);
        const core::PlotLayout overlay = plot().plotLayout();
        QCOMPARE(overlay.areas[0].box.from.y, overlay.areas[2].box.from.y);
        QVERIFY(overlay.values.values.min < 0 && overlay.values.values.max > 2);
    }

    void theOverviewLeadsToAFailure()
    {
        openTraces();
        const core::PlotArea strip = plot().plotLayout().overview;
        const QPoint mark = QPointF(strip.x(0.7), strip.box.from.y + strip.height() / 2).toPoint();
        QVERIFY(isReddish(colourNear(mark)) && !isReddish(colourNear(mark - QPoint(30, 0))));
        click(plot(), mark);
        QCOMPARE(plot().current().own.name, "level");
        QCOMPARE(plot().reading(0)->row, 700);
        QVERIFY(plot().range().length() < 0.1);
    }

    void draggingPairsTwoSignals()
    {
        open(write("a.csv", QByteArray("t,same,vout\n0,1,5\n1,1,6\n")),
             write("b.csv", QByteArray("t,same,V_out\n0,1,5\n1,1,6\n")));
        QCOMPARE(plottedNames(), (QStringList{"vout", "V_out", "same"}));
        QWidget* list = find<ui::SignalList>().viewport();
        for (const auto& [target, verdict] : {std::pair("same", "FAIL"), {"vout", "PASS"}}) {
            QTest::mousePress(list, Qt::LeftButton, {}, listed("V_out"));
            QTest::mouseMove(list, listed(target));
            QTest::mouseRelease(list, Qt::LeftButton, {}, listed(target));
            settle();
            QCOMPARE(text("verdict"), verdict);
        }
        press(Qt::ALT | Qt::Key_4);
        QCOMPARE(find<QLineEdit>("--map").text(), "vout=V_out");
        QCOMPARE(plottedNames(), (QStringList{"vout", "same"}));
        plot().setFocus();
        press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(text("verdict"), "FAIL");
    }

    void cursorsReadWords()
    {
        open(write("a.csv", QByteArray("t,mode\n0,idle\n1,run\n2,run\n")),
             write("b.csv", QByteArray("t,mode\n0,idle\n1,stop\n2,run\n")));
        press(Qt::Key_N);
        QVERIFY(find<ui::CursorReadout>().text().contains("A\t1\trun\tstop\tanother word\n"));
    }

    void scalesAndSpectraHaveKeys()
    {
        openTraces();
        press(Qt::Key_L);
        QVERIFY(plot().plotted().scene.range.logarithmic && plot().range().from > 0);
        press(QKeySequence("L, C, N, B"));
        QCOMPARE(plot().component(), core::Component::Decibels);
        press(QKeySequence("F, 7"));
        const auto& spectra = std::get<core::Spectra>(plot().plotted().scene.below);
        QCOMPARE(spectra.scale.range.to, 500.0);
        press(Qt::Key_8);
        QVERIFY(!std::get<core::Spectrogram>(plot().plotted().scene.below).levels.empty());
    }

    void aReportKeepsTheZoomAndTheCursors()
    {
        openTraces();
        press(Qt::Key_N);
        QTest::mouseClick(&plot(), Qt::RightButton, {}, spotAt(0.225, 0.5));
        press(Qt::ALT | Qt::Key_4);
        for (const char* limit : {"0.3", "0.6"}) {
            type("--abs", limit);
            press(Qt::CTRL | Qt::Key_E);
            chooseFile(path(QString(limit) + ".html"));
            const QString report = read(QString(limit) + ".html");
            QVERIFY(
                report.contains("As in the window, from 173.9 ms to 235.1 ms. A at 200 ms: ramp"));
            QVERIFY(report.contains("B − A is 25 ms.") && report.contains("Limit"));
        }
    }

    void twoCursorsMeasure()
    {
        openTraces();
        press(Qt::Key_N);
        click(plot(), spotAt(0.205, 0.5));
        QTest::mouseClick(&plot(), Qt::RightButton, {}, spotAt(0.225, 0.5));
        press(Qt::SHIFT | Qt::Key_Right);
        press(Qt::Key_Left);
        QCOMPARE(plot().reading(0)->row, 204);
        QCOMPARE(plot().reading(1)->row, 226);
        press(QKeySequence::Copy);
        const QString copied = QApplication::clipboard()->text();
        QVERIFY2(copied.contains("A\t204 ms\t199.219 mV\t699.219 mV\t500 mV\n"),
                 qPrintable(copied));
        QVERIFY2(copied.contains("B − A\t22 ms\t21.4844 mV\t"), qPrintable(copied));
    }

    void aNarrowReadoutCutsNoFigureOff()
    {
        openTraces();
        window().resize(1000, 600);
        press(Qt::Key_N);
        for (const QLabel* cell : find<ui::CursorReadout>().findChildren<QLabel*>())
            QVERIFY2(!cell->isVisible() || cell->sizeHint().width() <= cell->width(),
                     qPrintable(cell->text()));
    }

    void zoomsAtThePointerAndPans()
    {
        openTraces();
        const QPoint pointer = spotAt(0.25, 0.5);
        QWheelEvent wheel(pointer, plot().mapToGlobal(pointer), {}, {0, 480}, {}, {},
                          Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&plot(), &wheel);
        settle();
        QVERIFY(std::abs(plot().range().length() - 0.255) < 1e-9);
        QVERIFY(std::abs(spotAt(0.25, 0.5).x() - pointer.x()) <= 2);

        const QPoint start = plot().mapTo(&window(), pointer);
        QTest::mousePress(window().windowHandle(), Qt::LeftButton, {}, start);
        QTest::mouseMove(window().windowHandle(), start + QPoint(100, 0));
        QTest::mouseRelease(window().windowHandle(), Qt::LeftButton, {}, start + QPoint(100, 0));
        settle();
        QVERIFY(std::abs(spotAt(0.25, 0.5).x() - pointer.x() - 100) <= 2);
    }

    void theToleranceBandAndTheEnvelopeAreDrawn()
    {
        openTraces();
        const QColor plain = colourNear(spotAt(0.55, 0.7));
        press(Qt::ALT | Qt::Key_4);
        type("--abs", "0.3");
        QCOMPARE(text("differing"), "10");
        QVERIFY(colourNear(spotAt(0.55, 0.7)).green() > plain.green() + 20);
        QVERIFY(!find<QLineEdit>("--yiq").isVisible() && find<QLineEdit>("--time-tol").isVisible());

        type("--abs", "");
        type("--also-accept", path("b.csv") + '\r');
        QCOMPARE(text("verdict"), "PASS");
        QVERIFY(colourNear(spotAt(0.204, 0.45)).blue() > plain.blue() + 40);
    }

    void aOneSampleSpikeShowsInMillions()
    {
        QByteArray samples(4'000'000, 0);
        write("a.bin", samples);
        samples[3'000'001] = 100;
        ui::WindowOptions options = defaultOptions();
        options.rules.overrides = {{"raw", "8u"}};
        start(options);
        open(path("a.bin"), write("b.bin", samples));
        const QPoint top = spotAt(3'000'001, 90);
        QVERIFY(std::ranges::any_of(std::array{-1, 0, 1}, [&](int by) {
            return colourNear(top + QPoint(by, 0)).green() > 100;
        }));
        QVERIFY(colourNear(top + QPoint(-9, 0)).green() < 100);
    }

    void complexSignalsHaveFourComponents()
    {
        open(write("a.txt", QByteArray("Freq.\tV(out)\n1.0\t3.0,4.0\n2.0\t3.0,4.0\n")),
             write("b.txt", QByteArray("Freq.\tV(out)\n1.0\t0.0,-2.0\n2.0\t3.0,4.0\n")));
        clickRow("Channels", 0);
        for (const auto& [key, expected] :
             {std::pair(Qt::Key_1, 0.0), {Qt::Key_2, -2.0}, {Qt::Key_3, 2.0}, {Qt::Key_4, -90.0}}) {
            press(key);
            QCOMPARE(plot().reading(0)->test, expected);
            QCOMPARE(plot().plotted().scene.frames[0].frame.values.min, expected);
        }
    }

    void aReadingOptionReadsTheFilesAgain()
    {
        open(write("a.txt", QByteArray("0 5\n2 7\n")),
             write("b.txt", QByteArray("0 5\n1 6\n2 7\n")));
        QCOMPARE(text("verdict"), "FAIL");
        press(Qt::ALT | Qt::Key_4);
        type("--axis", "1\r");
        QCOMPARE(text("verdict"), "PASS");
    }

    void imagesAndTracesTakeTurns()
    {
        openTraces();
        drop({write("a.png", flat())});
        QVERIFY(window().problem().contains("a.png"));
        QCOMPARE(text("differing"), "11");
        drop({path("a.png"), write("b.png", changed())});
        press(Qt::Key_2);
        QCOMPARE(colourAt({11, 21}), qRgb(140, 150, 200));
        openTraces();
        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("report.html"));
        QVERIFY(read("report.html").contains("data:image/svg+xml"));
    }
};

QTEST_MAIN(TracesTest)
#include "traces_test.moc"
