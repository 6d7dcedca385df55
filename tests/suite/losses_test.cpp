#include "tests/suite/project.h"

using namespace deltascope::testing;

/// No command destroys or hides a file that the user still needs.
class LossesTest : public ProjectTest {
    Q_OBJECT

    static QString snapshot() { return shell("find . -type f -exec cksum {} + | sort").text; }

private slots:
    void init()
    {
        ProjectTest::init();
        EXPECT_SHELL("rm {ref,out}/error.png", 0, "");
    }

    void noOutputReplacesOrHidesAnInput_data()
    {
        QTest::addColumn<QString>("call");
        for (const char* call :
             {"compare one --diff one/login",
              "compare ref out --diff out/deep",
              "compare ref out --diff ref/deep/",
              "compare ref out --diff out/fresh",
              "compare ref out --diff alias/deep",
              "compare ref/deep out/deep --diff ref/deep/../deep",
              "compare ref out --report out/fresh/table.csv",
              "compare ref out --json ref/missing.png",
              "compare ref out --json out/missing.png",
              "compare ref out --json hard.png",
              "compare ref out --json deltascope.toml",
              "compare ref out --json ref/.deltascope/decisions.json",
              "compare ref out --json ref/.deltascope/undo/1.json",
              "compare ref out --mask masks/fail.png --diff masks",
              "compare ref out --also-accept masks/fail.png --json masks/fail.png",
              "compare ref out --shard 1/9 --report out/scope.csv",
              ("compare {ref,out}/fail.png --per-channel G:mask=masks/fail.png "
               "--diff masks/fail.png"),
              "merge result.json --report ref/scope.csv",
              "merge result.json --json deltascope.toml",
              "stats out/fail.png --json alias/fail.png",
              "composite max {ref,out}/fail.png -o alias/fail.png"})
            QTest::newRow(call) << call;
    }

    void noOutputReplacesOrHidesAnInput()
    {
        QFETCH(QString, call);
        for (const char* name :
             {"one/a_expected.png", "one/a_actual.png", "one/login/a.png", "masks/fail.png"})
            writePicture(name);
        writePicture("one/login/a_actual.png", 1);
        writePicture("out/fresh/fail.png");
        writeFile("out/fresh/table.csv", "t,y\n0,1\n");
        writeFile("deltascope.toml", "format = 1\n");
        std::ignore = resultOf("ref out");
        EXPECT_SHELL("ln -s out alias; ln ref/pass.png hard.png", 0, "");
        const QString before = snapshot();
        EXPECT_SHELL("deltascope " + call, 2, "also an input");
        QCOMPARE(snapshot(), before);
    }

    void aScreenshotReplacesNoInput()
    {
        if (!hasWindowProgram())
            QSKIP("The window is not built");
        std::ignore = resultOf("ref out");
        for (const QString paths : {"ref out", "result.json", "{ref,out}/fail.png"})
            EXPECT_SHELL("deltascope " + paths + " --screenshot ref/fail.png", 2, "also an input");
    }

    void earlierOutputsAreReplaced()
    {
        const QString call = "deltascope compare ref out --all-files --diff out/d --json out/r.txt "
                             "--report=out/r.{html,xml,md,csv}" +
                             QString(hasWindowProgram() ? " --report out/r.pdf" : "");
        const Outcome first = shell(call);
        QCOMPARE(first.exit, 1);
        QCOMPARE(shell(call).text, first.text);
        EXPECT_SHELL("deltascope compare out/d/fail.png out/d/fail.png", 0, "");
    }

