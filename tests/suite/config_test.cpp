#include "core/image/write/write_image.h"
#include "core/report/wording.h"
#include "core/suite/discovery.h"
#include "tests/suite/project.h"

using namespace deltascope::testing;

class ConfigTest : public ProjectTest {
    Q_OBJECT

private slots:
    void opensTheStoredExample()
    {
        QVERIFY(QFile::copy(sourceFile("tests/suite/data/deltascope.toml"), "ref/deltascope.toml"));
        const RunResult run = resultOf("ref out");
        QCOMPARE(optionsText(run.pairs[1].options), "--abs 20 --ignore 0,0,40,1");
        QCOMPARE(run.pairs[1].verdict, Verdict::Pass);
        QCOMPARE(optionsText(run.pairs[3].options), "--max-differing 0.1%");
        QCOMPARE(run.pairs[3].verdict, Verdict::Fail);
        QCOMPARE(optionsText(run.pairs[6].options),
                 "--per-channel 'volt*:abs=0.5' --range-tol 0.01");
        QCOMPARE(run.pairs[6].verdict, Verdict::Pass);

        const QString pair = "deltascope compare ref/deep/worse.png out/deep/worse.png";
        EXPECT_SHELL(pair, 0, "Rules: ref/deltascope.toml");
        EXPECT_SHELL(pair + " --abs 0", 1, "FAIL");
        EXPECT_SHELL(pair + " --no-config", 1, "FAIL");
        EXPECT_SHELL("mv ref/deltascope.toml other.toml", 0, "");
        QVERIFY(verdictsOf("ref out --config other.toml").contains("worse.png:pass"));
    }

    void namesTheLineOfAMistake_data()
    {
        QTest::addColumn<QString>("says");
        QTest::newRow("[defaults]\n\nasb = 1") << "line 3: unknown key 'asb'";
        QTest::newRow("[defaults]\nrel_inf = 1") << "Write rel-inf";
        QTest::newRow("\n[default]") << "line 2: unknown key 'default'";
        QTest::newRow("[[rule]]\nfile = 'a'") << "line 2: unknown key 'file'";
        QTest::newRow("[[rule]]\nfiles = []") << "line 2: this selects nothing";
        QTest::newRow("[[rule]]\nabs = -1") << "line 2: this value cannot be used";
        QTest::newRow("[[rule]]\nignore-hidden = 'no'") << "line 2: 'ignore-hidden' is a switch";
        QTest::newRow("[[rule]]\nabs = 5%") << "line 2";
        QTest::newRow("format = 2") << "line 1: this release reads only format 1";
    }

    void namesTheLineOfAMistake()
    {
        QFETCH(QString, says);
        writeFile("ref/deltascope.toml", QTest::currentDataTag());
        EXPECT_SHELL("deltascope compare ref out", 2, says);
    }

    void globs_data()
    {
        QTest::addColumn<bool>("matches");
        for (const char* glob :
             {"c.png", "*.png", "a/**", "a/", "**/b/*.png", "/a/*/[cd].png", "./a/b/c.png"})
            QTest::newRow(glob) << true;
        for (const char* glob : {"/c.png", "a/*", "b/c.png", "a/*.png", "*.jpg"})
            QTest::newRow(glob) << false;
    }

    void globs()
    {
        QFETCH(bool, matches);
        const Config config("x.toml", "[[rule]]\nabs = 1\nfiles = '" +
                                          std::string(QTest::currentDataTag()) + "'");
        QCOMPARE(config.optionsFor(std::array<std::string, 1>{"a/b/c.png"}, {}).abs.value,
                 matches ? 1 : 0);
    }

