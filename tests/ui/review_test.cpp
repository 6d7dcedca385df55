#include "tests/ui/window_driver.h"
#include "ui/review/review_panel.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QPushButton>
#include <QTableView>

#include <random>

using namespace deltascope;
using core::Decision;
using ui::SuiteModel;

/// From folders to a signed-off report.
class ReviewTest : public testing::WindowDriver {
    Q_OBJECT

    SuiteModel& model() { return window().workspace().review().model(); }
    const core::PairResult& listed(int row) { return model().result(model().itemAt(row)); }

    const core::PairResult& rowOf(const QString& name)
    {
        return listed(static_cast<int>(names().indexOf(name)));
    }

    QStringList names()
    {
        QStringList found;
        for (int row = 0; row < model().rowCount(); ++row)
            found << model().index(row).data().toString();
        return found;
    }

    /// One pair of every verdict, a trace, and two pairs with the same change.
    void writeSuite()
    {
        for (const char* name :
             {"big.png", "deep/logo-1.png", "logo-2.png", "same.png", "gone.png", "torn.png"})
            write(QString("ref/") + name, flat());
        write("out/big.png", flat(imageSize, qRgb(101, 150, 200)));
        write("out/deep/logo-1.png", changed());
        write("out/logo-2.png", changed());
        write("out/same.png", flat());
        write("out/added.png", changed());
        write("out/torn.png", read("ref/torn.png").first(50));
        write("ref/wave.csv", QByteArray("t,y\n0,1\n1,2\n2,3\n3,4\n"));
        write("out/wave.csv", QByteArray("t,y\n0,1\n1,2\n2,9\n3,4\n"));
    }

    void openSuite()
    {
        writeSuite();
        drop({path("out"), path("ref")});
    }

    void select(const QString& name)
    {
        auto& list = find<QTableView>("Pairs");
        const QModelIndex index = model().index(static_cast<int>(names().indexOf(name)));
        list.scrollTo(index);
        click(*list.viewport(), list.visualRect(index).center());
    }

    int commandLine(const QStringList& more = {})
    {
        QProcess process;
        process.start(QApplication::applicationDirPath() + "/deltascope",
                      QStringList{"compare", path("ref"), path("out")} + more);
        return process.waitForFinished() ? process.exitCode() : -1;
    }

private slots:
    void aMetricOrdersTheList()
    {
        ui::SuiteModel model;
        model.reset(3);
        ui::SuiteModel::Arrivals arrivals(3);
        for (std::size_t i = 0; i < arrivals.size(); ++i)
            arrivals[i].first = i;
        arrivals[1].second.metrics = {{"ssim", 0.9}};
        arrivals[2].second.metrics = {{"ssim", 0.5}};
        model.add(arrivals);
        model.setOrder(ui::SuiteModel::Order::WorstFirst, core::figureNamed("ssim"));
        QCOMPARE((std::array{model.itemAt(0), model.itemAt(1), model.itemAt(2)}),
                 (std::array<std::size_t, 3>{2, 1, 0}));
    }

    void droppingFoldersListsPairsWorstFirst()
    {
        openSuite();
        QCOMPARE(names(), (QStringList{"torn.png", "wave.csv", "big.png", "deep/logo-1.png",
                                       "logo-2.png", "gone.png", "added.png", "same.png"}));
        QCOMPARE(text("suiteSummary"), "1 pass, 4 fail, 1 new, 1 missing, 1 error\n7 to review");
        QVERIFY(window().problem().contains("torn.png"));
        QCOMPARE(QApplication::focusWidget(), &find<QTableView>("Pairs"));

        const QStringList verdicts{"FAIL", "FAIL", "FAIL", "FAIL", "MISSING", "NEW", "PASS"};
        const QStringList counts{"1", "9,600", "13", "13", "", "", "0"};
        for (int i = 0; i < verdicts.size(); ++i) {
            press(Qt::Key_J);
            QCOMPARE(text("verdict"), verdicts[i]);
            QCOMPARE(text("differing"), counts[i]);
        }
        select("torn.png");
        QCOMPARE(text("differing"), "");
    }

