#include "core/base/text.h"
#include "core/trace/compare/interleaving.h"
#include "tests/trace/traces.h"

#include <QTest>
#include <fmt/core.h>

#include <random>

using namespace deltascope::core;
using namespace deltascope::testing;

namespace {

using Course = std::function<double(double)>;

/// The signals a, b and so on, in rows that are a millisecond apart.
Trace sampled(const std::vector<Course>& courses, double delay = 0, int rows = 2000)
{
    Numbers times(rows);
    for (int row = 0; row < rows; ++row)
        times[row] = row / 1000.0;
    Trace trace = traceOf(times, times);
    trace.columns.pop_back();
    for (char name = 'a'; const Course& course : courses) {
        Numbers values(rows);
        std::ranges::transform(times, values.begin(), [&](double t) { return course(t - delay); });
        trace.columns.push_back({std::string(1, name++), "V", Samples(values)});
    }
    return trace;
}

double chirp(double t)
{
    return std::sin(9 * t * t);
}

double pulse(double t)
{
    return std::exp(-200 * (t - 1) * (t - 1));
}

PairResult resultOf(std::string_view reference, std::string_view test, const char* options = "")
{
    return comparedTraces(traceFrom(reference), traceFrom(test), options).result();
}

bool notes(const PairResult& result, std::string_view words)
{
    return std::ranges::any_of(
        result.notes, [&](const std::string& note) { return note.find(words) != note.npos; });
}

std::string suggestionOf(const PairResult& result)
{
    return result.suggestion ? shellLine(toArguments(*result.suggestion)) : "";
}

} // namespace

/// What brings two traces together before their samples are judged.
class AligningTest : public QObject {
    Q_OBJECT

private slots:
    void wordsAreExactAndHeld()
    {
        const char* states = "t,mode\n0,idle\n2,run\n4,stop\n";
        const char* late = "t,mode\n0,idle\n3,run\n4,stop\n";
        QCOMPARE(verdictOf(states, "t,mode\n0,idle\n1,idle\n2,run\n3,run\n4,stop\n"),
                 "pass 0/5 max 0");
        for (const char* options :
             {"", "abs=100", "rel=9", "rel-inf=9", "range-tol=9", "min-snr=0", "time-tol=0.5"})
            QCOMPARE(verdictOf(states, late, options), "fail 1/4 max 1");
        QCOMPARE(verdictOf(states, late, "time-tol=1.5"), "pass 0/4 max 1");
        QCOMPARE(verdictOf(states, "t,mode\n0,idle\n2,Run\n4,stop\n"), "fail 1/3 max 1");
        // "b" lies between "a" and "c" only in the alphabet.
        QCOMPARE(verdictOf("t,w\n0,a\n1,c\n2,c\n", "t,w\n0,a\n1,b\n2,c\n", "time-tol=9"),
                 "fail 1/3 max 1");
    }

    void axesThatDoNotAscend()
    {
        QCOMPARE(verdictOf("f (Hz),y\n3,1\n2,2\n1,3\n", "f (Hz),y\n1,3\n2,2\n3,1\n"),
                 "pass 0/3 max 0");
        QCOMPARE(verdictOf("t,y\n0,0\n2,2\n1,1\n3,3\n", "t,y\n0,0\n2,2\n1,5\n3,3\n"),
                 "fail 1/4 max 4");
        const PairResult runs = resultOf("t,y\n0,1\n1,2\n0,3\n1,4\n", "t,y\n0,1\n1,2\n0,3\n1,9\n");
        QCOMPARE(runs.channels.at(1).name, "y (run 2)");
        QVERIFY(runs.channels[0].maxError == 0 && runs.channels[1].maxError == 5);
    }

    void aLineAmongTheRowsMustBeAlike()
    {
        QCOMPARE(verdictOf("t,y\n0,1\nsensor lost\n1,2\n", "t,y\n0,1\n1,2\n"), "fail 0/2 max 0");
        const PairResult closed =
            resultOf("t,y\n0,1\nDone on Monday\n", "t,y\n0,1\nDone on Friday\n");
        QVERIFY(closed.verdict == Verdict::Pass && !closed.metadata.empty());
    }

