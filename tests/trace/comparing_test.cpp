#include "core/base/text.h"
#include "core/trace/tools.h"
#include "tests/support/backend.h"
#include "tests/trace/traces.h"

#include <QTemporaryDir>
#include <QTest>
#include <fmt/core.h>

#include <map>
#include <random>
#include <set>

using namespace deltascope::core;
using namespace deltascope::testing;

namespace {

struct Polyline {
    Numbers times{0};
    Numbers values;

    /// Over 0 to 64 in steps that are powers of two, so that interpolation is exact.
    explicit Polyline(std::mt19937& random)
    {
        while (times.back() < 64) {
            const double step = 1 << random() % 3;
            times.push_back(times.back() + (times.back() + step > 64 ? 1 : step));
        }
        for (std::size_t i = 0; i < times.size(); ++i)
            values.push_back(static_cast<double>(random() % 16));
    }

    [[nodiscard]] double at(double time) const
    {
        time = std::clamp(time, 0.0, 64.0);
        std::size_t i = 1;
        while (times[i] < time)
            ++i;
        return values[i - 1] +
               (values[i] - values[i - 1]) * (time - times[i - 1]) / (times[i] - times[i - 1]);
    }
};

} // namespace

class ComparingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void rules()
    {
        const char* line = "t,y\n0,0\n1,10\n2,20\n";
        const char* bent = "t,y\n0,0\n1,11\n2,20\n";
        QCOMPARE(verdictOf(line, bent), "fail 1/3 max 1");
        for (const char* enough :
             {"abs=1", "rel=0.1", "rel-inf=0.05", "range-tol=0.05", "time-tol=0.1"})
            QCOMPARE(verdictOf(line, bent, enough), "pass 0/3 max 1");
        for (const char* tight :
             {"abs=0.99", "rel=0.09", "rel-inf=0.04", "time-tol=4%", "min-ssim=0"})
            QCOMPARE(verdictOf(line, bent, tight), "fail 1/3 max 1");
        QCOMPARE(verdictOf("t,y\n0,0.998\n", "t,y\n0,1\n", "abs=0.002 time-tol=1").substr(0, 4),
                 "pass");
        QCOMPARE(verdictOf(line, bent, "span=1.5:"), "pass 0/1 max 0");
        QCOMPARE(verdictOf(line, "t,y\n0,0\n0.3,3\n2,20\n"), "pass 0/4 max 0");
        QCOMPARE(verdictOf(line, "t,y\n0,0\n0.5,0\n1,10\n2,20\n", "interpolate=hold"),
                 "pass 0/4 max 0");
        QCOMPARE(verdictOf(line, "t,y\n0,0\n1,10\n"), "fail 0/2 max 0");
        QCOMPARE(verdictOf(line, "t,y\n0,0\n1,10\n", "span=0:1"), "pass 0/2 max 0");
        QCOMPARE(verdictOf(line, "t,y\n5,0\n6,10\n"), "fail 0/0 max 0");
        QCOMPARE(verdictOf(line, "t,y\n0,0\n1,nan\n2,20\n", "abs=99 time-tol=9 max-differing=9"),
                 "fail 1/3 max inf");
        QCOMPARE(verdictOf("t (s),y (V)\n0,1\n", "T (sec),Y (Volt)\n0,1\n"), "pass 0/1 max 0");
        QCOMPARE(verdictOf("t (s),y\n0,1\n", "t (ms),y\n0,1\n"), "fail 0/1 max 0");
        QCOMPARE(verdictOf("t,y (mV)\n0,1\n", "t,y (MV)\n0,1\n"), "fail 0/1 max 0");
        QCOMPARE(verdictOf("t,y (pA)\n0,1\n", "t,y (Pa)\n0,1\n"), "fail 0/1 max 0");
        QCOMPARE(verdictOf("t (s),y (V)\n0,1\n", "t (ms),y (A)\n0,1\n", "samples-only="),
                 "pass 0/1 max 0");
        QCOMPARE(verdictOf("y\n0.5\n9007199254740993\n", "y\n0.5\n9007199254740992\n"),
                 "fail 1/2 max 1");
        QCOMPARE(verdictOf("y\n9007199254740993.0\n", "y\n9007199254740992.0\n"), "fail 1/1 max 1");
        QCOMPARE(verdictOf("t,a,b\n0,1,2\n", "t,b\n0,2\n"), "fail 0/1 max 0");
        QCOMPARE(verdictOf("t,a,b\n0,1,2\n", "t,b\n0,2\n", "channel=B"), "pass 0/1 max 0");
        QCOMPARE(verdictOf("y\n9007199254740993\n", "y\n9007199254740992.0\n"), "fail 1/1 max 1");
        QCOMPARE(verdictOf("t,y\n2025-03-01,1\n2025-03-02,2\n", "t,y\n2025-03-01,1\n2025-03-02,3\n",
                           "span=2025-03-01T00:00:2025-03-01T12:00"),
                 "pass 0/1 max 0");
        for (const char* wrong : {"channel=z", "span=7:8", "roi=0,0,1,1 rel-inf=1"})
            QVERIFY2(verdictOf(line, bent, wrong).starts_with("file: "), wrong);
        QVERIFY(verdictOf(line, "t,y\n0,0\n2,1\n1,2\n").find("backwards in row 2") !=
                std::string::npos);
    }

    void largeIntegersAreExplainedAndRankedExactly()
    {
        const auto column = [](const std::array<int, 3>& last, const std::string& more = "") {
            std::string text = "t,y\n";
            for (int row = 0; row < 3; ++row)
                text += std::to_string(row) + ",170000000000000000" + std::to_string(last.at(row)) +
                        '\n';
            return traceFrom(text + more);
        };
        const auto diagnosisOf = [&](const std::array<int, 3>& last) {
            return comparedTraces(column({2, 5, 1}), column(last))
                .result()
                .diagnosis.value_or(Diagnosis())
                .sentence;
        };
        QCOMPARE(diagnosisOf({5, 8, 4}), "In y, the test is the reference plus 3.");
        QCOMPARE(diagnosisOf({3, 4, 1}), "");

        const Trace gapped = column({2, 5, 1}, "3,\n");
        const ChannelStatistics y = statisticsOf(gapped, Backend::Cpu).at(0);
        QVERIFY(y.min == 1'700'000'000'000'000'001 && y.max == 1'700'000'000'000'000'005);
        QVERIFY(y.minAt.x == 2 && y.maxAt.x == 1);
        const PairResult result = comparedTraces(gapped, gapped).result();
        QCOMPARE(result.channels.at(0).signal->referenceMax.at.row, 1);
    }

    void nothingAroundTheTableChangesUnseen()
    {
        const std::string table = "t,y\n0,1\n1,2\n";
        const auto resultOf = [](const std::string& reference, const std::string& test) {
            return comparedTraces(traceFrom(reference), traceFrom(test), "abs=9").result();
        };
        // Each has a ? where the two files differ.
        const auto changed = [&](std::string text) {
            const std::size_t at = text.find('?');
            const std::string reference = text.replace(at, 1, "3");
            return resultOf(reference, text.replace(at, 1, "4"));
        };
        for (const std::string& title :
             {"Run ?\n" + table, "Gain,?\n" + table, "# gain: ?\n" + table, table + "# end ?\n",
              "2025-03-0?\n" + table, "Run,?,Gain,2\n" + table,
              std::string("Length,2,,0,1\nGain,?,,1,2\n")}) {
            const PairResult result = changed(title);
            QVERIFY2(result.verdict == Verdict::Pass && result.metadata.size() == 1, title.c_str());
        }
        for (const std::string& samples :
             {"?\n" + table, "0.5,?,ok\nSecond table\n" + table, "warm,0.5,?\n" + table,
              std::string(",t,y,note\n,0,1,warm?\n,1,2,\n,2,2,\n"), std::string("y\ncode?\n1\n"),
              std::string("t,y\nlost,code?\n1,2\n")}) {
            const PairResult result = changed(samples);
            QVERIFY2(result.verdict == Verdict::Fail && !result.suggestion, samples.c_str());
        }
        QCOMPARE(resultOf("Scale,1,1\n" + table, table).verdict, Verdict::Pass);
        QCOMPARE(resultOf("a,b\n1,2\n", "a,b\nlost,gone\n1,2\n").verdict, Verdict::Fail);
        QCOMPARE(resultOf(table, "t,y\nlost,gone\n0,1\n1,2\n").verdict, Verdict::Fail);
    }

    void timeToleranceHoldsBothWays()
    {
        const char* spike = "t,y\n0,0\n3,0\n4,8\n5,0\n9,0\n";
        const char* later = "t,y\n0,0\n4,0\n5,8\n6,0\n9,0\n";
        const char* flat = "t,y\n0,0\n9,0\n";
        QCOMPARE(verdictOf(spike, later, "time-tol=1"), "pass 0/6 max 8");
        QCOMPARE(verdictOf(spike, flat, "time-tol=1"), "fail 1/5 max 8");
        QCOMPARE(verdictOf(flat, spike, "time-tol=1"), "fail 1/5 max 8");
        QCOMPARE(verdictOf(spike, flat, "time-tol=1 align=test"), "pass 0/2 max 0");
        QCOMPARE(verdictOf("y\n0\n1\n0\n1\n", "y\n0\n0\n0\n0\n", "time-tol=2"), "fail 2/4 max 1");

        const PlotModel plot(comparedTraces(traceFrom(spike), traceFrom(flat), "time-tol=1"));
        for (const PlotColumn& column :
             plot.frame(0, Component::Real, AxisRange{0, 9}, 100).columns)
            QCOMPARE(column.fails, column.test.min < column.band.min);

        // With an envelope, the test needs only what every accepted run has at that time.
        const QTemporaryDir folder;
        const std::string path = folder.filePath("other.csv").toStdString();
        const std::string options = "time-tol=1 also-accept=" + path;
        writeFile(path, "t,y\n0,0\n3,0\n4,6\n5,0\n9,0\n");
        QCOMPARE(verdictOf(spike, flat, options), "fail 1/5 max 6");
        QCOMPARE(verdictOf(spike, "t,y\n0,0\n4,0\n5,7\n6,0\n9,0\n", options), "pass 0/6 max 7");
        writeFile(path, flat);
        QCOMPARE(verdictOf(spike, flat, options), "pass 0/5 max 0");
    }

    void masksAndEnvelopes()
    {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("other.csv").toStdString();
        const char* reference = "t,y\n0,0\n1,0\n2,0\n";
        writeFile(path, "1\n0\n1\n");
        QCOMPARE(verdictOf(reference, "t,y\n0,0\n1,nan\n2,0\n", "mask=" + path), "pass 0/2 max 0");
        QVERIFY(verdictOf("y\n1\n", "y\n1\n", "mask=" + path).starts_with(path));
        writeFile(path, "t,y\n0,0\n2,4\n");
        QCOMPARE(verdictOf(reference, "t,y\n0,0\n1,2\n2,3\n", "also-accept=" + path),
                 "pass 0/3 max 0");
        QCOMPARE(verdictOf(reference, "t,y\n0,0\n1,2.5\n2,3\n", "also-accept=" + path),
                 "fail 1/3 max 0.5");
    }

    void everySignalTypeIsCompared()
    {
        for (const char* name : {"8u", "8s", "16u", "16s", "32u", "32s", "64u", "64s", "32f", "64f",
                                 "16sc", "32sc", "64sc", "32fc", "64fc"}) {
            const Index size = bytesOf(*signalTypeNamed(name));
            const std::string reference(5 * size, '\x3f');
            std::string test = reference;
            test[3 * size] ^= 1;
            const std::string raw = std::string("raw=") + name;
            const PairResult result =
                comparedTraces(traceFrom(reference, raw), traceFrom(test, raw)).result();
            QVERIFY2(result.differing == 1 && result.channels[0].at.x == 3, name);
        }
    }

    void alignmentAndTubeAgreeWithPlainLoops()
    {
        for (unsigned seed = 0; seed < (onCuda() ? 20U : 200U); ++seed) {
            std::mt19937 random(seed);
            const Polyline reference(random);
            const Polyline test(random);
            const int halves = static_cast<int>(random() % 8);
            std::set<double> times(reference.times.begin(), reference.times.end());
            times.insert(test.times.begin(), test.times.end());
            double maxError = 0;
            Index differing = 0;
            for (const double time : times) {
                const auto leavesTube = [&](const Polyline& line, const Polyline& other) {
                    std::set<double> near;
                    for (int half = -halves; half <= halves; ++half)
                        near.insert(other.at(time + half / 2.0));
                    return line.at(time) < *near.begin() - 1 || line.at(time) > *near.rbegin() + 1;
                };
                maxError = std::max(maxError, std::abs(test.at(time) - reference.at(time)));
                differing += leavesTube(test, reference) || leavesTube(reference, test);
            }
            const PairResult result = comparedTraces(traceOf(reference.times, reference.values),
                                                     traceOf(test.times, test.values),
                                                     fmt::format("abs=1 time-tol={}", halves / 2.0))
                                          .result();
            QCOMPARE(result.compared, std::ssize(times));
            QCOMPARE(result.maxError, maxError);
            QCOMPARE(result.differing, differing);
        }
    }

    void intervalsAreCountedAcrossBlocks()
    {
        std::mt19937 random(1);
        Numbers test(1'200'000);
        Index intervals = 0;
        for (std::size_t row = 1; row < test.size(); ++row) {
            const bool straddles = row > 500'000 && row < 540'000;
            test[row] = straddles || random() % 3 == 0
                            ? 1.0 + static_cast<double>(random() % 1'000'000)
                            : 0;
            intervals += test[row] > 0 && test[row - 1] == 0;
        }
        test[530'000] = 5e6;
        const PairResult result =
            comparedTraces(traceOf({}, Numbers(test.size())), traceOf({}, test)).result();
        QCOMPARE(result.trace().intervalCount, intervals);
        QCOMPARE(result.trace().intervals.size(), maxIntervals);
        QVERIFY(
            std::ranges::is_sorted(result.trace().intervals, std::greater{}, &Interval::maxError));
        const Interval& worst = result.trace().intervals[0];
        QVERIFY(worst.first.row <= 500'001 && worst.last.row >= 539'999 &&
                worst.worst.row == 530'000);
        QCOMPARE(result.channels[0].signal->testMax.at.row, 530'000);
    }

    void diagnosesAndSuggestions()
    {
        const auto sampled = [](const std::function<double(double)>& signal, int rows = 500) {
            Numbers times;
            Numbers values;
            for (int row = 0; row < rows; ++row)
                values.push_back(signal(times.emplace_back(row * 0.01)));
            return traceOf(times, values);
        };
        const auto wave = [](double t) { return std::sin(t * t) + 0.5; };
        const std::map<std::string, Trace> tests{
            {"plus 250 mV", sampled([&](double t) { return wave(t) + 0.25; })},
            {"times 1.02", sampled([&](double t) { return wave(t) * 1.02; })},
            {"sign flipped", sampled([&](double t) { return -wave(t); })},
            {"delayed by 30 ms", sampled([&](double t) { return wave(std::max(t - 0.03, 0.0)); })},
            {"ends early, at 2.99 s", sampled(wave, 300)},
            {"has NaN", sampled([&](double t) { return t > 2 ? NAN : wave(t); })},
            {"", sampled([&](double t) { return wave(t) + t / 1000; })}};
        for (const auto& [words, test] : tests) {
            const PairResult result = comparedTraces(sampled(wave), test).result();
            const std::string sentence = result.diagnosis ? result.diagnosis->sentence : "";
            QVERIFY2(words.empty() == sentence.empty() && sentence.find(words) != std::string::npos,
                     sentence.empty() ? words.c_str() : sentence.c_str());
            const std::map<std::string, std::string> advice{{"times 1.02", "--rel 0.021"},

                                                            {"", "--abs 0.00499"}};
            const std::string given =
                result.suggestion ? shellLine(toArguments(*result.suggestion)) : "";
            QVERIFY2(given == (advice.contains(words) ? advice.at(words) : ""),
                     fmt::format("{}: {}", words, given).c_str());
            if (result.suggestion)
                QCOMPARE(explained(TracePair{sampled(wave), test}, *result.suggestion, {}).verdict,
                         Verdict::Pass);
        }
    }

    void aDelayedSquareWaveIsGivenTimeAndNoLimitOnValues()
    {
        const auto square = [](int delay) {
            Numbers times;
            Numbers values;
            for (int row = 0; row < 500; ++row) {
                times.push_back(row * 0.01);
                values.push_back((row + 125 - delay) / 50 % 2);
            }
            return traceOf(times, values);
        };
        const PairResult result = comparedTraces(square(0), square(3)).result();
        QVERIFY(result.suggestion && result.suggestion->maxDelay.value == 0.03);
        QVERIFY(result.suggestion->abs.value == 0 && result.suggestion->relInf == 0);
    }

    void statisticsAndComposites()
    {
        const Backend backend = onCuda() ? Backend::Cuda : Backend::Cpu;
        const std::array traces{traceOf({0, 2}, {4, 8}), traceOf({0, 1, 2}, {2, 12, 2})};
        const ChannelStatistics y = statisticsOf(traces[1], backend).at(0);
        QVERIFY(y.count == 3 && y.min == 2 && y.minAt.x == 0 && y.max == 12 && y.maxAt.x == 1);
        using Operation = Compositing::Operation;
        QCOMPARE(summaryOf(composite(traces, {Operation::Max, {}, backend})),
                 "*t[s]=0,1,2 y[V]=4,12,8");
        QCOMPARE(summaryOf(composite(traces, {Operation::Ratio, {}, backend})),
                 "*t[s]=0,1,2 y=2,0.5,4");
    }
};

QTEST_GUILESS_MAIN(ComparingTest)
#include "comparing_test.moc"
