#include "tests/ui/window_driver.h"
#include "ui/style/theme.h"

#include <QAccessible>
#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QDockWidget>
#include <QFileDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>
#include <QTextBrowser>
#include <QToolBar>
#include <QToolButton>

using namespace deltascope;
using ui::Side;

/// Getting files into the window, and results out of it.
class FilesTest : public testing::WindowDriver {
    Q_OBJECT

    QPushButton& button(const QString& text)
    {
        const auto buttons = window().findChildren<QPushButton*>();
        return **std::ranges::find(buttons, text, &QPushButton::text);
    }

private slots:
    void droppingTwoFilesShowsTheirFigures()
    {
        drop({write("a.png", flat()), write("b.png", changed())});
        QCOMPARE(text("verdict"), "FAIL");
        QCOMPARE(text("differing"), "13");
        QCOMPARE(text("maxError"), "40");
        QCOMPARE(text("relativeNorm"), "0.4");
        QCOMPARE(row("Channels", 0), (QStringList{"R", "40", "0.4"}));
        QCOMPARE(row("Channels", 1), (QStringList{"B", "10", "0.05"}));
    }

    void namesDecideWhichFileIsTheReference()
    {
        drop({write("x-actual.png", changed()), write("x-expected.png", flat())});
        QCOMPARE(window().paths().reference, path("x-expected.png"));
        QCOMPARE(ui::guessSides("/new/a.png", "/old/a.png").reference, "/old/a.png");
        QCOMPARE(ui::shortNames({"/x/old/a.png", "/x/new/a.png"}).test, "new/a.png");
    }

    void oneFileGoesToTheSideItIsDroppedOn()
    {
        drop({write("b.png", changed())}, Side::Test);
        QCOMPARE(text("verdict"), "One file");
        QCOMPARE(colourAt({11, 21}), qRgb(140, 150, 200));
        drop({write("a.png", flat())}, Side::Reference);
        QCOMPARE(text("differing"), "13");
        drop({write("same.png", flat())}, Side::Test);
        QCOMPARE(text("verdict"), "PASS");
    }

    void devNullMeansNewOrMissing()
    {
        open("/dev/null", write("a.png", flat()));
        QCOMPARE(text("verdict"), "NEW");
        press(Qt::Key_S);
        QCOMPARE(text("verdict"), "MISSING");
        QCOMPARE(colourAt({50, 50}), ground);
    }

    void anUnreadableFileLeavesThePairOnShow()
    {
        openUsualPair();
        drop({write("<b>cut.png", read("b.png").first(60))}, Side::Test);
        QVERIFY2(window().problem().contains("<b>cut.png") &&
                     window().problem().contains("truncated"),
                 qPrintable(window().problem()));
        QCOMPARE(window().paths().test, path("b.png"));
        QCOMPARE(text("differing"), "13");
        QCOMPARE(colourAt({11, 21}), kernels::sequentialMap().back());
        QVERIFY(!QApplication::activeModalWidget());
        for (const QLabel* label : window().findChildren<QLabel*>())
            QVERIFY(!label->text().contains("<b>cut") || label->textFormat() == Qt::PlainText);
        press(Qt::Key_Escape);
        QCOMPARE(window().problem(), "");
    }

    void takesAPictureFromABrowser()
    {
        drop({write("a.png", flat())});
        QMimeData link;
        link.setUrls({QUrl("https://example.invalid/b.png")});
        drop(link, Side::Test);
        QVERIFY(window().problem().contains("only a link"));

        write("b.png", changed());
        link.setData("application/octet-stream;name=\"b.png\"", read("b.png"));
        drop(link, Side::Test);
        QCOMPARE(text("differing"), "13");
    }

    void pastesTheReferenceAndThenTheTest()
    {
        for (const QImage& image : {flat(), changed()}) {
            QApplication::clipboard()->setImage(image);
            press(QKeySequence::Paste);
        }
        QCOMPARE(text("differing"), "13");
        QCOMPARE(text("relativeNorm"), "0.4");
    }

    void opensThroughDialogsAndSwaps()
    {
        press(QKeySequence::Open);
        chooseFile(write("a.png", flat()));
        click(find<QToolButton>("Test file"));
        chooseFile(write("b.png", changed()));
        QCOMPARE(text("relativeNorm"), "0.4");
        press(Qt::Key_S);
        QCOMPARE(window().paths().reference, path("b.png"));
        QCOMPARE(text("relativeNorm"), "0.2857");
    }

