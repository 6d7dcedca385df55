#include "tests/ui/window_driver.h"
#include "ui/plots/frame_plot.h"
#include "ui/review/candidate_table.h"

#include <QComboBox>
#include <QHeaderView>
#include <QToolButton>

using namespace deltascope;

/// Several tests of one reference, numbered frames, and animations.
class SequencesTest : public testing::WindowDriver {
    Q_OBJECT

    static QImage brighter(int levels) { return flat(imageSize, qRgb(100 + levels, 150, 200)); }

    ui::CandidateTable& table() { return find<ui::CandidateTable>(); }
    ui::FramePlot& plot() { return find<ui::FramePlot>(); }
    QString shownTest() { return window().paths().test.section('/', -1); }

    QStringList column(int index)
    {
        QStringList cells;
        for (int row = 0; row < table().rowCount(); ++row)
            cells << table().item(row, index)->text();
        return cells;
    }

    void sortBy(const QString& heading)
    {
        int index = 0;
        while (!table().horizontalHeaderItem(index)->text().startsWith(heading))
            ++index;
        QHeaderView& header = *table().horizontalHeader();
        click(*header.viewport(), QPoint(header.sectionViewportPosition(index) + 20, 5));
    }

    QStringList writeCandidates()
    {
        return {write("tries/a.png", brighter(9)), write("tries/b.png", changed()),
                write("tries/c.png", brighter(2))};
    }

    /// Frames 8 to 12, of which 11 is the worst.
    void openFrames()
    {
        for (int frame = 8; frame <= 12; ++frame) {
            write(QString("ref/shot.%1.png").arg(frame), flat());
            write(QString("out/shot.%1.png").arg(frame), brighter(frame == 11 ? 50 : frame - 8));
        }
        write("ref/title.png", flat());
        write("out/title.png", flat());
        drop({path("ref"), path("out")});
    }

    std::vector<double> plotted()
    {
        std::vector<double> values;
        for (const ui::FramePlot::Bar& bar : plot().bars())
            values.push_back(bar.value.value_or(-1));
        return values;
    }

private slots:
    void candidatesAreDroppedInAnyOrder()
    {
        const QStringList tests = writeCandidates();
        const QString golden = write("golden.png", flat());
        for (const QStringList& paths :
             {tests + QStringList{golden}, QStringList{path("tries"), golden}}) {
            press(Qt::CTRL | Qt::Key_W);
            drop(paths);
            QCOMPARE(window().paths().reference, golden);
            QCOMPARE(table().rowCount(), 3);
            QVERIFY(table().isVisible());
        }
        press(Qt::CTRL | Qt::Key_W);
        QVERIFY(!table().isVisible());
        drop({write("plain.png", flat())});
        drop({path("tries")}, ui::Side::Test);
        QCOMPARE(window().paths().reference, path("plain.png"));
        QCOMPARE(table().rowCount(), 3);
    }

    void theTableSortsByAnyFigure()
    {
        drop(QStringList{write("golden.png", flat())} + writeCandidates());
        sortBy("Max error");
        QCOMPARE(column(0), (QStringList{"c.png", "a.png", "b.png"}));
        QCOMPARE(column(2), (QStringList{"2", "9", "40"}));
        sortBy("Max error");
        QCOMPARE(column(0), (QStringList{"b.png", "a.png", "c.png"}));
        sortBy("FLIP"); // Twelve pixels matter less than a tint over all.
        QCOMPARE(column(0), (QStringList{"b.png", "c.png", "a.png"}));
        QCOMPARE(find<QComboBox>("Order").currentText(), "By FLIP");
    }

    void switchingKeepsTheZoomAndTheDecodedReference()
    {
        drop(QStringList{write("golden.png", flat())} + writeCandidates());
        const auto reference = [this] {
            return window()
                .imageScreen()
                .controller()
                .pair()
                ->pages[0]
                .layers[0]
                .reference.bytes()
                .data;
        };
        const auto* const decoded = reference();
        wheel(spot({10, 20}), 4);
        const QRectF area = viewer().viewport().visibleArea();
        const QString first = shownTest();
        press(Qt::Key_J);
        QVERIFY(shownTest() != first);
        QCOMPARE(viewer().viewport().visibleArea(), area);
        QVERIFY(reference() == decoded);
        click(*table().viewport(), table().visualItemRect(table().item(2, 0)).center());
        QCOMPARE(shownTest(), column(0)[2]);
    }

