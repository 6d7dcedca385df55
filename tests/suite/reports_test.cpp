#include "core/image/write/write_image.h"
#include "core/report/report.h"
#include "core/suite/decisions.h"
#include "core/suite/write_report.h"
#include "tests/suite/project.h"

#include <pugixml.hpp>

using namespace deltascope::testing;

namespace {

constexpr const char* oddName = "=1+1|<marquee>\"`x`\",é.png";
constexpr const char* oddComment = "@all <marquee>]]> **no**";

} // namespace

class ReportsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        writeEveryVerdict();
        writePicture(std::string("ref/") + oddName);
        writePicture(std::string("out/") + oddName, 1);
        m_odd = resultOf("ref out").pairs.at(0);
        m_odd.review = {Decision::Rejected, oddComment};
        Decisions({"ref"}).record({&m_odd, 1});
        EXPECT_SHELL("deltascope compare ref out --json r.json --report r.html --report r.xml "
                     "--report r.md --report r.csv --flip",
                     2, "8 pairs");
    }

    void jsonFitsItsSchema()
    {
        // Debian's own Python, which sees Debian's packages.
        for (const QString& file : {QString("r.json"), sourceFile("tests/suite/data/result.json")})
            EXPECT_SHELL(QString("/usr/bin/python3 -m jsonschema -i '%1' '%2'")
                             .arg(file, sourceFile("docs/result.schema.json")),
                         0, "");
    }

    void jsonIsReadBackWhole()
    {
        const RunResult run = readResult("r.json");
        QCOMPARE(QString::fromStdString(jsonReport(run.pairs, run.info)), contentOf("r.json"));
        QCOMPARE(run.pairs[0].review, m_odd.review);
        QCOMPARE(run.info.time, "2023-11-14T22:13:20Z");
        QVERIFY(isResultFile("r.json") && !isResultFile("r.csv") && !isResultFile("ref"));
        EXPECT_SHELL("head -c 900 r.json > cut.json; deltascope merge cut.json", 2, "not a whole");
    }

    void anOddResultIsRefusedByName()
    {
        const QString deep = QString(200'000, '[') + QString(200'000, ']');
        const QList<std::pair<QString, QString>> changes{
            {R"("format": 1)", R"("format": 1e300)"},
            {R"("compared": 1200)", R"("compared": 1e300)"},
            {R"("compared": 1200)", R"("compared": )" + deep},
            {R"("max_error": 20)", R"("max_error": "20 or so")"},
            {R"("options": [])", R"("options": ["--abs", "much"])"},
            {R"("dates": false)", R"("dates": true, "origin": 1e18}, "x": {"y": 0)"}};
        for (const auto& [before, after] : changes) {
            writeFile("odd.json", contentOf("r.json").replace(before, after).toStdString());
            EXPECT_SHELL("deltascope merge odd.json", 2, "odd.json: it is not a whole");
        }
    }

    void aTimeBeyondIntegersIsWrittenAsAFloat()
    {
        RunResult run = readResult("r.json");
        PairResult& trace = run.pairs.back();
        auto& details = std::get<TraceDetails>(trace.details);
        details.axis.origin = 1'700'000'000'000'000'002;
        details.intervals.at(0).first.position = 2.83e19;
        QVERIFY(jsonReport({&trace, 1}, {}).find(R"("first_time": 3e+19)") != std::string::npos);
    }

    void opensTheStoredResult()
    {
        const RunResult run = readResult(sourceFile("tests/suite/data/result.json").toStdString());
        QCOMPARE(run.pairs.size(), 5);
        QCOMPARE(run.pairs[0].review, (Review{Decision::Undecided, ""}));
        QCOMPARE(run.pairs[1].verdict, Verdict::Fail);
        QCOMPARE(run.pairs[1].differing, 1);
        QCOMPARE(run.pairs[1].options, optionsOf("--abs 0.25"));
        QCOMPARE(run.pairs[4].trace().intervals.at(0).first.position, 0.5);
    }

    void followsFoldersThatMoved()
    {
        EXPECT_SHELL(
            "mkdir ci; cp -r ref out ci; cd ci; deltascope compare $PWD/ref out --json r.json;"
            "cd ..; mv ci download; deltascope approve download/r.json fail.png &&"
            "cmp download/{ref,out}/fail.png && ! cmp ref/fail.png out/fail.png",
            0, "");
        // The pictures of an approved pair come from the reference that it replaced.
        EXPECT_SHELL("deltascope merge download/r.json --report moved.html", 2, "");
        QCOMPARE(contentOf("moved.html").count("<img"), contentOf("r.html").count("<img"));
        writePicture("download/out/fail.png", 5);
        EXPECT_SHELL("deltascope merge download/r.json --report moved.html", 2, "");
        QVERIFY(contentOf("moved.html").contains("No pictures are shown"));
    }

    void junit()
    {
        pugi::xml_document document;
        QVERIFY(document.load_file("r.xml"));
        const pugi::xml_node suite = document.child("testsuites").child("testsuite");
        QCOMPARE(suite.attribute("tests").as_int(), 8);
        QCOMPARE(suite.attribute("failures").as_int(), 6);
        QCOMPARE(suite.select_nodes("testcase/failure").size(), 6);
        QCOMPARE(suite.select_nodes("testcase/error").size(), 1);
        const pugi::xml_node odd = suite.find_child_by_attribute("testcase", "name", oddName);
        QVERIFY(QString(odd.child_value("failure"))
                    .contains("Largest error: 20\nRelative infinity norm: 0.1"));
        QVERIFY(QString(odd.child_value("system-out")).contains(oddComment));
    }

    void namesThatAreNotText()
    {
        PairResult result = m_odd;
        result.name = "\xff\x01\xef\xbf\xbf.png";
        for (const char* file : {"odd.xml", "odd.json", "odd.md", "odd.csv", "odd.html"})
            writeReport(file, {&result, 1});
        EXPECT_SHELL("python3 -c 'import glob, xml.dom.minidom as x; x.parse(\"odd.xml\");"
                     "print(sum(\"\\ufffd\" in open(f).read() for f in glob.glob(\"odd.*\")))'",
                     0, "5");
    }

    void csv()
    {
        EXPECT_SHELL("python3 -c 'import csv; rows = list(csv.DictReader(open(\"r.csv\")));"
                     "print(len(rows), *map(rows[0].get, (\"name\", \"max_error\", \"comment\")))'",
                     0, QString("8 '") + oddName + " 20 '" + oddComment);
    }

    void markdown()
    {
        const QString text = contentOf("r.md");
        QVERIFY(text.startsWith("### Deltascope: 7 of 8 pairs did not pass"));
        QVERIFY2(text.contains("- **fail** `deep/worse.png`: 1 change: a colour"),
                 qPrintable(text));
        QVERIFY(!text.contains("PSNR"));
        QVERIFY(text.contains("=1+1\\|&lt;marquee&gt;"));
        for (const char* live : {"<marquee>", "@all", "**no**", "`x`"})
            QVERIFY2(!text.contains(live), live);
        std::vector alike(5000, m_odd);
        QVERIFY(QString::fromStdString(markdownReport(alike, {}))
                    .contains(" and 4,995 more: 1 change"));
        for (std::size_t number = 0; PairResult & pair : alike)
            pair.review.comment = std::to_string(++number) + std::string(9000, '#');
        QVERIFY(markdownReport(alike, {}).size() < 65'536);
    }

    void pdf()
    {
        if (!hasWindowProgram())
            QSKIP("The window is not built");
        EXPECT_SHELL("deltascope compare ref out --report r.pdf", 2, "8 pairs");
        const QString text = shell("pdftotext -raw r.pdf -").text.simplified();
        for (const std::string& part :
             std::vector<std::string>{"7 of 8 pairs did not pass", "Sign-off", oddName, oddComment,
                                      "rejected", m_odd.testHash, "2023-11-14T22:13:20Z", "cpu",
                                      "pass.png", "volts", std::string(version())})
            QVERIFY2(text.contains(part.c_str()), part.c_str());
        // Three failures have an overview each, and no crop, which would only repeat it.
        QCOMPARE(shell("pdfimages -list r.pdf").text.count(" rgb "), 3 * 3 + 2);
    }

    void anApprovedChangeStaysOnRecord()
    {
        EXPECT_SHELL("cp -r ref signed; deltascope approve signed out deep/worse.png deep/new.png "
                     "--reviewer QA --comment Wanted",
                     0, "");
        QStringList reports{"signed.html", "signed.md"};
        if (hasWindowProgram())
            reports << "signed.pdf";
        EXPECT_SHELL("deltascope compare signed out --report " + reports.join(" --report "), 2, "");
        for (const QString& report : std::as_const(reports)) {
            const QString text =
                shell(report.endsWith("pdf") ? "pdftotext -raw signed.pdf -" : "cat " + report)
                    .text;
            for (const char* part : {"Approved by QA on 2023-11-14 at 22:13 UTC", "Wanted",
                                     "It changed, and is now", "It was new, and is now"})
                QVERIFY2(text.contains(part), qPrintable(report + part));
            QVERIFY2(report.endsWith("md") || (text.contains("Before") && text.contains("9x1 box")),
                     qPrintable(report));
        }
        EXPECT_SHELL("rm -r signed/.deltascope/undo; deltascope compare signed out --report "
                     "signed.html; cat signed.html",
                     0, "is no longer kept");
    }

    void aPassSaysWhatExcusedIt()
    {
        for (const auto& [options, words] : {std::pair{"--abs 20", "Passes only by a tolerance"},
                                             {"--ignore 0,0,9,9", "a part is left out"}})
            EXPECT_SHELL(QString("deltascope compare ref/fail.png out/fail.png --report p.html "
                                 "--report p.md --report p.xml %1 &&"
                                 "grep -l '%2' p.* | wc -l")
                             .arg(options, words),
                         0, "\n3\n");
        EXPECT_SHELL("deltascope compare ref/pass.png out/pass.png --report p.html --ignore "
                     "0,0,9,9; cat p.html",
                     0, "No difference");
    }

    void htmlStaysSendable()
    {
        // Noise, which no screenshot exceeds: as PNG these pictures would take 70 MB.
        writeImage("big-a.png", paint({480, 360}, 3, noise(1)));
        writeImage("big-b.png", paint({480, 360}, 3, noise(2)));
        std::vector<PairResult> results(5000, resultOf("ref/pass.png out/pass.png").pairs.at(0));
        std::fill_n(results.begin(), 50, resultOf("big-a.png big-b.png").pairs.at(0));
        writeReport("big.html", results);
        QVERIFY(std::filesystem::file_size("big.html") < 20'000'000);
        QCOMPARE(contentOf("big.html").count("class=\"viewer\""), 50);
    }

private:
    Project m_project;
    PairResult m_odd;
};

QTEST_GUILESS_MAIN(ReportsTest)
#include "reports_test.moc"