    void rulesByChannel()
    {
        const QString pair = "deltascope compare ref/fail.png out/fail.png --per-channel ";
        EXPECT_SHELL(pair + "G:abs=20", 0, "PASS");
        EXPECT_SHELL(pair + "G:ignore=0,1,2,1", 0, "PASS");
        EXPECT_SHELL(pair + "G:max-differing=2", 0, "PASS");
        EXPECT_SHELL(pair + "R:abs=20", 1, "G, B: 2 of 1,200 pixels differ");
        EXPECT_SHELL(pair + "G:abs=0 --abs 20", 1, "G: 2 of 1,200 pixels differ");
        EXPECT_SHELL(pair + "Z:abs=20", 1, "matches nothing");
        EXPECT_SHELL(pair + "G:axis=1", 2, "cannot differ between channels");

        writeFile("a.csv", "t,x,y\n0,1,1\n1,1,1\n");
        writeFile("b.csv", "t,x,y\n0,1,1\n1,2,3\n");
        writeFile("c.csv", "t,x\n0,1\n1,1\n");
        EXPECT_SHELL("deltascope compare a.csv b.csv --abs 1 --per-channel y:abs=2", 0, "PASS");
        EXPECT_SHELL("deltascope compare a.csv b.csv --abs 2 --per-channel y:abs=1", 1, "FAIL");
        EXPECT_SHELL("deltascope compare a.csv b.csv --abs 1 --per-channel y:span=0:0", 0, "PASS");
        EXPECT_SHELL(
            "deltascope compare a.csv b.csv --max-differing 1 --per-channel y:max-differing=0", 1,
            "y: 1 of 2");
        EXPECT_SHELL("deltascope compare a.csv c.csv --per-channel x:max-differing=2", 1,
                     "Only the reference");
    }

    void savingKeepsTheUsersText()
    {
        const std::string own =
            "# Ours.\r\n[defaults]\r\nabs = 1 # Dither.\r\nignore-hidden = true";
        writeFile("ref/deltascope.toml", own);
        const std::string name = "deep/[a] \"*\" é.png";
        writePicture("ref/" + name);
        writePicture("out/" + name, 1);
        const auto entry = [] { return discover({{"ref", "out"}}).entries.front(); };
        QCOMPARE(entry().ruleName, name);

        for (const char* arguments : {"--abs 5% --roi 0,0,9,9 --roi 1,1,2,2 --channel G --yiq 0.1",
                                      "--rel 1e-07 --per-channel G:abs=3 --ignore-antialiasing"}) {
            saveRule(entry().config, name, optionsOf(arguments));
            QCOMPARE(entry().options, optionsOf(arguments));
        }
        QVERIFY(contentOf("ref/deltascope.toml").startsWith(own.c_str()));
        QCOMPARE(contentOf("ref/deltascope.toml").count("[[rule]]\r\n"), 1);
        QCOMPARE(discover({{"ref", "out"}}).entries[2].options,
                 optionsOf("--abs 1 --ignore-hidden"));

        EXPECT_SHELL("sed -i 's/^rel = 1e-07/& # Why./' ref/deltascope.toml", 0, "");
        writeImage("mask.png", paint({40, 30}, 1, except(constant(255), {0, 1}, 0, 0)));
        saveRule(entry().config, name, {}, readFile("mask.png"));
        QVERIFY(contentOf("ref/deltascope.toml").contains("# Why."));
        EXPECT_SHELL("mv ref moved", 0, "");
        const RunResult run = resultOf("moved out");
        QCOMPARE(run.pairs.size(), 8);
        QCOMPARE(run.pairs[0].verdict, Verdict::Pass);
        QCOMPARE(run.pairs[0].compared, 40 * 30 - 1);
    }

    void aBrokenConfigIsNotOverwritten()
    {
        writeFile("deltascope.toml", "abs = ");
        QVERIFY(errorOf([] { saveRule("deltascope.toml", "a.png", {}); }).contains("line 1"));
        QCOMPARE(contentOf("deltascope.toml"), "abs = ");
    }
};

QTEST_GUILESS_MAIN(ConfigTest)
#include "config_test.moc"