    void theOtherCandidatesFollowAnApproval()
    {
        drop(QStringList{write("golden.png", flat())} + writeCandidates());
        QCOMPARE(shownTest(), "a.png");
        press(Qt::Key_A);
        QCOMPARE(read("golden.png"), read("tries/a.png"));
        sortBy("Max error");
        QCOMPARE(column(2), (QStringList{"0", "7", "31"}));
        press(Qt::Key_U);
        QCOMPARE(column(2), (QStringList{"2", "9", "40"}));
    }

    void numberedFramesArePlottedAndScrubbed()
    {
        openFrames();
        QCOMPARE(shownTest(), "shot.11.png");
        QCOMPARE(plotted(), (std::vector<double>{0, 1, 2, 50, 4}));
        QCOMPARE(plot().captionOf(plot().current()), "shot.11.png: 50");
        press(Qt::Key_Greater);
        QCOMPARE(shownTest(), "shot.12.png");
        type("Filter the pairs", "shot.1");
        click(plot(), QPoint(plot().width() * 3 / 10, 30));
        QCOMPARE(shownTest(), "shot.9.png");
        type("Filter the pairs", "title");
        QVERIFY(!plot().isVisible());
    }

    void aMetricIsMeasuredWhenItIsChosen()
    {
        openFrames();
        find<QComboBox>("Figure by frame").setCurrentText("FLIP");
        settle();
        QTRY_COMPARE(plotted()[0], 0.0);
        const std::vector<double> flip = plotted();
        QVERIFY(flip[1] > 0 && flip[2] > flip[1] && flip[4] > flip[2] && flip[3] > flip[4]);
    }

    void playbackShowsEveryFrameInTurn()
    {
        openFrames();
        QStringList shown;
        const QObject listener;
        connect(&viewer(), &ui::ImageViewer::frameShown, &listener, [&] {
            if (!viewer().frame().empty() && !shown.endsWith(shownTest()))
                shown << shownTest();
        });
        find<QToolButton>("Play the frames").click();
        QTRY_VERIFY_WITH_TIMEOUT(shown.size() > 5, 60'000);
        press(Qt::Key_Less);
        QVERIFY(!find<QToolButton>("Play the frames").isChecked());
        QVERIFY2(
            shown.join(' ').contains("shot.12.png shot.8.png shot.9.png shot.10.png shot.11.png"),
            qPrintable(shown.join(' ')));
    }

    void anAnimationIsPlottedByItsPages()
    {
        const auto pages = [](const QByteArray& greys) {
            QByteArray file;
            for (const char grey : greys)
                file += "P5 16 16 255\n" + QByteArray(256, grey);
            return file;
        };
        open(write("a.pgm", pages("AAAA")), write("b.pgm", pages("ABAF")));
        QCOMPARE(plotted(), (std::vector<double>{0, 1, 0, 5}));
        QVERIFY(plot().bars()[3].fails && !plot().bars()[2].fails);
        press(Qt::Key_0);
        click(plot(), QPoint(plot().width() - 5, 30));
        QCOMPARE(viewer().frame().order.page, 3U);
        const QRgb failing = colourAt({8, 8});
        press(Qt::Key_Less);
        QCOMPARE(viewer().frame().order.page, 2U);
        QVERIFY(qRed(failing) > qBlue(failing) && qIsGray(colourAt({8, 8})));
        find<QComboBox>("Figure by frame").setCurrentText("SSIM");
        settle();
        QVERIFY(plotted()[2] == 1 && plotted()[3] < plotted()[1]);
    }
};

QTEST_MAIN(SequencesTest)
#include "sequences_test.moc"