    void ourOutputsAreNoTestFiles()
    {
        const QString before = shell("deltascope compare ref out --all-files").text;
        EXPECT_SHELL("for i in 1 2; do deltascope compare ref out --shard $i/2 --diff out/d "
                     "--json out/$i.json --report=out/$i.{csv,html,xml,md}; done;"
                     "deltascope merge out/[12].json",
                     1, "6 pairs");
        QCOMPARE(shell("deltascope compare ref out --all-files").text, before);
        EXPECT_SHELL("cp out/d/fail.png ref/kept.png; cp ref/kept.png out; touch out/empty.png", 0,
                     "");
        QVERIFY(verdictsOf("ref out").contains("kept.png:pass"));
        QVERIFY(verdictsOf("ref out").contains("empty.png:"));
    }

    void noDifferencePictureReplacesAnother()
    {
        EXPECT_SHELL("for d in ref out; do cp $d/fail.png $d/b.jpg;"
                     "cp $d/deep/worse.png $d/b.jpg.png; done; deltascope compare ref out --diff d;"
                     "cmp d/{b.jpg.png,fail}.png && cmp d/{b.jpg,deep/worse}.png",
                     0, "");
    }

    void aFolderOfOtherPairsIsNotWritten()
    {
        EXPECT_SHELL("ln -s deep ref/v2; deltascope approve ref out v2/worse.png", 2,
                     "other pairs");
        writePicture("out/v2/worse.png", 1);
        EXPECT_SHELL("deltascope approve ref out v2/worse.png", 2, "other pairs");
        EXPECT_SHELL("cmp ref/{deep/worse,pass}.png", 0, "");
    }

    void aLinkIsReplacedAndNotItsTarget()
    {
        EXPECT_SHELL("mv ref/fail.png shared.png; ln -s ../shared.png ref/fail.png;"
                     "deltascope approve ref out fail.png && ! test -L ref/fail.png &&"
                     "cmp {ref,out}/fail.png && cmp shared.png ref/pass.png",
                     0, "APPROVED");
        EXPECT_SHELL("deltascope approve ref out --undo && readlink ref/fail.png", 0,
                     "../shared.png");
        EXPECT_SHELL("deltascope approve {ref,out}/fail.png && cmp shared.png ref/pass.png", 0, "");
    }

    void aSharedFolderIsNotWritten()
    {
        EXPECT_SHELL("mv ref/deep shared; ln -s ../shared ref; mv ref/{shared,deep};"
                     "deltascope approve ref out --all",
                     2, "others may share");
        EXPECT_SHELL("cmp shared/worse.png ref/pass.png && ! test -e shared/new.png", 0, "");
    }

    void referencesOutliveResultsThatCannotBeRead()
    {
        EXPECT_SHELL("rm -r out/deep; deltascope compare ref out --json r.json;"
                     "ln -s unmounted out/deep; deltascope approve r.json deep/worse.png",
                     2, "cannot be read");
        QVERIFY(verdictsOf("ref out").contains("deep/worse.png:error"));
        EXPECT_SHELL("deltascope approve ref out --all", 2, "REMOVED  missing.png");
        EXPECT_SHELL("deltascope approve ref out deep/worse.png", 2, "");
        QVERIFY(QFile::exists("ref/deep/worse.png"));
    }

    void referencesOutliveEmptyResults()
    {
        EXPECT_SHELL("rm -r out/*; echo crashed > out/run.log; echo 137 > out/slurm-1.out", 0, "");
        std::ignore = resultOf("ref out");
        const QString before = snapshot();
        EXPECT_SHELL("deltascope approve ref out --all", 2, "holds no test files");
        EXPECT_SHELL("deltascope approve result.json --all", 2, "holds no test files");
        QCOMPARE(snapshot(), before);
        EXPECT_SHELL("deltascope approve ref out fail.png", 0, "REMOVED  fail.png");
    }

    void aReferenceStaysIfItsTestHasAppeared()
    {
        std::ignore = resultOf("ref out");
        writePicture("out/missing.png");
        EXPECT_SHELL("deltascope approve result.json --all", 2, "has appeared");
        QVERIFY(QFile::exists("ref/missing.png"));

        writePicture("one/a_expected.png");
        std::ignore = resultOf("one");
        writePicture("one/a_actual.png");
        EXPECT_SHELL("deltascope approve result.json a.png", 2, "has appeared");
    }

