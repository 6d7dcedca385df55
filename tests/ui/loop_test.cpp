#include "tests/ui/window_driver.h"
#include "ui/review/suite_model.h"

#include <QDialog>
#include <QProcess>
#include <QPushButton>
#include <QTableView>
#include <QTreeWidget>

using namespace deltascope;

/// The window with a test framework's results, a report's decisions, and Git.
class LoopTest : public testing::WindowDriver {
    Q_OBJECT

    ui::SuiteModel& model() { return window().workspace().review().model(); }
    const core::PairResult& listed(int row) { return model().result(model().itemAt(row)); }

    void shell(const QString& script)
    {
        QProcess process;
        process.setWorkingDirectory(path(""));
        process.start("bash", {"-ec", script});
        QVERIFY2(process.waitForFinished() && process.exitCode() == 0,
                 process.readAllStandardError().constData());
    }

    /// As Playwright leaves them: the cart's retry differs in one more pixel, and the login's
    /// passed.
    void openResults()
    {
        QImage ticking = changed();
        ticking.setPixel(60, 5, qRgb(0, 0, 0));
        write("package.json", QByteArray("{}"));
        for (const char* file :
             {"shots/cart.png", "shots/login.png", "results/a/cart-expected.png",
              "results/a-retry1/cart-expected.png", "results/b/login-expected.png"})
            write(file, flat());
        write("results/a/cart-actual.png", changed());
        write("results/a-retry1/cart-actual.png", ticking);
        write("results/b/login-actual.png", flat(imageSize, qRgb(0, 0, 0)));
        drop({path("results")});
    }

private slots:
    void aFlakyShotComesLastAndIsNotApprovedWithTheRest()
    {
        openResults();
        QCOMPARE(model().rowCount(), 2);
        QVERIFY(!listed(0).flaky && listed(1).flaky);
        find<QTableView>("Pairs").selectAll();
        press(Qt::Key_A);
        QCOMPARE(read("shots/cart.png"),
                 read("results/a/cart-expected.png")); // Its retries are tied.
        QCOMPARE(read("shots/login.png"), read("results/b/login-expected.png"));
        press(Qt::Key_K);
        QVERIFY(text("originText").contains("majority"));
        press(Qt::Key_A);
        QCOMPARE(read("shots/cart.png"), read("results/a/cart-actual.png"));
        QVERIFY(text("originText").contains("Flaky"));

        core::Options options;
        options.allowFlaky = true;
        window().criteria().editOptions("Allow", options);
        settle();
        QCOMPARE(result().verdict, core::Verdict::Pass);
        QVERIFY(listed(0).verdict == core::Verdict::Pass &&
                listed(1).verdict == core::Verdict::Pass);

        shell("rm -r results/*; echo '{\"status\": \"passed\", \"failedTests\": []}' "
              ">results/.last-run.json");
        press(Qt::CTRL | Qt::Key_R);
        QVERIFY(text("suiteSummary").contains("nothing to review"));
        press(Qt::Key_U);
        QCOMPARE(read("shots/cart.png"), read("shots/login.png"));
    }

    void whereRetriesDifferIsOfferedAsABox()
    {
        openResults();
        QVERIFY(text("originText").contains("Playwright will not obey it"));
        click(find<QPushButton>("Show where the retries differ"));
        QVERIFY(viewer().viewport().visibleArea().contains(60, 5) &&
                viewer().viewport().zoom() > 10);
        click(find<QPushButton>("Ignore where the retries differ"));
        QCOMPARE(window().criteria().options().ignore, (std::vector<core::Rect>{{60, 5, 1, 1}}));
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        QVERIFY(read("deltascope.toml").contains("/results/a/cart.png"));
    }

    void savedDecisionsAreDroppedAndUndone()
    {
        openResults();
        const auto entry = [this](int row, const char* decision) {
            const auto& pair = listed(row);
            return QString(
                       R"({"name":"%1","reference_hash":"%2","test_hash":"%3","reviewer":"QA","decision":"%4"})")
                .arg(pair.name.c_str(), pair.referenceHash.c_str(), pair.testHash.c_str(), decision)
                .toStdString();
        };
        const QString file =
            write("decisions.json", QByteArray::fromStdString(R"({"format": 2, "decisions": [)" +
                                                              entry(0, "approved") + ',' +
                                                              entry(1, "rejected") + "]}"));
        drop({file});
        QCOMPARE(read("shots/cart.png"), read("results/a/cart-actual.png"));
        QCOMPARE(listed(0).review.decision, core::Decision::Rejected);
        QCOMPARE(listed(1).review.reviewer, "QA");
        press(QKeySequence("U, U"));
        QCOMPARE(read("shots/cart.png"), read("shots/login.png"));
        QVERIFY(listed(0).review.isEmpty() && listed(1).review.isEmpty());
        press(Qt::CTRL | Qt::Key_W);
        drop({file});
        QVERIFY(window().problem().contains("decisions from a report"));
    }

    void aRevisionIsPickedAndAHistoryIsSteppedThrough()
    {
        shell("git init -q; git config user.name test; git config user.email test@example.com");
        for (const int red : {100, 103, 110}) {
            write("shot.png", flat(imageSize, qRgb(red, 150, 200)));
            shell(QString("git add .; git commit -qm 'Red %1'").arg(red));
        }
        drop({path("shot.png")});
        press(Qt::CTRL | Qt::Key_G);
        auto& revisions = find<QTreeWidget>("Revisions");
        QTRY_COMPARE(revisions.topLevelItemCount(), 4);
        QCOMPARE(revisions.topLevelItem(2)->text(2), "Red 100");
        revisions.setCurrentItem(revisions.topLevelItem(2));
        qobject_cast<QDialog*>(revisions.window())->accept();
        window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window()));
        settle();
        QCOMPARE(result().maxError, 10);
        QVERIFY(text("refusal").contains("commit it"));

        press(Qt::CTRL | Qt::Key_H);
        QCOMPARE(model().rowCount(), 3);
        QCOMPARE(result().maxError, 7);
        press(Qt::Key_J);
        QCOMPARE(result().maxError, 3);
    }
};

QTEST_MAIN(LoopTest)
#include "loop_test.moc"
