#include "tests/suite/project.h"

using namespace deltascope::testing;
using namespace std::string_literals;

/// A suite accounts for every file, and what it found reaches every report.
class EveryFileTest : public ProjectTest {
    Q_OBJECT

    static void writePair(const std::string& name, const std::string& before,
                          const std::string& after)
    {
        writeFile("a/" + name, before);
        writeFile("b/" + name, after);
    }

    /// The text of the summary and of each report on a/ and b/, by extension.
    static QMap<QString, QString> outputs()
    {
        QMap<QString, QString> texts{{"summary", shell("deltascope compare a b").text}};
        for (const QString extension : {"html", "xml", "md", "csv", "json"})
            texts[extension] =
                shell(QString("deltascope compare a b --report r.%1 >/dev/null; cat r.%1")
                          .arg(extension))
                    .text;
        if (hasWindowProgram())
            texts["pdf"] =
                shell("deltascope compare a b --report r.pdf >/dev/null; pdftotext r.pdf -").text;
        return texts;
    }

private slots:
    void init()
    {
        ProjectTest::init();
        writePicture("a/same.png");
        writePicture("b/same.png");
    }

    void noChangeIsMissed_data()
    {
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QString>("kind");
        const QByteArray binary("\x07\0\x05\x03", 4);
        for (const char* name : {"x.mat", "x.raw", "x.tdms", "x.h5", "x.mp4", "x.rla", "x.psd",
                                 "x.docx", "x.dat", "X.PDF"})
            QTest::newRow(name) << binary << "bytes";
        QTest::newRow("x.svg") << QByteArray("<svg>") << "bytes";
        QTest::newRow("drawing") << QByteArray("<?xml version='1.0'?><svg>") << "bytes";
        QTest::newRow("paper") << QByteArray("%PDF-1.4\n") << "bytes";
        QTest::newRow("x.mp3") << QByteArray("ID3\3\0\0\0\0\0\0\xff\xfb", 12) << "bytes";
        QTest::newRow("x.fit") << QByteArray("t y\n0 1\n1 ") << "trace";
        QTest::newRow("x.xy") << QByteArray("t y\n0 1\n1 ") << "trace";
        QTest::newRow("table") << QByteArray("t,y\n0,1\n1,") << "trace";
    }

    void noChangeIsMissed()
    {
        QFETCH(QByteArray, start);
        QFETCH(QString, kind);
        const std::string name = QTest::currentDataTag();
        writePair(name, start.toStdString() + "1\n", start.toStdString() + "1\n");
        EXPECT_SHELL("deltascope compare a b", 0, "2 pass");
        writeFile("b/" + name, start.toStdString() + "2\n");
        EXPECT_SHELL("deltascope compare a b --json -", 1, "\"kind\": \"" + kind + '"');
    }

    void rawSamplesAreReadWhenTheirTypeIsGiven()
    {
        writePair("x.raw", "\0\1\2"s, "\0\1\3"s);
        writePair("x.pdf", "%PDF-1", "%PDF-2");
        EXPECT_SHELL("deltascope compare {a,b}/x.pdf", 2, "--all-files");
        QCOMPARE(verdictsOf("a b --abs 1"), "same.png:pass x.pdf:fail x.raw:fail");
        QCOMPARE(verdictsOf("a b --abs 1 --raw 8u"), "same.png:pass x.pdf:fail x.raw:pass");
        writePair("x.rgb", "\0\1\2"s, "\0\1\3"s);
        EXPECT_SHELL("deltascope compare {a,b}/x.rgb --abs 1 --raw 8u", 0, "PASS");
    }

    void aTableWithAColumnOfTextIsCompared()
    {
        writePair("x.txt", "0 wall 1.5\n1 wall 2\n", "0 wall 1.5\n1 wall 3\n");
        QCOMPARE(verdictsOf("a b"), "same.png:pass x.txt:fail");
    }