    void mergeRefusesAShardThatNoLongerHolds_data()
    {
        QTest::addColumn<QString>("says");
        QTest::newRow("cp out/fail.png out/pass.png") << "before out/pass.png changed";
        QTest::newRow("cp out/fail.png ref/pass.png") << "before ref/pass.png changed";
        QTest::newRow("rm out/pass.png") << "was removed";
        QTest::newRow("cp out/fail.png out/missing.png") << "appeared";
        QTest::newRow("cp out/fail.png out/later.png") << "appeared";
        QTest::newRow("deltascope compare ref out --shard 2/2 --json 2.json --abs 30")
            << "other options";
    }

    void mergeRefusesAShardThatNoLongerHolds()
    {
        QFETCH(QString, says);
        EXPECT_SHELL(
            "for i in 1 2; do deltascope compare ref out --shard $i/2 --json $i.json; done", 1, "");
        EXPECT_SHELL(QTest::currentDataTag() + QString("; deltascope merge [12].json"), 2, says);
    }

    void mergeNeedsNoFolders()
    {
        EXPECT_SHELL("rm */scope.csv; cp ref/pass.png mask.png;"
                     "deltascope compare ref out --shard 1/2 --json 1.json --mask mask.png;"
                     "deltascope compare ref out --shard 2/2 --json 2.json --mask $PWD/mask.png;"
                     "deltascope approve ref out --all; deltascope merge [12].json",
                     1, "");
        writeFile("ref/pass.png", "version https://git-lfs.github.com/spec/v1\n");
        EXPECT_SHELL("rm -r out; deltascope merge [12].json", 1, "5 pairs");
        EXPECT_SHELL("rm -r ref; deltascope merge [12].json", 1, "5 pairs");
    }

    void theSummaryShowsOtherMetadata()
    {
        EXPECT_SHELL("(echo '# Gain: 2'; cat ref/scope.csv) > out/scope.csv;"
                     "deltascope compare ref out --json r.json",
                     1, "the metadata differs: scope.csv");
        EXPECT_SHELL("deltascope merge r.json", 1, "the metadata differs: scope.csv");
    }

    void noRowIsDropped_data()
    {
        QTest::addColumn<QString>("reference");
        QTest::addColumn<QString>("test");
        QTest::addColumn<int>("code");
        QTest::newRow("quotes") << "a\n1\n\"\"\n2\n" << "a\n1\n2\n\"\"\n" << 1;
        QTest::newRow("commas") << "a,b\n1,2\n,\n3,4\n" << "a,b\n1,2\n3,4\n" << 1;
        QTest::newRow("trailing") << "a,b\n1,2\n\n3,4\n,\n,\n" << "a,b\n1,2\n3,4\n" << 0;
        QTest::newRow("overflow") << "a,b\n1,2\n####,1\n2,3\n" << "a,b\n1,2\n####,7\n2,3\n" << 1;
        QTest::newRow("lone overflow") << "a\n1\n####\n2\n" << "a\n1\n2\n" << 1;
        QTest::newRow("comment") << "a,b\n1,2\n#### Run 2\n2,3\n" << "a,b\n1,2\n2,3\n" << 0;
    }

    void noRowIsDropped()
    {
        QFETCH(QString, reference);
        QFETCH(QString, test);
        QFETCH(int, code);
        writeFile("a.csv", reference.toStdString());
        writeFile("b.csv", test.toStdString());
        EXPECT_SHELL("deltascope compare a.csv b.csv", code, "");
    }