    void aPairOfBytesIsListedWithItsVerdict()
    {
        write("ref/paper.pdf", QByteArray("%PDF-1"));
        write("out/paper.pdf", QByteArray("%PDF-2"));
        openSuite();
        select("paper.pdf");
        QCOMPARE(listed(static_cast<int>(names().indexOf("paper.pdf"))).verdict,
                 core::Verdict::Fail);
        QCOMPARE(text("verdict"), "FAIL");
        QVERIFY(text("sentence").contains("bytes"));
        press(Qt::Key_A);
        QCOMPARE(read("ref/paper.pdf"), "%PDF-2");
    }

    void metadataHasATab()
    {
        open(write("a.csv", QByteArray("# Owner: Ann\nt,y\n0,1\n1,2\n")),
             write("b.csv", QByteArray("# Owner: <b>Bob\nt,y\n0,1\n1,2\n")));
        press(Qt::ALT | Qt::Key_6);
        QVERIFY2(text("metadata").contains("<b>Bob"), qPrintable(text("metadata")));
    }

    void foldersMayComeOneAtATime()
    {
        writeSuite();
        drop({path("out")}, ui::Side::Test);
        drop({path("ref")}, ui::Side::Reference);
        QCOMPARE(names().size(), 8);
    }

    void sortsFiltersAndShowsThumbnails()
    {
        openSuite();
        const QImage list = find<QTableView>("Pairs").grab().toImage();
        const QPoint inThumbnail(
            40, find<QTableView>("Pairs").visualRect(model().index(2)).center().y());
        // Every pixel of big.png differs, yet its blue shows through the orange.
        const QRgb shown = list.pixel(inThumbnail);
        QVERIFY(qBlue(shown) > qRed(shown) && qRed(shown) > qRed(ground) + 10);

        auto& order = find<QComboBox>("Order");
        QTest::keyClick(&order, Qt::Key_Down);
        QCOMPARE(names().first(2), (QStringList{"added.png", "big.png"}));
        QTest::keyClick(&order, Qt::Key_Down);
        QCOMPARE(names().first(2), (QStringList{"deep/logo-1.png", "logo-2.png"}));
        QTest::keyClick(&find<QComboBox>("Pairs to show"), Qt::Key_End);
        QCOMPARE(names(), QStringList{"same.png"});
        QTest::keyClick(&find<QComboBox>("Pairs to show"), Qt::Key_Home);
        type("Filter the pairs", "LOGO-2");
        QCOMPARE(names(), QStringList{"logo-2.png"});
        QCOMPARE(window().paths().test, path("out/logo-2.png"));
    }

    void resultsWithoutHashesHaveThumbnailsOfTheirOwn()
    {
        ui::Thumbnails thumbnails;
        for (const QRgb colour : {qRgb(200, 0, 0), qRgb(0, 0, 200)}) {
            core::PairResult pair;
            pair.verdict = core::Verdict::Pass;
            pair.name = std::to_string(colour) + ".png";
            pair.reference = pair.test =
                write(pair.name.c_str(), flat(imageSize, colour)).toStdString();
            QTRY_VERIFY(!thumbnails.of(pair).isNull());
            QCOMPARE(thumbnails.of(pair).pixel(70, 46), colour);
        }
    }

    void theNextPairIsReadAhead()
    {
        openSuite();
        select("deep/logo-1.png");
        QTRY_VERIFY(window().workspace().loader().hasPreloaded());
        QTest::keyClick(window().windowHandle(), Qt::Key_J);
        QCOMPARE(window().paths().test, path("out/logo-2.png")); // With no turn of the event loop.
        settle();
        QCOMPARE(text("differing"), "13");
    }

