#include "core/image/write/write_image.h"
#include "core/model/input.h"
#include "core/report/wording.h"
#include "core/suite/approval.h"
#include "core/suite/decisions.h"
#include "core/suite/undo_journal.h"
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
    void journalsOfEveryFormatAreUndone()
    {
        const QString hashes =
            QString(R"("before":"%1","after":"%2")")
                .arg(hashOfFile("ref/fail.png").c_str(), hashOfFile("out/fail.png").c_str());
        for (const auto& [format, path] :
             {std::pair{1, "[102,97,105,108,46,112,110,103]"}, {2, R"("./fail.png")"}}) {
            EXPECT_SHELL("deltascope approve ref out fail.png; cat ref/.deltascope/undo/1.json", 0,
                         R"({"path":"fail.png")");
            writeFile("ref/.deltascope/undo/1.json",
                      QString(R"({"format":%1,"steps":[{"name":"fail.png","files":[%2],%3}]})")
                          .arg(format)
                          .arg(path, hashes)
                          .toStdString());
            EXPECT_SHELL("deltascope approve ref out --undo", 0, "RESTORED");
            EXPECT_SHELL(unchanged, 0, "");
        }
    }

    void rejectsByName()
    {
        EXPECT_SHELL("deltascope reject ref out", 2, "Give their names");
        EXPECT_SHELL("git init -q; git config user.name QA; deltascope reject ref out fail.png "
                     "--comment Dull",
                     0, "REJECTED  fail.png");
        QCOMPARE(resultOf("ref out").pairs[2].review,
                 (Review{Decision::Rejected, "Dull", "QA", "2023-11-14T22:13:20Z"}));
        EXPECT_SHELL("deltascope approve ref out fail.png && deltascope reject ref out fail.png", 2,
                     "it has been approved");
    }

    void savedDecisionsOnlyChooseAmongThePairs()
    {
        const auto entry = [](const QString& name, const char* reference, const char* test,
                              const QString& rest) {
            return QString(R"({"name":"%1","reference_hash":"%2","test_hash":"%3",%4})")
                .arg(name, hashOfFile(reference).c_str(), hashOfFile(test).c_str(), rest);
        };
        const auto save = [](const QStringList& entries) {
            writeFile("saved.json",
                      (R"({"format":2,"decisions":[)" + entries.join(',') + "]}").toStdString());
        };
        const QString apply = "deltascope approve ref out --decisions saved.json";
        const QString yes = R"("decision":"approved")";
        for (const auto& [decision, words] :
             {std::pair{entry("../before/fail.png", "ref/fail.png", "out/fail.png", yes),
                        "no such pair"},
              {entry("ref/fail.png", "ref/fail.png", "out/fail.png", yes), "no such pair"},
              {entry("fail.png", "ref/fail.png", "out/deep/worse.png", yes), "stale"},
              {entry("fail.png", "ref/fail.png", "", yes), "stale"},
              {entry("fail.png", "ref/fail.png", "out/fail.png", R"("decision":"maybe")"),
               "saved.json: it is not a whole"},
              {entry("fail.png", "ref/fail.png", "out/fail.png",
                     yes + QString(R"(,"comment":"%1")").arg(QString(20000, 'x'))),
               "too long"}}) {
            save({decision});
            EXPECT_SHELL(apply, 2, words);
            EXPECT_SHELL(unchanged, 0, "");
        }
        save(
            {entry("fail.png", "ref/fail.png", "out/fail.png",
                   yes +
                       R"(,"reviewer":"QA","decided":"2026-03-14T09:30:00Z","replaced_hash":"00")"),
             entry("deep/new.png", "", "out/deep/new.png",
                   R"("decision":"rejected","decided":"soon")")});
        EXPECT_SHELL(apply, 0, "REJECTED  deep/new.png\nAPPROVED  fail.png");
        EXPECT_SHELL(apply, 0, "nothing to approve");
        const RunResult run = resultOf("ref out");
        QCOMPARE(run.pairs[0].review.time, "2023-11-14T22:13:20Z");
        QCOMPARE(run.pairs[2].review, (Review{Decision::Approved, "", "QA", "2026-03-14T09:30:00Z",
                                              hashOfFile("before/fail.png")}));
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
        QCOMPARE(decisionText(resultOf("ref out").pairs[2].review).substr(0, 8), "Approved");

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
        writeFile("ref/.deltascope/decisions.json", "{\"format\": 3}");
        EXPECT_SHELL("deltascope approve ref out --all", 2, "its format is 3");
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
