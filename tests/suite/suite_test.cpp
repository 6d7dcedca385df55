#include "core/report/wording.h"
#include "core/suite/memory_budget.h"
#include "core/suite/runner.h"
#include "tests/suite/project.h"

#include <atomic>
#include <thread>

using namespace deltascope::testing;

class SuiteTest : public ProjectTest {
    Q_OBJECT

private slots:
    void givesEveryVerdict()
    {
        QCOMPARE(verdictsOf("ref out"),
                 "deep/new.png:new deep/worse.png:fail error.png:error "
                 "fail.png:fail missing.png:missing pass.png:pass scope.csv:fail");
        const Outcome run = shell("deltascope compare ref out --diff diffs");
        QCOMPARE(run.exit, 2);
        QVERIFY(run.text.contains("Skipped 1 file: README.txt"));
        QVERIFY(run.text.contains("7 pairs: 1 error, 3 fail, 1 missing, 1 new, 1 pass"));
        QVERIFY(run.text.indexOf("FAIL     deep/worse.png") <
                run.text.indexOf("FAIL     fail.png"));
        QCOMPARE(shell("cd diffs; find . -name '*.png' ! -name 'scope*' | sort").text,
                 "./deep/worse.png\n./fail.png\n");
    }

    void refusesWrongCalls_data()
    {
        QTest::addColumn<QString>("says");
        QTest::newRow("ref typo") << "typo: cannot be read as a folder";
        QTest::newRow("typo out") << "typo: cannot be read as a folder";
        QTest::newRow("ref out/fail.png") << "cannot be read as a folder";
        QTest::newRow(".git .git") << "nothing to compare";
        QTest::newRow("ref") << "nothing to compare";
        QTest::newRow("ref out --shard 0/2") << "from 1 to N";
        QTest::newRow("ref out --shard 3/2") << "from 1 to N";
        QTest::newRow("ref out --jobs 0") << "--jobs";
        QTest::newRow("ref out --max-memory lots") << "--max-memory";
        QTest::newRow("ref out --config typo.toml") << "typo.toml";
        QTest::newRow("ref out --diff out") << "also an input";
        QTest::newRow("ref out --report ref/scope.csv") << "also an input";
    }

    void refusesWrongCalls()
    {
        QFETCH(QString, says);
        EXPECT_SHELL(QString("deltascope compare ") + QTest::currentDataTag(), 2, says);
    }

    void oddFilesAreErrorsOfTheirOwn()
    {
        EXPECT_SHELL("mkdir a b; cp ref/pass.png a; ln -s ../ref/pass.png b; ln -s . a/loop;"
                     "ln -s nowhere b/broken.png; mkfifo a/pipe.png;"
                     "cp out/error.png a/same.png; cp out/error.png b/same.png;"
                     "cp ref/pass.png a/unnamed; cp out/fail.png b/unnamed",
                     0, "");
        QCOMPARE(verdictsOf("a b"), "broken.png:error loop:error pass.png:pass pipe.png:error "
                                    "same.png:error unnamed:fail");
    }

    void outputsAreNotCompared()
    {
        const QString call = "deltascope compare ref out --diff out/diffs --report out/table.csv";
        const Outcome first = shell(call);
        QVERIFY2(first.text.contains(" pairs: ") && !first.text.contains("diffs/"),
                 qPrintable(first.text));
        QVERIFY(QFile::exists("out/diffs/fail.png") && QFile::exists("out/table.csv"));
        QCOMPARE(shell(call).text, first.text);
        // They are no pairs even where they are not named as outputs.
        const QString verdicts = verdictsOf("ref out");
        QVERIFY2(!verdicts.contains("diffs/") && !verdicts.contains("table.csv:"),
                 qPrintable(verdicts));
    }

    void findsFrameworkLayouts()
    {
        for (const char* name :
             {"p/a-expected", "p/a-diff", "p/a-previous", "m/b-expected", "m/b-failed-diff",
              "f/c_masterImage", "f/c_maskedDiff", "r/d", "r/d_compare", "j/e",
              "j/__diff_output__/e-diff", "p/gone-expected"})
            writePicture("one/" + std::string(name) + ".png");
        for (const char* name : {"p/a-actual", "m/b", "f/c_testImage", "r/d_actual",
                                 "j/__received_output__/e-received", "p/first-actual"})
            writePicture("one/" + std::string(name) + ".png", 1);
        QCOMPARE(verdictsOf("one"), "f/c.png:fail j/e.png:fail m/b.png:fail p/a.png:fail "
                                    "p/first.png:new p/gone.png:missing r/d.png:fail");
        QCOMPARE(resultOf("one").info.skipped, 6);
    }