    void approveRerunAndUndo()
    {
        writeSuite();
        QFile::remove(path("ref/torn.png"));
        QFile::remove(path("out/torn.png"));
        const QByteArray original = read("ref/big.png");
        QCOMPARE(commandLine(), 1);
        open(path("ref"), path("out"));

        select("deep/logo-1.png");
        press(QKeySequence("T, A"));
        QCOMPARE(read("ref/logo-2.png"), read("out/logo-2.png"));
        QCOMPARE(read("ref/deep/logo-1.png"), read("out/deep/logo-1.png"));
        QCOMPARE(text("verdict"), "MISSING"); // It has moved on past both.
        press(Qt::Key_A);
        press(Qt::Key_A);
        select("big.png");
        press(Qt::Key_A);
        select("wave.csv");
        press(Qt::Key_A);
        QVERIFY(text("suiteSummary").endsWith("\n0 to review"));
        QCOMPARE(commandLine(), 0);

        press(Qt::CTRL | Qt::Key_R);
        QVERIFY(text("suiteSummary").startsWith("6 pass\n"));
        press(Qt::Key_U);
        press(Qt::Key_U);
        QCOMPARE(read("ref/big.png"), original);
        QTRY_VERIFY(text("suiteSummary").startsWith("4 pass, 2 fail\n"));
        QCOMPARE(commandLine(), 1);
    }

    void approvalRefusesBytesThatWereNotReviewed()
    {
        openSuite();
        select("big.png");
        window().workspace().loader().setWatching(false);
        const QByteArray original = read("ref/big.png");
        write("out/big.png", flat(imageSize, qRgb(0, 0, 0)));
        press(Qt::Key_A);
        QVERIFY2(window().problem().contains("big.png"), qPrintable(window().problem()));
        QCOMPARE(read("ref/big.png"), original);
        QCOMPARE(rowOf("big.png").review.decision, Decision::Undecided);
    }

