#include "core/base/machine.h"
#include "core/model/input.h"
#include "tests/suite/project.h"

using namespace deltascope::testing;

/// Each framework's folders as it leaves them. Real runs of Playwright are in tests/loop.
class FrameworksTest : public ProjectTest {
    Q_OBJECT

    /// Approving makes `baseline` the same as `test` and changes no other source. Undoing takes
    /// that back, although `results` are gone by then.
    static void checkApproval(const QString& operands, const QString& baseline, const QString& test,
                              const QString& results)
    {
        const QString sources = "find . -type f ! -path '*/.deltascope/*' ! -path './" + results +
                                "/*' ! -name '*.sums' -exec md5sum {} + | sort -k2";
        EXPECT_SHELL(sources + " >before.sums; deltascope approve " + operands + " --all", 0,
                     "Approved 1 pair");
        EXPECT_SHELL("cmp '" + baseline + "' '" + test + "' && " + sources +
                         " | diff before.sums - | grep -c '^>' | sed 's/^/changed /'",
                     0, "changed 1");
        EXPECT_SHELL("deltascope compare " + operands, 0, "1 pass");
        EXPECT_SHELL("rm -r " + results + "/*; rm -rf " + results +
                         "/.deltascope; deltascope approve " + operands + " --undo && " + sources +
                         " | diff before.sums -",
                     0, "RESTORED");
    }

private slots:
    void aBaselineThatWasPutBackFailsAgain()
    {
        writeFile("package.json", "{}");
        for (const char* file : {"shots/cart.png", "results/a/cart-expected.png"})
            writePicture(file);
        writePicture("results/a/cart-actual.png", 2);
        writeFile("results/.last-run.json", R"({"status": "failed", "failedTests": ["a", "b"]})");
        EXPECT_SHELL("deltascope compare results", 1, "1 more Playwright test failed");
        EXPECT_SHELL(
            "cp shots/cart.png old; deltascope approve results --all; deltascope compare results",
            0, "1 pass");
        EXPECT_SHELL("cp old shots/cart.png; deltascope compare results", 1, "1 fail");
        QCOMPARE(resultOf("results").pairs.at(0).review.decision, Decision::Undecided);
        EXPECT_SHELL(
            "deltascope approve results --all; cmp shots/cart.png results/a/cart-actual.png", 0,
            "APPROVED");
    }

    void roborazziFindsGoldensInTheirOwnFolder_data()
    {
        QTest::addColumn<QString>("operands");
        QTest::newRow("results alone") << "app/build/outputs/roborazzi";
        QTest::newRow("both folders") << "app/src/test/shots app/build/outputs/roborazzi";
    }

    void roborazziFindsGoldensInTheirOwnFolder()
    {
        QFETCH(QString, operands);
        for (const char* file :
             {"src/test/shots/ui/Home.png", "src/test/shots/Other.png",
              "build/intermediates/roborazzi/Home.png", "build/outputs/roborazzi/Home_compare.png"})
            writePicture(std::string("app/") + file);
        writePicture("app/build/outputs/roborazzi/Home_actual.png", 3);
        checkApproval(operands, "app/src/test/shots/ui/Home.png",
                      "app/build/outputs/roborazzi/Home_actual.png", "app/build/outputs/roborazzi");
    }

    void roborazziPlacesANewGoldenOnlyByItsSummary()
    {
        writePicture("app/src/Other.png");
        writePicture("app/build/outputs/roborazzi/New_actual.png", 3);
        EXPECT_SHELL("deltascope approve app/build/outputs/roborazzi --all", 2,
                     "no telling which folder");
        writeFile(
            "app/build/test-results/roborazzi/results-summary.json",
            R"({"results": [{"type": "added", "golden_file_path": "/ci/work/app/src/New.png", "actual_file_path": "x"}]})");
        checkApproval("app/build/outputs/roborazzi", "app/src/New.png",
                      "app/build/outputs/roborazzi/New_actual.png", "app/build/outputs/roborazzi");
    }

    void flutterIsMatchedByItsPixels()
    {
        writePicture("test/a/failures/button_masterImage.png");
        writePicture("test/a/failures/button_testImage.png", 3);
        writePicture("test/b/goldens/button.png");
        writePicture("test/a/dark/button.png", 1);
        EXPECT_SHELL(
            "mkdir test/a/goldens; /usr/bin/python3 -c \"from PIL import Image;"
            "Image.open('ref/pass.png').save('test/a/goldens/button.png', compress_level=0)\"",
            0, "");
        checkApproval("test/a/failures", "test/a/goldens/button.png",
                      "test/a/failures/button_testImage.png", "test/a/failures");
    }

    void matplotlibApprovesTheDrawingAndNotItsRendering()
    {
        writeFile("tests/baseline_images/test_p/line.svg", "<svg>old</svg>");
        writeFile("result_images/test_p/line-expected.svg", "<svg>old</svg>");
        writeFile("result_images/test_p/line.svg", "<svg>new</svg>");
        writePicture("result_images/test_p/line-expected_svg.png");
        writePicture("result_images/test_p/line_svg.png", 3);
        checkApproval("result_images", "tests/baseline_images/test_p/line.svg",
                      "result_images/test_p/line.svg", "result_images");
    }

