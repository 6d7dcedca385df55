#include "core/engine/kinds.h"
#include "core/trace/tools.h"
#include "tests/trace/traces.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/core.h>
#include <sndfile.h>

#include <random>

using namespace deltascope::core;
using namespace deltascope::testing;
using namespace std::string_literals;

namespace {

struct Example {
    std::string content;
    std::string expected; ///< The summary, or after "!" a part of the error's message.
    std::string options = {};
};

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False")
{
    const std::string header =
        "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }\n";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) +
           static_cast<char>(header.size() >> 8) + header + data;
}

std::string repeated(const std::string& text, int times)
{
    return QString::fromStdString(text).repeated(times).toStdString();
}

/// Two channels, from the top bits of `samples`.
std::string flac(int coding, const std::vector<int>& samples)
{
    const QTemporaryDir folder;
    const std::string path = folder.filePath("a.flac").toStdString();
    SF_INFO info{0, 8000, 2, SF_FORMAT_FLAC | coding, 0, 0};
    SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
    sf_write_int(file, samples.data(), std::ssize(samples));
    sf_close(file);
    return readFile(path);
}

void check(std::initializer_list<Example> examples)
{
    for (const Example& example : examples) {
        const std::string got =
            outcomeOf([&] { return summaryOf(traceFrom(example.content, example.options)); });
        const bool right = example.expected[0] == '!'
                               ? got.find(example.expected.substr(1)) != std::string::npos
                               : got == example.expected;
        if (!right)
            QTest::qFail(("wanted " + example.expected + ", got " + got).c_str(), __FILE__,
                         __LINE__);
    }
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

private slots:
    void instrumentsAndSimulators()
    {
        check({
            {"Record Length,2,,-0.1,1,\nSource,CH1,,0.1,2,\n,,,0.3,3,\n",
             "*1=-0.1,0.1,0.3 2=1,2,3"},
            {"\"Record Length\",3,\"Points\",0,1\n\"Interval\",1,s,1,2\n\"\",,,2,3\n",
             "*1=0,1,2 2=1,2,3"},
            {"Record Length,2,,0,1,,Record Length,2,,0,5,\n,,,1,2,,,,,1,6,\n",
             "*1=0,1 2=1,2 3=0,1 4=5,6"},
            {"Model,MSO\nVertical Units,V,V\nScale,1,1\nTIME,CH1,CH2\n0,1,2\n",
             "*TIME=0 CH1=1 CH2=2"},
            {"X,CH1,Start,Increment,\nSequence,Volt,-1,0.5\n0,3,\n1,4,\n",
             "*X[s]=-1,-0.5 CH1[Volt]=3,4"},
            {"CH1V,t0 = -1, tInc = 0.5,\n3,,\n4,,\n", "*time[s]=-1,-0.5 CH1V=3,4"},
            {"x-axis,1,2\nsecond,Volt,Volt\n-2E-03,,\n+0E+00,+1.5E+00,+2\n",
             "*x-axis[second]=-0.002,0 1[Volt]=nan,1.5 2[Volt]=nan,2"},
            {"Record Length,Analog:2\nSource,CH1\nSecond,Value\n0,1\n1,2\n",
             "*Source[Second]=0,1 CH1[Value]=1,2"},
            {",,,Source,CH1\n,,,Second,Volt\nRecord Length,2,,0,1\n,,,1,2\n",
             "*Source[Second]=0,1 CH1[Volt]=1,2"},
            {"Zeit;Kanal A\r\n(ms);(mV)\r\n\r\n-0,5;∞\r\n0,5;1,25\r\n",
             "*Zeit[ms]=-0.5,0.5 Kanal A[mV]=inf,1.25"},
            {"Time[s], Channel 0\n0.5, 1\n", "*Time[s]=0.5 Channel 0=1"},
            {"Time [s],D0\n2025-03-01T10:00:00.000000001+01:00,1\n",
             "*Time[s]=2025-03-01T09:00:00.000000001 D0=1"},
            {"Freq.\tV(a)\n1e1\t1.0e0,-2.0e0\n2e1\t(20dB,0\xb0)\n", "*Freq.=10,20 V(a)=1-2i,10+0i"},
            {"time\tV(a)\nStep Information: R=1K\n0\t1\nStep Information: R=2K\n0\t2\n",
             "*time=0,0 V(a)=1,2"},
            {"Index   time   v(1)\n-------------\n0\t0.5\t1\t\n1\t1.5\t2\t\n",
             "Index=0,1 time=0.5,1.5 v(1)=1,2"},
            {"\"time\",\"R[1,2]\",\"der(h)\",\n0,1,2,\n", "*time=0 R[1,2]=1 der(h)=2"},
            {"# Time (s)  Force (lbf)\n 0.0D+00  1.5D+01\n", "*Time[s]=0 Force[lbf]=15"},
        });
    }

    void spreadsheets()
    {
        check({
            {"時間（s）,電圧（V）\n0,1\n", "*時間[s]=0 電圧[V]=1"},
            {"# Source: bench\n0.5,1.5\n", "1=0.5 2=1.5"},
            {"t;y\n0;1.234,5\n1;2,5\n", "*t=0,1 y=1234.5,2.5"},
            {"t,y\n0,\"1,234.5\"\n", "*t=0 y=1234.5"},
            {"t,y\n\"0,5\",\"1,25\"\n", "*t=0.5 y=1.25"},
            {"t\ty\n0\t1\u202f234,5\n", "*t=0 y=1234.5"},
            {"y\n1,5\n2\n", "y=1.5,2"},
            {"a,b\n1,2\n,\n3,4\n,\n", "a=1,nan,3 b=2,nan,4"},
            {"Run 7,,\n2025-03-01,,\n,,\n,t,y\n,0,TRUE\n,,\n", "*t=0 y=1"},
            {"t,\"Force\nleft\"\r\n0,1\r\n", "*t=0 Force left=1"},
            {"t,F (left),F (right)\r0,1,2\r1,3,4\r", "*t=0,1 F (left)=1,3 F (right)=2,4"},
            {"t,y\n# a, remark\n0,1\n# another\n1,2", "*t=0,1 y=1,2"},
            {"\xff\xfey\0\n\0"s + "1\0"s, "y=1"},
            {"H\xf6he\n1\n", "Höhe=1", "encoding=windows-1252"},
            {"H\xf6he\n1\n", "H\ufffdhe=1"},
            {"n\n18446744073709551615\n1\n", "n=18446744073709551615,1"},
            {"a,b\n1,2\n", "a=1 *b=2", "axis=B"},
        });
    }

    void wordsAndWhatSurroundsRows()
    {
        check({
            {"t,mode,y\n0,idle,1.5\n1,\"run, fast\",2\n", "*t=0,1 mode=idle,run, fast y=1.5,2"},
            {"name,y\nleft,1.5\nright,2.5\n", "name=left,right y=1.5,2.5"},
            {"t,gear\n0,P\n1,N\n2,1\n3,2\n", "*t=0,1,2,3 gear=P,N,1,2"},
            {"t,y\n0,0.5\n1,oops\n2,1.5\n", "!line 3"},
            {"t y\n0 1\n1 2\nRun finished after 2 steps\n", "*t=0,1 y=1,2"},
            {"t\ty\n---\n0\t1\n\f\nt\ty\n---\n1\t2\n", "*t=0,1 y=1,2"},
            {"time,der(w,1),R[1,2]\n0,1,2\n", "*time=0 der(w,1)=1 R[1,2]=2"},
            {"t,y,Comment\n0,1.5\n1,2.5\n", "*t=0,1 y=1.5,2.5 Comment=nan,nan"},
            {"# Time force\n0 (1 2)\n1 (3 4)\n", "*Time=0,1 force[0]=1,3 force[1]=2,4"},
            {"t,y\n0,1.25-105\n", "*t=0 y=1.25e-105"},
            {"t,note\r\n0,\"two\r\nlines\"\r\n1,one\r\n", "*t=0,1 note=two\vlines,one"},
            {"t,note,y\n0,\"two\nlines\",0.5\n1,one,1.5\n2,one,x\n", "!line 5"},
            {"Jan. 05, 2024 10:00\nInit E (V) = 0\nFreq/Hz, Z\"/ohm\n\n1.0, 9.5\n2.0, 9.5\n",
             "*Freq[Hz]=1,2 Z\"/ohm=9.5,9.5"},
            {"when\tmode\tT (K)\n2026-03-14 10:00\ton\t1\n",
             "*when=2026-03-14T10:00:00 mode=on T[K]=1"},
            {"when,mode,y (V)\n2026-03-14 10:00,on,0.5\n2026-03-14 11:00,on,#DIV/0!\n", "!line 3"},
            {"n,day,y\n0,2026-03-14,5\n1,2026-03-15,6\n",
             "n=0,1 *day=2026-03-14T00:00:00,2026-03-15T00:00:00 y=5,6"},
            {"0 5 0 7\n1 6 1 8\n2 7 2 9\n", "*1=0,1,2 2=5,6,7 4=7,8,9"},
        });
    }

    void aColumnIsOfWordsWhereverTheyStand()
    {
        QCOMPARE(traceFrom("step,a,b\n" + repeated("warm,0.5,1.5\n", 4000) + ",2,3\n").rows(),
                 4001);
        const Trace late = traceFrom("t,y,event\n" + repeated("0,1.5,\n", 90'000) + "1,2,trip\n");
        QVERIFY(*late.columns.at(2).words == (WordList{"", "trip"}));
        QCOMPARE(late.columns[2].samples.at(90'000), 1);
    }

    void datesAsPeopleWriteThem()
    {
        for (const char* date :
             {"2026-03-14 13:05", "14.03.2026 13:05", "14/03/2026 13:05:00", "3/14/2026 1:05 PM",
              "3/14/26 13:05", "14-Mar-2026 13:05", "2026/03/14 13:05", "14 March 2026 13:05",
              "14. März 2026 13:05", "Sat, Mar 14, 2026 1:05:00 PM", "2026-03-14T14:05+01:00",
              "Sat Mar 14 13:05:00 2026", "Sat Mar 14 13:05:00 UTC 2026", "March 14th, 2026 13:05",
              "20260314T130500Z", "2026年3月14日 13:05"})
            check({{fmt::format("when;y\n{};1\n", date), "*when=2026-03-14T13:05:00 y=1"}});
        check({
            {"Date,Time,y\n14.03.2026,24:00:00,1\n", "*Date Time=2026-03-15T00:00:00 y=1"},
            {"d,y\n01/02/2026,1\n13/02/2026,2\n",
             "*d=2026-02-01T00:00:00,2026-02-13T00:00:00 y=1,2"},
            {"month,y\n2026-01,1\nFeb 2026,2\n",
             "*month=2026-01-01T00:00:00,2026-02-01T00:00:00 y=1,2"},
            {"time,y\n23:59:59,1\n00:00:01,2\n", "*time=86399,86401 y=1,2"},
            {"d,y\n01/02/2026,1\n", "!--date-order"},
            {"d,y\n01/02/2026,1\n", "*d=2026-01-02T00:00:00 y=1", "date-order=mdy"},
            {"d,y\n13/02/2026,1\n02/14/2026,2\n", "!line 3"},
        });
    }

    void aDumpKeepsGlitchesAndUnknownBits()
    {
        check({{"$timescale 1 s $end $scope module top $end $var wire 1 ! clock $end "
                "$var wire 2 % bus [1:0] $end $upscope $end $enddefinitions $end\n"
                "#0 x! b0 % #5 1! 0! #7 b1z %\n",
                "*time[s]=0,5,5,7 top.clock=nan,1,0,0 top.bus=0,0,0,b1z"}});
    }

    void doubtAndDamageAreNamed()
    {
        check({
            {"1,234\n2,345\n", "!--decimal"},
            {"1,234\n2,345\n", "1=1.234,2.345", "decimal=comma"},
            {"1,234\n2,345\n", "1=1,2 2=234,345", "decimal=point"},
            {"t\ty\n0\t1,234\n", "!--decimal"},
            {"t,y\n0,#N/A\n1,2\n", "!line 2"},
            {"t,y\nabc,1\n1,2\n", "!line 2"},
            {"0,abc\n1,2\n2,3\n", "!line 1"},
            {"y\n#DIV/0!\n1\n", "!line 2"},
            {"y\n1\n#DIV/0!\n", "!line 3"},
            {"t,a,b\n0,1\n1,2,3\n2,3,4\n", "!line 2"},
            {"t,y\n0,1\n1,2,3\n2,3\n", "!line 3"},
            {"t,y\n0,1\nt,y\n1,2\n", "*t=0,1 y=1,2"},
            {"t,y\n0,1\n1\n2\n3\n", "!line 3"},
            {"t,y\n0,5,1,5\n", "!line 2"},
            {"Bench run 12\n0 1 2\n", "1=0 2=1 3=2"},
            {"t,y\nfoo,1\nbar,2\n0,1\n", "!line 2"},
            {"t,y,remark\n0,1,start\n1,2,\n2,3,\n",
             "*t=0,1,2 y=1,2,3 remark=start,(empty),(empty)"},
            {"0,1,start\n1,2\n2,3\n", "1=0,1,2 2=1,2,3 3=start,(empty),(empty)"},
            {"t,a,b\n0,abc\n1,2,3\n", "!line 2"},
            {"step,a,b\nwarm,0,1\nhot,1,2\n,2,3\n", "step=warm,hot,(empty) a=0,1,2 b=1,2,3"},
            {"date,y\n2025-03-01T99:00,1\n2025-03-02,1\n", "!line 2"},
            {"t,y\n0,ERR\n# restart\n1,2\n2,3\n", "!line 2"},
            {"Step,0.5\n# data\n1,2.5\n", "1=1 2=2.5"},
            {"t,y\n0,1\n1,2\n\nt,a,b\n0,1,2\n1,2,3\n2,3,4\n", "!two tables, from line 2 and"},
            {"date,y\n2025-03-01,1\n2261-12-31T23:00-05:00,1\n", "!line 3"},
            {"t,y\n", "!no rows"},
            {"n\n9007199254740993\nnan\n0.5\n", "n=9007199254740993,nan,0.5"},
            {"t,y\nERR,ERR\n1,2\n", "!line 2"},
            {"a,b\nERR,ERR\n1,2\n", "!line 2"},
            {"OVLD,OVLD\n1,2\n", "!line 1"},
            {"y\nERR\n1\n", "!line 2"},
            {"error\n1\n", "error=1"},
            {"y\n1\n", "!unknown", "encoding=nonsense"},
            {"t,y\n0,1\n", "!no column", "axis=3"},
            {std::string(maxColumns + 5, ',') + "1\n", "!columns"},
            {"y\n" + std::string(maxLineBytes + 1, '1'), "!line 2 is longer"},
        });
    }

    void binaryFormats()
    {
        const std::string wav =
            "RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0"
            "data\4\0\0\0\1\0\xff\xff"s;
        check({
            {npy("'>i2'", "2,", "\1\0\xff\xfe"s), "1=256,-2"},
            {npy("'|u1'", "2, 2", "\1\2\3\4"), "1=1,3 2=2,4"},
            {npy("'|u1'", "2, 2", "\1\2\3\4", "True"), "1=1,2 2=3,4"},
            {npy("'<f2'", "2,", "\0\x3e\0\xfc"s), "1=1.5,-inf"},
            {npy("[('t', '|u1'), ('y', '<i2')]", "1,", "\1\2\0"s), "*t=1 y=2"},
            {npy("'<f8'", "4000000000000000000, 4000000000", "12345678"), "!file: "},
            {npy("'|u1'", repeated("4000000000000000000, ", 300) + "0", ""), "!no samples"},
            {npy("'|u1'", "1,", "\1\2"), "!more data"},
            {npy("'|O'", "1,", "\1"), "!not numeric"},
            {"\1\0\xfe\xff"s, "1=1-2i", "raw=16sc"},
            {"\1\0\xfe"s, "!no whole number", "raw=16s"},
            {"\1\0\xfe"s, "!--raw"},
            {"\x89HDF\r\n\x1a\n\0"s, "!cannot be opened as HDF5"},
            {"Title: a\nPlotname: b\nValues:\n0 1\n", "!does not count its points"},
            {"Title: a\n0 1\n", "1=0 2=1"},
            {"ID3\3\0\0\0\0\0\0\xff\xfb"s, "!MP3"},
            {npy("[('H\xf6he', '|u1')]", "1,", "\1"), "Höhe=1"},
            {npy("'<m8[M]'", "1,", "\1\0\0\0\0\0\0\0"s), "1[month]=1"},
            {wav, "1=1,-1"},
            {wav.substr(0, wav.size() - 2), "!file: "},
        });
    }

    void flacKeepsItsOwnValues()
    {
        const std::vector samples{INT_MIN, 0x7FFFFF00, 1 << 16, -(1 << 24)};
        const std::string deep = flac(SF_FORMAT_PCM_24, samples);
        check({
            {flac(SF_FORMAT_PCM_S8, samples), "1=0,128 2=255,127"},
            {flac(SF_FORMAT_PCM_16, samples), "1=-32768,1 2=32767,-256"},
            {deep, "1=-8388608,256 2=8388607,-65536"},
            {deep.substr(0, deep.size() - 1), "!truncated"},
        });
        QCOMPARE(traceFrom(deep).rate, 8000);
        QCOMPARE(traceFrom(flac(SF_FORMAT_PCM_16, std::vector(4'000'000, 0))).rows(), 2'000'000);
    }

    void writtenTracesReadBack()
    {
        const QTemporaryDir folder;
        const Trace trace = traceFrom("t,\"a,\"\"b\"\n0.1,1e-7\n0.2,nan\n");
        for (const char* name : {"a.csv", "a.tsv", "a.npy"}) {
            const std::string path = folder.filePath(name).toStdString();
            writeTrace(path, trace);
            QCOMPARE(summaryOf(readTrace(path)), summaryOf(trace));
            QCOMPARE(kindOf(Input(path), {}), PairKind::Trace);
        }
    }

    void aFileThatShrinksIsAnError()
    {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.filePath("a.bin").toStdString();
        writeFile(path, "\1\2\3\4");
        const Trace trace = readTrace(Input(path), traceOptions("raw=8u"));
        std::filesystem::resize_file(path, 2);
        QVERIFY(outcomeOf([&] { return summaryOf(trace); }).find("shorter") != std::string::npos);
    }

    void everySpellingOfATableReadsAlike()
    {
        for (unsigned seed = 0; seed < 400; ++seed) {
            std::mt19937_64 random(seed);
            const auto pick = [&](std::initializer_list<const char*> choices) {
                return std::string(choices.begin()[random() % choices.size()]);
            };
            const std::string separator = pick({",", ", ", ";", "\t", " ", "   ", "|"});
            const std::string newline = pick({"\n", "\r\n", "\r"});
            const std::string end =
                (separator[0] == ' ' ? "" : pick({"", "", separator.c_str()})) + newline;
            const std::string quote = pick({"", "", "\""});
            const char decimal = separator[0] != ',' && random() % 2 == 0 ? ',' : '.';
            std::vector<Numbers> columns(2 + random() % 4,
                                         Numbers(seed == 7 ? 60'000 : 1 + random() % 90));

            std::string text =
                pick({"", "\ufeff"}) + pick({"", "Run of 3 May", "# gain, 2", "Length,40"}) + end;
            for (std::size_t i = 0; i < columns.size(); ++i)
                text += fmt::format("{0}{1}c{2}{1}", i > 0 ? separator : "", quote, i);
            for (std::size_t row = 0; row < columns[0].size(); ++row) {
                text += random() % 20 == 0 ? end + newline : end;
                for (std::size_t i = 0; i < columns.size(); ++i) {
                    const double value = columns[i][row] = std::ldexp(
                        std::normal_distribution()(random), static_cast<int>(random() % 80) - 40);
                    std::string cell =
                        fmt::format(fmt::runtime(pick({"{}", "{:+.16E}", "{:.17g}"})), value);
                    std::ranges::replace(cell, '.', decimal);
                    text += fmt::format("{0}{1}{2}{1}", i > 0 ? separator : "", quote, cell);
                }
            }
            const Trace trace = traceFrom(text + pick({"", end.c_str()}));
            QCOMPARE(trace.columns.size(), columns.size());
            for (std::size_t i = 0; i < columns.size(); ++i) {
                Numbers got(trace.rows());
                trace.columns[i].samples.read(0, got);
                QVERIFY2(got == columns[i] && trace.columns[i].name == fmt::format("c{}", i),
                         text.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(ReadingTest)
#include "reading_test.moc"
