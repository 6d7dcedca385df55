#include "core/image/write/write_image.h"
#include "core/model/input.h"
#include "core/suite/approval.h"
#include "core/suite/decisions.h"
#include "tests/suite/project.h"

#include <thread>

using namespace deltascope::testing;

namespace {

constexpr const char* unchanged = "diff -r -x .deltascope ref before";

Review recalled(PairResult result)
{
    result.review = {};
    Decisions({"ref"}).recall(result);
    return result.review;
}

} // namespace

class ApprovalTest : public ProjectTest {
    Q_OBJECT

private slots:
    void theJournalHasPathsAsTextAndStillReadsNumbers()
    {
        const QString before = contentOf("ref/fail.png");
        EXPECT_SHELL("deltascope approve ref out fail.png", 0, "APPROVED");
        const char* journal = "ref/.deltascope/undo/1.json";
        QString text = contentOf(journal);
        QVERIFY2(text.contains(R"("files":["./fail.png"])"), qPrintable(text));
        text.replace(R"("./fail.png")", "[102,97,105,108,46,112,110,103]")
            .replace(R"("format":2)", R"("format":1)");
        writeFile(journal, text.toStdString());
        EXPECT_SHELL("deltascope approve ref out --undo", 0, "RESTORED");
        QCOMPARE(contentOf("ref/fail.png"), before);
    }

    void init()
    {
        ProjectTest::init();
        EXPECT_SHELL("rm ref/error.png; mv out/error.png .; cp -r ref before", 0, "");
    }

    void approvesAndUndoes()
    {
        EXPECT_SHELL("deltascope approve ref out", 2, "--all");
        EXPECT_SHELL("deltascope approve ref out fail.png typo.png", 2, "typo.png");
        EXPECT_SHELL("deltascope approve ref out --undo", 2, "no approval to undo");
        EXPECT_SHELL("deltascope approve ref out fail.png --comment Fine", 0, "APPROVED  fail.png");
        QVERIFY(verdictsOf("ref out").contains("worse.png:fail fail.png:pass"));
        QCOMPARE(resultOf("ref out").pairs[2].review, (Review{Decision::Approved, "Fine"}));

        EXPECT_SHELL("deltascope approve ref out --all", 0, "Approved 4 pairs");
        EXPECT_SHELL("deltascope compare ref out && diff -r -x .deltascope -x README.txt ref out",
                     0, "5 pass");
        EXPECT_SHELL("deltascope approve ref out --undo", 0, "RESTORED  missing.png");
        QVERIFY(verdictsOf("ref out").contains("worse.png:fail fail.png:pass"));
        EXPECT_SHELL("deltascope approve ref out --undo", 0, "RESTORED  fail.png");
        EXPECT_SHELL(unchanged, 0, "");
        QCOMPARE(resultOf("ref out").pairs[2].review, (Review{Decision::Undecided, "Fine"}));
        QVERIFY(!canUndo({"ref"}));
    }

    void approvesOnePairOfFiles()
    {
        EXPECT_SHELL(
            "deltascope approve ref/fail.png out/fail.png && cmp ref/fail.png out/fail.png", 0, "");
        EXPECT_SHELL("deltascope approve ref/fail.png out/fail.png --undo", 0, "");
        EXPECT_SHELL("deltascope approve ref/fail.png error.png", 2, "cannot be approved");
        EXPECT_SHELL(unchanged, 0, "");
    }

    void writesOnlyWhatWasReviewed()
    {
        std::ignore = resultOf("ref out");
        writePicture("out/fail.png", 3);
        EXPECT_SHELL("deltascope approve result.json fail.png", 2,
                     "no longer the file that was compared");
        EXPECT_SHELL(
            "sed 's|\"baseline\": \"ref/deep/new|\"baseline\": \"new|' result.json > odd.json;"
            "deltascope approve odd.json deep/new.png",
            2, "lies outside");
        EXPECT_SHELL(unchanged, 0, "");
        writePicture("ref/deep/worse.png", 1);
        EXPECT_SHELL("deltascope approve result.json deep/worse.png", 2, "no longer the reference");
    }

    void undoRestoresARemovedLink()
    {
        EXPECT_SHELL("ln -s fail.png ref/link.png; deltascope approve ref out link.png &&"
                     "cmp {ref,before}/fail.png && ! test -e ref/link.png &&"
                     "deltascope approve ref out --undo && cmp ref/{link,fail}.png",
                     0, "RESTORED");
    }

    void undoKeepsALaterChange()
    {
        EXPECT_SHELL("deltascope approve ref out fail.png", 0, "");
        writeFile("ref/fail.png", "later");
        EXPECT_SHELL("deltascope approve ref out --undo", 2, "has changed since the approval");
        QCOMPARE(contentOf("ref/fail.png"), "later");
    }

    void oldApprovalsAreForgotten()
    {
        // Both approvals replace a picture with the same bytes, which is kept once.
        EXPECT_SHELL("deltascope approve ref out scope.csv fail.png;"
                     "deltascope approve ref out deep/worse.png; cd ref/.deltascope/undo;"
                     "touch -d '31 days ago' *; touch 2.json; ls | wc -l",
                     0, "\n4\n");
        EXPECT_SHELL("deltascope approve ref out deep/new.png; ls ref/.deltascope/undo | wc -l", 0,
                     "\n3\n");
        EXPECT_SHELL("deltascope approve ref out --undo", 0, "RESTORED  deep/new.png");
        EXPECT_SHELL("deltascope approve ref out --undo && diff -r {ref,before}/deep", 0, "");
        EXPECT_SHELL("deltascope approve ref out --undo", 2, "no approval to undo");
    }