    void decisionsSurviveARestartUntilTheFileChanges()
    {
        openSuite();
        select("big.png");
        press(Qt::Key_M);
        QTest::keyClicks(QApplication::focusWidget(), "=too <b>red</b>\r");
        press(Qt::Key_D);
        const core::Review expected = rowOf("big.png").review;
        QCOMPARE(expected.decision, Decision::Rejected);
        QCOMPARE(expected.comment, "=too <b>red</b>");
        QVERIFY(!expected.time.empty());

        start();
        open(path("ref"), path("out"));
        QCOMPARE(rowOf("big.png").review, expected);
        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("report.json"));
        QCOMPARE(QJsonDocument::fromJson(read("report.json"))["pairs"].toArray().size(), 8);
        QVERIFY(read("report.json").contains("=too <b>red</b>"));
        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("report.pdf"));
        QVERIFY(read("report.pdf").startsWith("%PDF"));

        select("big.png");
        write("out/big.png", flat(imageSize, qRgb(102, 150, 200)));
        QTRY_COMPARE(rowOf("big.png").maxError, 2.0);
        QCOMPARE(rowOf("big.png").review.decision, Decision::Undecided);
    }

    void itOpensOnTheWorstUndecidedPair()
    {
        openSuite();
        press(Qt::Key_D);
        press(Qt::CTRL | Qt::Key_R);
        QCOMPARE(window().paths().test, path("out/wave.csv"));
        QCOMPARE(find<ui::ReviewPanel>().selection(), std::vector{model().itemAt(1)});
        press(Qt::Key_A);
        QCOMPARE(read("ref/wave.csv"), read("out/wave.csv"));
    }

    void aRowAndThePanelAgreeAfterAnApproval()
    {
        openSuite();
        for (const char* name : {"big.png", "added.png", "gone.png"}) {
            select(name);
            press(Qt::Key_A);
            select(name);
            QCOMPARE(rowOf(name).review.decision, Decision::Approved);
            QCOMPARE(text("verdict").toLower().toStdString(), core::nameOf(rowOf(name).verdict));
            QCOMPARE(text("refusal"), "Approved already.");
            QCOMPARE(window().problem(), "");
        }
        find<QComboBox>("Pairs to show").setCurrentText("Approved");
        QCOMPARE(names().size(), 3);
    }

    void undoTakesBackTheLastDecisionOfAnyKindAndSaysWhich()
    {
        openSuite();
        select("big.png");
        press(Qt::Key_A);
        select("wave.csv");
        press(Qt::Key_D);
        QCOMPARE(find<QPushButton>("Undo").text(), "Undo the rejection of wave.csv (U)");
        press(Qt::Key_U);
        QCOMPARE(rowOf("wave.csv").review.decision, Decision::Undecided);
        QCOMPARE(read("ref/big.png"), read("out/big.png"));
        QCOMPARE(find<QPushButton>("Undo").text(), "Undo the approval of big.png (U)");
        press(Qt::Key_U);
        QCOMPARE(rowOf("big.png").verdict, core::Verdict::Fail);
        QCOMPARE(rowOf("big.png").review.decision, Decision::Undecided);
        QVERIFY(!find<QPushButton>("Undo").isEnabled());
    }

    void undoingAnEarlierRemovalListsThePairAgain()
    {
        writeSuite();
        QCOMPARE(QProcess::execute(QApplication::applicationDirPath() + "/deltascope",
                                   {"approve", path("ref"), path("out"), "gone.png"}),
                 0);
        drop({path("out"), path("ref")});
        QVERIFY(!names().contains("gone.png"));
        press(Qt::Key_U);
        QTRY_VERIFY(names().contains("gone.png"));
        QCOMPARE(rowOf("gone.png").verdict, core::Verdict::Missing);
    }

    void aCommentRightAfterADecisionIsForThatPair()
    {
        openSuite();
        select("big.png");
        press(QKeySequence("D, M"));
        QTest::keyClicks(QApplication::focusWidget(), "too red\r");
        press(Qt::Key_M);
        QTest::keyClicks(QApplication::focusWidget(), "still needed\r");
        settle();
        QCOMPARE(rowOf("big.png").review.comment, "too red");
        QCOMPARE(rowOf("deep/logo-1.png").review.comment, "still needed");
    }

    void approveIsDisabledWithTheReason()
    {
        openSuite();
        QVERIFY(!find<QPushButton>("Approve").isEnabled());
        QVERIFY2(text("refusal").contains("cannot be read"), qPrintable(text("refusal")));

        QDir().mkpath(path("empty"));
        open(path("ref"), path("empty"));
        find<QTableView>("Pairs").selectAll();
        press(Qt::Key_A);
        QVERIFY(text("refusal").contains("Run the tests first"));
        QVERIFY(QFile::exists(path("ref/big.png")));
    }

    void namesKeepThePartThatTellsThemApart()
    {
        for (const char* step : {"cart", "payment"}) {
            for (const char* folder : {"ref", "out"})
                write(QString("%1/shop/checkout-desktop-%2-chromium-linux-dark.png")
                          .arg(folder, step),
                      flat());
        }
        open(path("ref"), path("out"));
        const QFontMetrics font = window().fontMetrics();
        QVERIFY(model()
                    .shortName(1, font, font.horizontalAdvance("…payment-…dark.png"))
                    .contains("payment"));
    }

    void anEditCanBeForThisPairTheSelectedOnesOrAll()
    {
        openSuite();
        select("deep/logo-1.png");
        press(Qt::ALT | Qt::Key_4);
        type("--abs", "40");
        const auto passing = [this] { return text("suiteSummary").section(' ', 0, 0).toInt(); };
        QTRY_COMPARE(passing(), 2);
        auto& reach = find<QComboBox>("Pairs that the tolerances are for");
        QTest::keyClick(&reach, Qt::Key_End);
        QTRY_COMPARE(passing(), 5);
        QTest::keyClick(&reach, Qt::Key_Up);
        QTRY_COMPARE(passing(), 2);
        find<QTableView>("Pairs").selectionModel()->select(
            model().index(static_cast<int>(names().indexOf("big.png"))),
            QItemSelectionModel::Select);
        QTRY_COMPARE(passing(), 3);

        click(find<QPushButton>("Save the tolerances"));
        QCOMPARE(read("ref/deltascope.toml").count("[[rule]]"), 1);
        QVERIFY(read("ref/deltascope.toml").contains("/big.png"));
        QFile::remove(path("ref/deltascope.toml"));
        press(Qt::CTRL | Qt::Key_R);
        QTRY_COMPARE(passing(), 3);
        select("big.png");
        QCOMPARE(text("verdict"), "PASS");
    }

    void opensAResultFromCi()
    {
        writeSuite();
        QCOMPARE(commandLine({"--abs", "1", "--json", path("result.json")}), 2);
        drop({path("result.json")});
        QCOMPARE(names().size(), 8);
        select("big.png");
        QCOMPARE(text("verdict"), "PASS");
        select("logo-2.png");
        press(Qt::Key_A);
        QCOMPARE(read("ref/logo-2.png"), read("out/logo-2.png"));
    }

    void whatIsTunedIsSavedAsARuleThatTheCommandLineObeys()
    {
        write("ref/a.png", flat());
        write("out/a.png", changed());
        write("ref/deltascope.toml", QByteArray("# Mind the gap.\nformat = 1\n"));
        open(path("ref"), path("out"));
        press(QKeySequence("B, ,, ,"));
        drag(spot({12, 10}), spot({12, 30}));
        press(Qt::ALT | Qt::Key_4);
        type("--abs", "10");
        QCOMPARE(text("verdict"), "PASS");
        QCOMPARE(commandLine(), 1);
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        QCOMPARE(listed(0).verdict, core::Verdict::Pass);
        QCOMPARE(commandLine(), 0);
        QVERIFY(read("ref/deltascope.toml").startsWith("# Mind the gap.\n"));

        start();
        open(path("ref/a.png"), path("out/a.png"));
        QCOMPARE(text("verdict"), "PASS");
        openUsualPair();
        QCOMPARE(text("differing"), "13");
    }

    void theModelKeepsItsOrderAndTheSelection_data()
    {
        QTest::addColumn<int>("count");
        QTest::newRow("checked by the model tester") << 300;
        QTest::newRow("large") << 50'000;
    }

    void theModelKeepsItsOrderAndTheSelection()
    {
        QFETCH(int, count);
        SuiteModel rows;
        std::optional<QAbstractItemModelTester> tester;
        if (count < 1000)
            tester.emplace(&rows);
        rows.reset(count);
        std::minstd_rand random(1);
        QPersistentModelIndex held;
        for (SuiteModel::Item item = 0; std::cmp_less(item, count);) {
            SuiteModel::Arrivals batch(count / 50);
            for (auto& [place, pair] : batch) {
                place = item++;
                pair.name = std::to_string(place);
                pair.verdict = core::Verdict::Fail;
                pair.compared = 100'000;
                pair.differing = 1 + static_cast<core::Index>(random() % 999);
            }
            rows.add(std::move(batch));
            if (!held.isValid())
                held = rows.indexOf(3);
        }
        QCOMPARE(rows.rowCount(), count);
        QCOMPARE(held.data().toString(), "3");
        for (int row = 1; row < count; ++row)
            QVERIFY(rows.result(rows.itemAt(row - 1)).differing >=
                    rows.result(rows.itemAt(row)).differing);
        rows.setFilter(SuiteModel::Show::Failing, QString::number(count - 1));
        QCOMPARE(rows.rowCount(), 1);
    }

    void groupsStayInOrderAsResultsComeAndChange()
    {
        SuiteModel rows;
        rows.reset(60);
        rows.setOrder(SuiteModel::Order::SameChange);
        const auto order = [&rows] {
            QList<SuiteModel::Item> items;
            for (int row = 0; row < rows.rowCount(); ++row)
                items << rows.itemAt(row);
            return items;
        };
        std::minstd_rand random(1);
        for (int round = 0; round < 200; ++round) {
            SuiteModel::Arrivals batch(1 + round % 3);
            for (auto& [item, pair] : batch) {
                item = random() % 60;
                pair.name = std::to_string(item);
                pair.compared = 100;
                pair.differing = static_cast<core::Index>(random() % 40);
                pair.verdict = pair.differing == 0 ? core::Verdict::Pass : core::Verdict::Fail;
            }
            rows.add(std::move(batch));
            const QList<SuiteModel::Item> kept = order();
            rows.setOrder(SuiteModel::Order::SameChange); // Sorts from scratch.
            QCOMPARE(kept, order());
        }
    }
};

QTEST_MAIN(ReviewTest)
#include "review_test.moc"