    void aSharedDelayIsFoundAndTakenOut()
    {
        const Trace reference = sampled({chirp, pulse});
        for (const double delay : {0.037, -0.012, 0.0204}) {
            const Trace test = sampled({chirp, pulse}, delay);
            const PairResult plain = comparedTraces(reference, test).result();
            QVERIFY(plain.diagnosis && plain.diagnosis->kind == Diagnosis::Kind::Delay);
            const PairResult result =
                comparedTraces(reference, test, "max-delay=50ms abs=0.001").result();
            QCOMPARE(result.verdict, Verdict::Pass);
            QVERIFY(std::abs(result.metrics.at("delay") - delay) < 1e-5);
            QVERIFY(notes(result, delay > 0 ? "late" : "early"));
            QCOMPARE(comparedTraces(reference, test, "max-delay=5ms abs=0.001").result().verdict,
                     Verdict::Fail);
        }
    }

    void interleavingGivesWhatMergingGives()
    {
        std::mt19937 random(1);
        Numbers values(18'000);
        std::ranges::generate(values, [&] { return random() % 1000; });
        const BothSamples own{Samples(values).slice(0, 9000), Samples(values).slice(9000, 9000)};
        const Grid reference(9000, 48'000);
        for (const double rows : {0.25, -0.25, 37.4, -5000.9}) {
            const Grid test = reference.shifted(rows / 48'000);
            const MergedGrid merged =
                mergeGrids(reference, test, Alignment::Union, Interpolation::Linear);
            const auto [first, second] =
                resample(merged, reference, own.reference, test, own.test, false);
            const Interleaving quick = Interleaving::of(reference, test).value();
            const BothSamples both = quick.resampled(own, false);
            const Index start = merged.grid.firstFrom(std::max(reference[0], test[0]));
            const Index count =
                merged.grid.firstAfter(std::min(reference[8999], test[8999])) - start;
            QCOMPARE(quick.grid().size(), count);
            QVERIFY(valuesOf(both.reference, Part::Real, count) ==
                    valuesOf(first.slice(start, count), Part::Real, count));
            QVERIFY(valuesOf(both.test, Part::Real, count) ==
                    valuesOf(second.slice(start, count), Part::Real, count));
        }
        QVERIFY(!Interleaving::of(reference, Grid(9000, 44'100).shifted(1e-5)));
    }

    void aDelayExcusesNothingElse()
    {
        const Trace reference = sampled({chirp, pulse});
        const Course later = [](double t) { return pulse(t - 0.02); };
        const Course spiked = [](double t) {
            return pulse(t) + (std::abs(t - 0.5) < 1e-4 ? 1 : 0);
        };
        for (const Trace& test : {sampled({chirp, later}, 0.01), sampled({chirp, spiked}, 0.01),
                                  sampled({chirp, pulse}, 0.01, 1900)})
            QCOMPARE(comparedTraces(reference, test, "max-delay=0.2 abs=0.001").result().verdict,
                     Verdict::Fail);
    }

    void unitsAreConvertedOnlyOnRequest()
    {
        const char* volts = "t (s),y (V)\n0,0.1\n0.001,0.7\n0.002,0.3\n";
        const char* millivolts = "t (ms),y (mV)\n0,100\n1,700\n2,300\n";
        const PairResult plain = resultOf(volts, millivolts);
        QCOMPARE(plain.diagnosis->kind, Diagnosis::Kind::Units);
        QCOMPARE(suggestionOf(plain), "--convert-units");
        QVERIFY(notes(resultOf(volts, millivolts, "convert-units="), "from mV to V"));
        QCOMPARE(verdictOf(volts, millivolts, "convert-units="), "pass 0/3 max 0");
        QCOMPARE(verdictOf("t,y (V)\n0,1\n", "t,y (A)\n0,1\n", "convert-units="), "fail 0/1 max 0");
        QCOMPARE(verdictOf(volts, volts, "span=1ms:2ms"), "pass 0/2 max 0");
        QVERIFY(verdictOf(volts, volts, "time-tol=1kHz").find("is in kHz") != std::string::npos);
    }

    void logsCountFromTheirStart()
    {
        const char* monday = "when,y\n02.03.2026 10:00,1\n02.03.2026 10:01,2\n";
        const char* friday = "when,y\n06.03.2026 08:30,1\n06.03.2026 08:31,2\n";
        QCOMPARE(verdictOf(monday, friday), "fail 0/0 max 0");
        QCOMPARE(verdictOf(monday, friday, "from-start="), "pass 0/2 max 0");
        QVERIFY(notes(resultOf(monday, friday, "from-start="), "2026-03-06 08:30"));
    }

    void renamedSignalsGetTheMapWhoseDataAgree()
    {
        const char* old = "t,a,up,down\n0,1,0,9\n1,1,5,4\n2,1,9,0\n";
        const char* renamed = "t,a,x.down,x.up\n0,1,9,0\n1,1,4,5\n2,1,0,9\n";
        QCOMPARE(suggestionOf(resultOf(old, renamed)), "--map up=x.up --map down=x.down");
        QCOMPARE(verdictOf(old, renamed, "map=*=x.*"), "pass 0/3 max 0");
        QCOMPARE(verdictOf(old, renamed, "map=up=x.down map=down=x.up"), "fail 3/3 max 9");
    }

    void theSnrIsThatOfAPlainSum()
    {
        std::mt19937 random(1);
        Numbers reference(40'000);
        Numbers test(reference.size());
        double power = 0;
        double noise = 0;
        for (std::size_t row = 0; row < test.size(); ++row) {
            reference[row] = std::sin(0.1 * static_cast<double>(row));
            test[row] = reference[row] + std::normal_distribution(0.0, 0.01)(random);
            power += reference[row] * reference[row];
            noise += (test[row] - reference[row]) * (test[row] - reference[row]);
        }
        const double snr = 10 * std::log10(power / noise);
        for (const double margin : {-0.01, 0.01}) {
            const PairResult result = comparedTraces(traceOf({}, reference), traceOf({}, test),
                                                     fmt::format("min-snr={}", snr + margin))
                                          .result();
            QVERIFY(std::abs(result.metrics.at("snr") - snr) < 1e-9);
            QCOMPARE(result.verdict, margin < 0 ? Verdict::Pass : Verdict::Fail);
        }
    }

    void anEndWithinHalfAStepIsTheSameEnd()
    {
        const char* line = "t,y\n0,0\n1,1\n2,2\n3,3\n";
        const PairResult result = resultOf(line, "t,y\n0,0\n1.375,1.375\n2.75,2.75\n");
        QVERIFY(result.verdict == Verdict::Pass && notes(result, "same end"));
        QCOMPARE(resultOf(line, "t,y\n0,0\n1.25,1.25\n2.5,2.5\n").verdict, Verdict::Fail);
        QCOMPARE(resultOf("t,y\n0,0\n1,1\n2,2\n3,9\n", "t,y\n0,0\n1,1\n2,2\n2.75,2.75\n").verdict,
                 Verdict::Fail);
    }

    void manyIntervalsMergeIntoAFew()
    {
        Numbers test(100'000);
        for (std::size_t row = 0; row < test.size(); row += 4)
            test[row] = row < 10'000 || row >= 90'000 ? 1 : 0;
        const PairResult result =
            comparedTraces(traceOf({}, Numbers(test.size())), traceOf({}, test)).result();
        const TraceDetails& details = result.trace();
        QCOMPARE(details.intervalCount, 5000);
        QCOMPARE(details.merged.size(), 2U);
        QVERIFY(details.merged[0].last.row == 9996 && details.merged[0].parts == 2500);
        QCOMPARE(largestErrorText(result), "1 V in y");
    }
};

QTEST_GUILESS_MAIN(AligningTest)
#include "aligning_test.moc"