    void reloadsAChangedFile()
    {
        openUsualPair();
        const QByteArray whole = read("a.png");
        write("b.png", whole.first(whole.size() / 2));
        QTRY_VERIFY(window().problem().contains("b.png"));
        QCOMPARE(text("differing"), "13");
        write("b.png", whole);
        QTRY_COMPARE(text("verdict"), "PASS");
        QCOMPARE(window().problem(), "");

        for (const int red : {101, 102}) { // Twice, as a rename ends the watch on a file.
            std::filesystem::rename(
                write("next.png", flat(imageSize, qRgb(red, 150, 200))).toStdString(),
                path("b.png").toStdString());
            QTRY_COMPARE(text("maxError"), QString::number(red - 100));
        }
    }

    void exportsWhatIsOnShow()
    {
        openUsualPair();
        window().criteria().edit("", window().criteria().current().withChannels({"R"}));
        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("result.json"));
        const QJsonObject pair =
            QJsonDocument::fromJson(read("result.json"))["pairs"][0].toObject();
        QCOMPARE(pair["differing"].toInt(), 12);
        QCOMPARE(pair["verdict"].toString(), "fail");

        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("report"));
        QVERIFY(read("report.html").contains("data:image/png;base64,"));
    }

    void savesAndCopiesTheView()
    {
        openUsualPair();
        press(QKeySequence::Save);
        chooseFile(path("view.png"));
        QImage expected = screen();
        expected.setDevicePixelRatio(1);
        QCOMPARE(QImage(path("view.png")).convertToFormat(QImage::Format_RGB32), expected);
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(QApplication::clipboard()->image().size(), expected.size());
    }

    void remembersPairsAndTheme()
    {
        openUsualPair();

        press(Qt::CTRL | Qt::Key_T);
        QVERIFY(qGray(screen().pixel(1, 1)) > 200);
        window().close();
        ui::applyTheme(ui::Theme::Dark);
        QCOMPARE(ui::preferredTheme(), ui::Theme::Light);

        start();
        click(button("a.png ↔ b.png"));
        QCOMPARE(text("differing"), "13");
        press(Qt::Key_F9);
        QVERIFY(!find<QDockWidget>().isVisible());
        press(Qt::ALT | Qt::Key_2);
        QVERIFY(find<QDockWidget>().isVisible());
        press(Qt::CTRL | Qt::Key_W);
        QVERIFY(button("Screenshots").isVisible());
    }

    void recentPairsHaveOneHeadingAndLeaveTheWindowSmall()
    {
        for (const char* name : {"b.png", "c.png", "d.png"})
            open(write("a.png", flat()), write(name, changed()));
        press(Qt::CTRL | Qt::Key_W);
        QVERIFY(button("a.png ↔ b.png").isVisible());
        QCOMPARE(std::ranges::count(window().findChildren<QLabel*>(), "Recent", &QLabel::text), 1);
        QVERIFY(window().minimumSizeHint().height() < 480);
    }

    void aPairGivenAtTheStartIsOpened()
    {
        ui::WindowOptions options = defaultOptions();
        options.paths = {write("a.png", flat()), write("b.png", changed())};
        start(options);
        QCOMPARE(text("differing"), "13");
        QCOMPARE(colourAt({11, 21}), kernels::sequentialMap().back());
        QVERIFY(viewer().hasFocus());
        press(Qt::CTRL | Qt::Key_W);
        QVERIFY(button("Screenshots").isVisible());

        options.paths.back() = path("absent.png");
        start(options);
        QVERIFY(window().problem().contains("absent.png"));
        QVERIFY(button("Screenshots").isVisible());
    }

    void theWelcomePageOffersSamples()
    {
        click(button("HDR renders"));
        QVERIFY(text("nonFinite").contains("NaN"));
        press(Qt::CTRL | Qt::Key_W);
        click(button("Screenshots"));
        QCOMPARE(result().image().regions.size(), 5U);
    }

    void everyControlHasANameAndFitsASmallScreen()
    {
        openUsualPair();
        QCOMPARE(window().size(), QSize(1280, 720));
        QVERIFY(viewer().width() > 800 && viewer().height() > 450);
        for (QWidget* widget : window().findChildren<QWidget*>()) {
            if (widget->objectName() == "qt_toolbar_ext_button")
                QVERIFY2(!widget->isVisible(), qPrintable(widget->parent()->objectName()));
            const bool partOfQt =
                widget->objectName().startsWith("qt_") || widget->inherits("QTabBar") ||
                widget->parent()->inherits("QTabBar") || widget->inherits("QComboBoxListView");
            if (!partOfQt && (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy()) {
                const QString name =
                    widget->accessibleName() +
                    QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
                QVERIFY2(!name.isEmpty(), widget->metaObject()->className());
            }
        }
    }

    void theWelcomePageOffersASuiteThatCanBeApproved()
    {
        click(find<QPushButton>("Sample suite"));
        QCOMPARE(text("suiteSummary"), "1 pass, 4 fail, 1 new\n5 to review");
        press(Qt::Key_A);
        QVERIFY(text("suiteSummary").endsWith("4 to review"));
    }

    void anErrorThatComesAfterTheWindowLeavesTheDropZones()
    {
        ui::WindowOptions options = defaultOptions();
        options.paths = {path("no-folder/"), QFileInfo(path("x")).path()};
        start(options);
        QVERIFY(!window().problem().isEmpty());
        QVERIFY(find<QPushButton>("dropZone").isVisible());
    }

    void theWindowOpensNoLargerThanTheScreen()
    {
        const ui::MainWindow fresh(defaultOptions());
        QCOMPARE(fresh.size().boundedTo(fresh.screen()->availableSize()), fresh.size());
    }

    void helpOpensTheManual()
    {
        press(Qt::SHIFT | Qt::Key_F1);
        QVERIFY(find<QTextBrowser>("Manual").toPlainText().startsWith("The window"));
        QCOMPARE(find<QListWidget>("Chapters").count(), QDir(":/docs").count());
    }

    void oneFileIsOfferedOnlyWhatApplies()
    {
        drop({write("a.png", flat())});
        QVERIFY(!find<QToolBar>("Views").isVisible());
        QVERIFY(find<QWidget>("Exposure").isVisible());
        press(Qt::Key_I);
        drag(spot({5, 5}), spot({50, 50}));
        QVERIFY(window().criteria().options().ignore.empty());
    }

    void nothingIsSavedOverAnInput()
    {
        openUsualPair();
        const QByteArray reference = read("a.png");
        for (const QKeySequence& keys : {QKeySequence("Ctrl+S"), QKeySequence("Ctrl+Shift+M")}) {
            press(keys);
            find<QFileDialog>().setOption(QFileDialog::DontConfirmOverwrite);
            chooseFile(path("a.png"));
            QVERIFY(window().problem().contains("also an input"));
            QCOMPARE(read("a.png"), reference);
            press(Qt::Key_Escape);
        }
    }

    void theKeySheetListsTheKeys()
    {
        openUsualPair();
        press(Qt::Key_F1);
        QStringList words;
        for (const QLabel* label : find<QDialog>().findChildren<QLabel*>())
            words << label->text();
        QCOMPARE(words.value(words.indexOf("Shift+E") + 1), "Lower exposure");
        QVERIFY(words.contains("Hold Shift"));
        QVERIFY(find<QDialog>().height() < 700 && find<QDialog>().width() < 1280);
    }

    void theLastOfManyRapidDropsWins()
    {
        const QString reference = write("a.png", flat({900, 700}));
        QStringList tests;
        for (int red = 101; red <= 106; ++red)
            tests << write(QString("%1.png").arg(red), flat({900, 700}, qRgb(red, 150, 200)));
        for (int round = 0; round < 36; ++round) {
            window().open({reference, tests[round % tests.size()]});
            QTest::qWait(round % 7);
        }
        settle();
        QCOMPARE(text("maxError"), "6");
    }

    void closingDuringWorkStillFinishesAnExport()
    {
        open(write("a.png", flat({1500, 1200})), write("b.png", flat({1500, 1200}, qRgb(1, 2, 3))));
        auto exporter =
            std::make_unique<ui::Exporter>([] { return [] { return core::OutputGuard(); }; });
        const auto pair = std::make_shared<core::LoadedPair>(ui::loadFiles(window().paths(), {}));
        exporter->saveReport(path("late.json"), {window().paths(), pair}, {});
        core::Options slow;
        slow.shift = 3;
        window().criteria().editOptions("", slow);
        window().open({path("b.png"), path("a.png")});
        QTest::qWait(5);
        stop();
        exporter.reset();
        QVERIFY(read("late.json").contains("1800000"));
    }
};

QTEST_MAIN(FilesTest)
#include "files_test.moc"