    void pytestMplFindsTheBaselineOfItsTest()
    {
        for (const char* file : {"tests/baseline/test_a.png", "tests/baseline/test_b.png",
                                 "results/tests.plots.test_a/baseline.png"})
            writePicture(file);
        writePicture("results/tests.plots.test_a/result.png", 3);
        checkApproval("results", "tests/baseline/test_a.png",
                      "results/tests.plots.test_a/result.png", "results");
        writePicture("results/tests.plots.test_c/result.png");
        QCOMPARE(verdictsOf("results"), "tests.plots.test_c/result.png:new");
    }

    void jestMayPutWhatItReceivedAnywhere_data()
    {
        QTest::addColumn<QString>("operands");
        QTest::newRow("results alone") << "received";
        QTest::newRow("both folders") << "src/__image_snapshots__ received";
    }

    void jestMayPutWhatItReceivedAnywhere()
    {
        QFETCH(QString, operands);
        writePicture("src/__image_snapshots__/a-snap.png");
        writePicture("src/__image_snapshots__/passed-snap.png");
        writePicture("received/a-snap-received.png", 3);
        checkApproval(operands, "src/__image_snapshots__/a-snap.png",
                      "received/a-snap-received.png", "received");
    }

    void aTwinBaselineIsNoSubstituteForOneThatChanged()
    {
        writePicture("results/login-a-firefox/form-expected.png");
        writePicture("results/login-a-firefox/form-actual.png", 1);
        writePicture("e2e/login.ts-snapshots/form-chromium-linux.png");
        writePicture("e2e/login.ts-snapshots/form-firefox-linux.png", 7);
        EXPECT_SHELL("deltascope approve results --all", 2, "its baseline is nowhere");
    }

    void whatTheReleaseStoredAmongResultsIsMovedOut()
    {
        const auto run = [] {
            for (const std::string name :
                 {"results/a-desk/top", "results/a-desk-retry1/top", "results/b-desk/clock"}) {
                writePicture(name + "-expected.png");
                writePicture(name + "-actual.png", 2);
            }
        };
        run();
        const std::string old = hashOfFile("ref/pass.png");
        const std::string changed = hashOfFile("out/fail.png");
        writePicture("shots/form.png", 2);
        writeFile("results/.deltascope/undo/" + old, readFile("ref/pass.png"));
        const auto withHashes = [&](const QString& text) {
            return text.arg(old.c_str(), changed.c_str()).toStdString();
        };
        writeFile(
            "results/.deltascope/undo/1.json",
            withHashes(R"({"format":1,"steps":[{"name":"c/form.png","files":["../shots/form.png"],)"
                       R"("before":"%1","after":"%2"}]})"));
        writeFile(
            "results/.deltascope/decisions.json",
            withHashes(
                R"({"format":1,"decisions":[{"name":"a-desk-retry1/top.png",)"
                R"("reference_hash":"%1","test_hash":"%2","decision":"rejected","comment":"No"}]})"));
        writePicture("results/deltascope-masks/all.png");
        writeFile("results/deltascope.toml",
                  "format = 1\n[[rule]]\nfiles = '/b-desk/clock.png'\nabs = 20\nmask = "
                  "'deltascope-masks/all.png'\n");
        writeFile("deltascope.toml", "format = 1 # Ours.\n[defaults]\nabs = 99");
        EXPECT_SHELL("deltascope compare results", 1, "are now in deltascope.toml");

        EXPECT_SHELL("rm -r results; head -1 deltascope.toml", 0, "# Ours.");
        run();
        QCOMPARE(verdictsOf("results"), "a-desk/top.png:fail b-desk/clock.png:pass");
        QCOMPARE(resultOf("results").pairs.at(0).review, (Review{Decision::Rejected, "No"}));
        QVERIFY(isStoredFile(resultOf("results").pairs.at(1).options.mask));
        QCOMPARE(verdictsOf("ref/fail.png out/fail.png"), "fail.png:pass");
        EXPECT_SHELL("deltascope approve results --undo && cmp shots/form.png ref/pass.png", 0,
                     "RESTORED");
    }

    void bothVersionsOfCgroupsLimitTheMemory()
    {
        QVERIFY(!groupMemoryLimit("."));
        writeFile("proc/self/cgroup", "0::/job/step\n");
        writeFile("sys/fs/cgroup/job/step/memory.max", "max\n");
        writeFile("sys/fs/cgroup/job/memory.max", "5000\n");
        QCOMPARE(groupMemoryLimit("."), 5000);
        writeFile("proc/self/cgroup", "7:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/\n");
        writeFile("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
        QCOMPARE(groupMemoryLimit("."), 7000);
    }
};

QTEST_GUILESS_MAIN(FrameworksTest)
#include "frameworks_test.moc"