    void wholeNumbersInTextAreLevelsOfAudio()
    {
        using namespace std::string_view_literals;
        // 16 bits at 8 kHz: 0, 16384, -16384.
        writeFile("a.wav", "RIFF\x2a\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0"
                           "\2\0\x10\0data\6\0\0\0\0\0\0\x40\0\xc0"sv);
        writeFile("levels.csv", "0\n16384\n-16384\n");
        writeFile("scaled.csv", "0\n0.5\n-0.5\n");
        writeFile("idle.csv", "0\n1\n-1\n");
        EXPECT_SHELL("deltascope compare a.wav levels.csv", 0, "");
        EXPECT_SHELL("deltascope compare a.wav scaled.csv", 0, "");
        EXPECT_SHELL("deltascope compare idle.csv a.wav --abs 2", 1, "");
        EXPECT_SHELL("deltascope compare idle.csv a.wav --max-error 2", 1, "");
        EXPECT_SHELL("deltascope composite max a.wav a.wav -o m.csv &&"
                     "deltascope compare a.wav m.csv",
                     0, "");
    }

    void aDraftIsInNoSuite()
    {
        const QString before = shell("deltascope compare ref out --all-files").text;
        writeFile("ref/.deltascope-123.tmp", readFile("ref/pass.png"));
        QCOMPARE(shell("deltascope compare ref out --all-files").text, before);
    }

    void thePdfProgramEndsWithItsParent()
    {
        // A stand-in for the program that draws PDFs, beside a copy of ours.
        writeFile("bin/deltascope-gui", "#!/bin/sh\necho $$ > child; exec sleep 20\n");
        EXPECT_SHELL("chmod +x bin/*; cp $(which deltascope) bin; for signal in TERM KILL; do "
                     "rm -f child; bin/deltascope compare {ref,out}/fail.png --report r.pdf & "
                     "until test -s child || ! kill -0 $!; do sleep 0.02; done; kill -$signal $!;"
                     "wait; for i in $(seq 100); do "
                     "grep -qs '^State:.[RS]' /proc/$(cat child)/status || continue 2; sleep 0.05;"
                     "done; exit 1; done; test -s child",
                     0, "");
    }

    void namesNeedNotBeUtf8()
    {
        EXPECT_SHELL(
            "rm */scope.csv; mkdir $'\\xe9'; mv ref out $'\\xe9'; cd $'\\xe9'; cp ref/pass.png "
            "$'m\\xff.png';"
            "for n in $'\\xfe' $'\\xff'; do cp ref/fail.png ref/$n.png;"
            "cp out/fail.png out/$n.png; done; for i in 1 2; do deltascope compare ref out "
            "--mask $'m\\xff.png' --shard $i/2 --json $i.json; done; cd ..;"
            "deltascope merge */[12].json --json all.json --report all.html",
            1, "7 pairs");
        QVERIFY(!contentOf("all.html").contains("No pictures"));
        EXPECT_SHELL("/usr/bin/python3 -m jsonschema -i all.json " +
                         sourceFile("docs/result.schema.json"),
                     0, "");
        EXPECT_SHELL("deltascope approve all.json $'\\xff.png' && cd $'\\xe9' &&"
                     "cmp {ref,out}/$'\\xff.png' && cmp ref/{$'\\xfe',fail}.png",
                     0, "APPROVED");
        EXPECT_SHELL("rm -r $'\\xe9'", 0, ""); // Qt cannot remove such names.
    }

    void twoDashesEndTheOptions()
    {
        EXPECT_SHELL("cp ref/fail.png ./-a.png; cp out/fail.png ./--abs; cp ./-a.png ref;"
                     "cp out/fail.png out/-a.png; deltascope compare -- -a.png --abs",
                     1, "FAIL");
        EXPECT_SHELL("deltascope compare ref/fail.png -- -a.png", 0, "PASS");
        EXPECT_SHELL("deltascope composite max -o x.png ref/fail.png -- -a.png", 0, "");
        EXPECT_SHELL("deltascope approve ref out -- -a.png", 0, "APPROVED  -a.png");
    }
};

QTEST_GUILESS_MAIN(LossesTest)
#include "losses_test.moc"
