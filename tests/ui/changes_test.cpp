#include "tests/ui/window_driver.h"
#include "ui/panels/legend.h"

#include <QColorSpace>
#include <QComboBox>
#include <QPainter>
#include <QRandomGenerator>

using namespace deltascope;

namespace {

constexpr QRect button(60, 500, 80, 30);

/// Lines of random dashes, and a button. A banner of 40 rows may be inserted at y = 50.
QImage page(bool banner, QColor buttonColour)
{
    QImage image(400, banner ? 640 : 600, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    QRandomGenerator random(1);
    for (int y = 10; y < 480; y += 12) {
        for (int x = 10; x < 380; x += 6 + random.bounded(9))
            painter.fillRect(x, y + random.bounded(3) + (banner && y > 40 ? 40 : 0), 4, 4,
                             Qt::black);
    }
    painter.fillRect(button.translated(0, banner ? 40 : 0), buttonColour);
    if (banner)
        painter.fillRect(0, 44, 400, 40, QColor(0xffe080));
    return image;
}

} // namespace

class ChangesTest : public testing::WindowDriver {
    Q_OBJECT

    void openPages()
    {
        open(write("a.png", page(false, QColor(0x2f6fed))),
             write("b.png", page(true, QColor(0x3a6fe0))));
    }

private slots:
    void theChangesAreListedAndSteppedThrough()
    {
        openPages();
        QCOMPARE(row("Places", 0), (QStringList{"1  Inserted", "40 rows at y = 44"}));
        QCOMPARE(row("Places", 1), (QStringList{"2  Moved", "down by 40"}));
        QCOMPARE(row("Places", 2), (QStringList{"3  Changed", "#2f6fed to #3a6fe0"}));
        for (int step = 0; step < 3; ++step)
            press(Qt::Key_N);
        QVERIFY(
            QLineF(viewer().viewport().visibleArea().center(), QRectF(button).center()).length() <
            2);
    }

    void anInsertionOpensSideBySideUntilAViewIsChosen()
    {
        const auto view = [this] { return viewer().frame().order.request.view; };
        openPages();
        QCOMPARE(view(), kernels::FrameView::SideBySide);
        open(path("a.png"), write("c.png", page(false, Qt::red)));
        QCOMPARE(view(), kernels::FrameView::Difference);
        press(Qt::Key_7);
        openPages();
        QCOMPARE(view(), kernels::FrameView::Difference);
    }

    void onlyTrueChangesLightUpUnlessThatIsSwitchedOff()
    {
        openPages();
        press(Qt::Key_7);
        press(Qt::Key_L);
        const auto colouredPixels = [this] {
            const QImage frame = screen();
            int count = 0;
            for (int y = 0; y < frame.height(); ++y) {
                for (int x = 0; x < frame.width(); ++x)
                    count += qRed(frame.pixel(x, y)) > qBlue(frame.pixel(x, y)) + 40 ? 1 : 0;
            }
            return count / std::pow(viewer().viewport().zoom(), 2);
        };
        QVERIFY(std::abs(colouredPixels() / (button.width() * button.height()) - 1) < 0.15);
        const core::Index differing = result().differing;
        press(Qt::ALT | Qt::Key_A);
        QVERIFY(colouredPixels() > 5 * button.width() * button.height());
        QCOMPARE(result().differing, differing);
    }

    void sideBySideThePanesScrollInStep()
    {
        openPages();
        press(Qt::Key_3);
        for (const auto& [y, shift] : {std::pair{15, 0}, {400, 40}}) {
            viewer().steer(
                [at = y](ui::Viewport& viewport) { viewport.frame(QRectF(100, at, 10, 10), 8); });
            settle();
            QCOMPARE(spot({105.0, y + shift + 0.0}, 1).y(), spot({105.0, y + 0.0}, 0).y());
        }
    }

    void aProfileChangesThePictureAndNoFigure()
    {
        QImage tagged = flat(imageSize, qRgb(200, 90, 60));
        tagged.setColorSpace(QColorSpace::DisplayP3);
        open(write("a.png", flat(imageSize, qRgb(200, 90, 60))), write("b.png", tagged));
        QCOMPARE(result().verdict, core::Verdict::Pass);
        press(Qt::Key_3);
        QCOMPARE(colourAt({5, 5}, 0), qRgb(200, 90, 60));
        QVERIFY(qRed(colourAt({5, 5}, 1)) > 210 && qBlue(colourAt({5, 5}, 1)) < 55);
    }

    void lightCanBeShownThroughAcesAndInFalseColour()
    {
        open(writeFloats("a.pfm", 2), writeFloats("b.pfm", 2));
        press(Qt::Key_2);
        QCOMPARE(qRed(colourAt({5, 5})), 255);
        auto& choice = find<QComboBox>("How colours are shown");
        QTest::keyClick(&choice, Qt::Key_Down);
        settle();
        QVERIFY(qRed(colourAt({5, 5})) > 210 && qRed(colourAt({5, 5})) < 240);
        QTest::keyClick(&choice, Qt::Key_Down);
        settle();
        QVERIFY(qBlue(colourAt({5, 5})) < 20);
        QVERIFY(find<ui::Legend>().accessibleDescription().startsWith("Stops"));
    }
};

QTEST_MAIN(ChangesTest)
#include "changes_test.moc"