    void arraysAreKnownByTheirShape()
    {
        EXPECT_SHELL("/usr/bin/python3 -c \"import numpy as n; n.savez('b/many', x=n.ones(4));"
                     "n.save('b/picture', n.ones((4, 4, 3))); n.save('b/row', n.ones(4))\"",
                     0, "");
        const RunResult run = resultOf("a b");
        QCOMPARE(run.pairs.at(0).kind, PairKind::Trace);
        QCOMPARE(run.pairs.at(1).kind, PairKind::Image);
        QCOMPARE(run.pairs.at(2).kind, PairKind::Trace);
    }

    void bytesAreMergedApprovedAndRestored()
    {
        writePair("changed.pdf", "%PDF-1", "%PDF-22");
        writeFile("a/gone.svg", "<svg/>");
        writeFile("b/new.mat", "\0\1"s);
        const QString verdicts = "changed.pdf:fail gone.svg:missing new.mat:new same.png:pass";
        QCOMPARE(verdictsOf("a b"), verdicts);
        for (const QString& text : outputs())
            QVERIFY2(text.contains("first at offset 5"), qPrintable(text));
        EXPECT_SHELL("for i in 1 2; do deltascope compare a b --shard $i/2 --json $i.json; done;"
                     "deltascope merge [12].json --json all.json",
                     1, "1 fail, 1 missing, 1 new, 1 pass");
        EXPECT_SHELL("/usr/bin/python3 -m jsonschema -i 1.json " +
                         sourceFile("docs/result.schema.json"),
                     0, "");
        EXPECT_SHELL("deltascope approve all.json --all && diff -r -x .deltascope a b", 0, "");
        EXPECT_SHELL("deltascope approve a b --undo", 0, "");
        QCOMPARE(verdictsOf("a b"), verdicts);
    }

    void skippedFilesThatDifferAreNamed()
    {
        writePair("run.log", "12:00:01 started\n", "12:00:02 started\n");
        writePair("equal.log", "started\n", "started\n");
        writeFile("b/extra.json", "[\n1,\n2\n]\n");
        EXPECT_SHELL("deltascope compare a b", 0, "3 files skipped");
        QCOMPARE(resultOf("a b").info.skippedDiffering,
                 (std::vector<std::string>{"extra.json", "run.log"}));
        for (const QString& text : outputs())
            QVERIFY2(text.count("run.log") > text.count("equal.log"), qPrintable(text));
        QCOMPARE(verdictsOf("a b --all-files"),
                 "equal.log:pass extra.json:new run.log:fail same.png:pass");
        EXPECT_SHELL("deltascope compare {a,b}/run.log --all-files", 1, "The bytes differ");
        EXPECT_SHELL("deltascope approve a b --all --all-files && cmp {a,b}/run.log", 0, "");
    }

    void aDrawingThatMatplotlibRenderedIsJudgedByItsRendering()
    {
        writeFile("plots/a-expected.pdf", "%PDF-1");
        writeFile("plots/a.pdf", "%PDF-2");
        writePicture("plots/a-expected_pdf.png");
        writePicture("plots/a_pdf.png");
        EXPECT_SHELL("deltascope compare plots", 0, "1 pair: 1 pass; 2 files skipped");
    }

    void notesAndMetadataOfAPassReachEveryReport()
    {
        writePair("x.csv", "# Owner: Ann\nt,y\n0,1\n1,2\n", "# Owner: <b>Bob\nt,y\n0,1\n1,2\n");
        EXPECT_SHELL("deltascope compare {a,b}/x.csv", 0, "<b>Bob in the test");
        // Bytes that are not UTF-8 give a note.
        writePair("y.csv", "t,\xb5\n0,1\n1,2\n", "t,\xb5\n0,1\n1,2\n");
        const QMap<QString, QString> texts = outputs();
        for (const auto& [format, text] : texts.asKeyValueRange()) {
            QVERIFY2(text.contains("not UTF-8"), qPrintable(text));
            QVERIFY2(format == "summary" || text.contains("Bob"), qPrintable(text));
        }
        for (const char* format : {"html", "xml", "md"})
            QVERIFY(!texts[format].contains("<b>Bob"));
    }
};

QTEST_GUILESS_MAIN(EveryFileTest)
#include "every_file_test.moc"