    void aFullDiskLosesNothing()
    {
        writeImage("out/fail.png", paint({200, 200}, 3, noise(1)));
        EXPECT_SHELL("ulimit -f 50; deltascope approve ref out --all", 2,
                     "fail.png: cannot be written");
        EXPECT_SHELL("cmp ref/fail.png before/fail.png && cmp {ref,out}/scope.csv", 0, "");
        EXPECT_SHELL("deltascope approve ref out --undo", 0, "");
        EXPECT_SHELL(unchanged, 0, "");
    }

    void aKillLosesNothing()
    {
        EXPECT_SHELL(
            "for i in $(seq 100 199); do cp ref/fail.png ref/$i.png; cp ref/fail.png before/$i.png;"
            "cp out/fail.png out/$i.png; done; deltascope approve ref out --all & "
            "until cmp -s {ref,out}/100.png || ! kill -0 $!; do :; done; kill -KILL $!; wait;"
            "deltascope approve ref out --undo",
            0, "RESTORED  100.png");
        EXPECT_SHELL(unchanged + QString(" -x '.deltascope-*.tmp'"), 0, "");
    }

    void findsAFrameworksBaseline()
    {
        writePicture("results/login-firefox/form-expected.png");
        writePicture("results/login-firefox/form-actual.png", 1);
        EXPECT_SHELL("deltascope approve results --all", 2, "only a test framework's copy");

        writePicture("e2e/login.ts-snapshots/form-chromium-linux.png");
        writePicture("e2e/login.ts-snapshots/form-firefox-linux.png");
        EXPECT_SHELL(
            "deltascope approve results --all && deltascope compare results &&"
            "cmp e2e/*/form-firefox* results/*/*actual* && cmp e2e/*/form-chromium* ref/pass.png",
            0, "1 pass");
        EXPECT_SHELL("deltascope approve results --undo && cmp e2e/*/form-firefox* ref/pass.png", 0,
                     "");
        EXPECT_SHELL("mv results/login-firefox results/x; deltascope approve results --all", 2,
                     "could be any of");

        writePicture("plots/a.png", 1);
        EXPECT_SHELL("ln -s ../ref/pass.png plots/a-expected.png; deltascope approve plots a.png &&"
                     "test -L plots/a-expected.png && cmp ref/pass.png plots/a.png",
                     0, "");
    }

    void decisionsFollowTheContent()
    {
        PairResult result = resultOf("ref out").pairs[2];
        result.review = {Decision::Rejected, "Two\nlines"};
        Decisions({"ref"}).record({&result, 1});
        QCOMPARE(recalled(result), result.review);
        EXPECT_SHELL("deltascope approve ref out --all && cmp {ref,before}/fail.png", 0,
                     "was rejected");
        writePicture("out/fail.png", 3);
        QCOMPARE(resultOf("ref out").pairs[2].review, Review{});
    }

    void concurrentWritersLoseNoDecision()
    {
        std::vector<PairResult> results(16);
        {
            std::vector<std::jthread> writers;
            for (PairResult& result : results) {
                result.name = result.review.comment = std::to_string(writers.size());
                writers.emplace_back([&result] { Decisions({"ref"}).record({&result, 1}); });
            }
        }
        for (const PairResult& result : results)
            QCOMPARE(recalled(result), result.review);
    }

    void opensTheStoredDecisions()
    {
        QDir().mkpath("ref/.deltascope");
        QVERIFY(QFile::copy(sourceFile("tests/suite/data/decisions.json"),
                            "ref/.deltascope/decisions.json"));
        PairResult result;
        result.name = "deep/new.png";
        result.testHash = hashOf({});
        QCOMPARE(recalled(result), (Review{Decision::Rejected, "Too dark"}));
        writeFile("ref/.deltascope/decisions.json", "{\"format\": 2}");
        EXPECT_SHELL("deltascope approve ref out --all", 2, "its format is 2");
    }

    void servesGitDifftool()
    {
        if (!hasWindowProgram())
            QSKIP("The window is not built");
        EXPECT_SHELL("mkdir shots; cd ref; rm scope.csv README.txt; git init -q; git add .;"
                     "git -c user.name=test -c user.email=test@example.com commit -qm before;"
                     "rm missing.png; cp -r ../out/*.png ../out/deep .; git add .",
                     0, "");
        const QString tool = "cd ref; git -c difftool.prompt=false -c difftool.trustExitCode=true"
                             " -c diff.renames=false -c diff.tool=deltascope"
                             " -c difftool.deltascope.cmd=";
        const QString text =
            tool + R"('deltascope compare "$LOCAL" "$REMOTE"; true' difftool HEAD)";
        for (const QString& script : {text, QString(text + " -d")}) {
            const QString said = shell(script).text;
            QVERIFY2(said.count("FAIL") == 2 && said.count("NEW") == 1 &&
                         said.count("MISSING") == 1,
                     qPrintable(said));
        }
        const QString window =
            tool +
            R"('deltascope "$LOCAL" "$REMOTE" --screenshot "$HOME/shots/$$.png"' difftool HEAD)";
        EXPECT_SHELL(window + " && ls ../shots | wc -l", 0, "4\n");
        EXPECT_SHELL(window + " -d && ls ../shots | wc -l", 0, "5\n");
        EXPECT_SHELL(tool +
                         R"('deltascope approve "$LOCAL" "$REMOTE" --all; true' difftool -d HEAD)",
                     0, "temporary copy");
    }
};

QTEST_GUILESS_MAIN(ApprovalTest)
#include "approval_test.moc"