    void outputIsTheSameForAnyJobs()
    {
        const auto outputs = [](const QString& limits) {
            return shell("deltascope compare ref out --json r.json --report r.html " + limits +
                         "; cat r.json r.html")
                .text;
        };
        const QString one = outputs("--jobs 1");
        QVERIFY(one.contains("</html>"));
        QCOMPARE(outputs("--jobs 7"), one);
        QCOMPARE(outputs("--max-memory 1K"), one);
    }

    void showsABarOnlyOnATerminal()
    {
        EXPECT_SHELL("script -qec 'deltascope compare ref out' /dev/null", 2, "...] 1 of 7");
        QVERIFY(!shell("deltascope compare ref out").text.contains('\x1b'));
    }

    void shardsMergeIntoTheWhole()
    {
        EXPECT_SHELL("parallel --will-cite deltascope compare ref out --shard {}/9 --json s{}.json "
                     "::: $(seq 9); deltascope merge s?.json --json merged.json",
                     2, "7 pairs");
        EXPECT_SHELL("deltascope compare ref out --json whole.json; diff whole.json merged.json", 0,
                     "");
        EXPECT_SHELL("deltascope merge s[1-8].json --json bad.json", 2, "missing: 9/9");
        EXPECT_SHELL("deltascope merge s?.json s2.json --json bad.json", 2, "2/9 is repeated");
        EXPECT_SHELL("deltascope merge s?.json whole.json --json bad.json", 2, "same way");
        EXPECT_SHELL("rm ref/missing.png; deltascope compare ref out --shard 1/9 --json s1.json;"
                     "deltascope merge s?.json --json bad.json",
                     2, "saw other files");
        QVERIFY(!QFile::exists("bad.json"));
    }

    void interruptionLeavesEarlierOutput()
    {
        // The mask is a pipe, which holds the run at a known point.
        EXPECT_SHELL("echo old > r.json; mkfifo held; set -m;"
                     "deltascope compare ref out --mask held --json r.json & exec 3> held;"
                     "kill -INT $!; wait $!",
                     130, "");
        QCOMPARE(shell("cat r.json; find . -name '*.tmp'").text, "old\n");
    }

    void groupsTheSameChange()
    {
        EXPECT_SHELL("cp ref/fail.png ref/twin.png; cp out/fail.png out/twin.png;"
                     "deltascope compare ref out",
                     2, "The same change as in fail.png");
        const RunResult run = resultOf("ref out");
        QCOMPARE(changeSignature(run.pairs[3]), changeSignature(run.pairs[7]));
        QVERIFY(changeSignature(run.pairs[3]) != changeSignature(run.pairs[1]));
    }

    void stopsOnRequest()
    {
        std::stop_source stop;
        int delivered = 0;
        runSuite(
            discover({{"ref", "out"}}).entries, {.jobs = 1},
            [&](std::size_t, const PairResult&) { delivered += stop.request_stop() ? 1 : 10; },
            stop.get_token());
        QCOMPARE(delivered, 1);
    }

    void keepsToTheMemoryBudget()
    {
        const std::vector<Entry> entries(40,
                                         discover({{"ref/pass.png", "out/pass.png"}}).entries[0]);
        QVERIFY(memoryNeedOf(entries[0]) > 2 * 40 * 30 * 4);
        std::atomic<int> running = 0;
        std::atomic<bool> exceeded = false;
        forEachEntry(entries, {.jobs = 8, .maxMemory = 2 * memoryNeedOf(entries[0])},
                     [&](std::size_t) {
                         if (++running > 2)
                             exceeded = true;
                         std::this_thread::sleep_for(std::chrono::milliseconds(1));
                         --running;
                     });
        QVERIFY(!exceeded);
    }
};

QTEST_GUILESS_MAIN(SuiteTest)
#include "suite_test.moc"
