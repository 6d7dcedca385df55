#include "core/base/text.h"
#include "core/trace/plot/scene.h"
#include "core/trace/plot/ticks.h"
#include "tests/trace/traces.h"

#include <QTest>
#include <QXmlStreamReader>

#include <numbers>
#include <random>

using namespace deltascope::core;
using namespace deltascope::testing;

namespace {

std::string labelsOf(const Ticks& ticks)
{
    std::vector<std::string> labels{ticks.offset};
    for (const Tick& tick : ticks.ticks)
        labels.push_back(tick.label);
    labels.erase(std::remove(labels.begin() + 1, labels.end(), ""), labels.end());
    return joined(labels, "|");
}

/// One signal over two seconds, in 8,192 rows a second.
Trace recorded(const std::function<double(double)>& course)
{
    Numbers times(16'384);
    Numbers values(times.size());
    for (std::size_t row = 0; row < times.size(); ++row)
        values[row] = course(times[row] = static_cast<double>(row) / 8192);
    return traceOf(times, values);
}

double tone(double hertz, double t)
{
    return std::sin(2 * std::numbers::pi * hertz * t);
}

} // namespace

class PlotsTest : public QObject {
    Q_OBJECT

private slots:
    void everyGroupOfSignalsIsPlotted()
    {
        const ComparedTraces pair =
            comparedTraces(traceFrom("t,a,b\n0,1,1\n1,1,1\n2,1,1\n"),
                           traceFrom("t,a,b\n0,1,5\n1,2,5\n2,1,5\n"), "per-channel=a:span=0:1");
        QCOMPARE(pair.result().trace().plots.size(), 2U);
        const PlotModel model(pair);
        QCOMPARE(pair.result().channels.at(1).name, "a");
        QCOMPARE(model.valuesAt(0, Component::Real, 1).test, 5);
        QCOMPARE(model.valuesAt(1, Component::Real, 1).test, 2);
    }

    void aSpikeShowsAtEveryZoom()
    {
        constexpr Index rows = 700'001;
        std::mt19937 random(1);
        for (const Index spike : {Index{0}, Index{255}, Index{262'144}, Index{333'333}, rows - 1}) {
            Numbers test(rows);
            test[spike] = 9;
            const PlotModel model(
                comparedTraces(traceOf({}, Numbers(rows)), traceOf({}, test), "abs=1"));
            for (double reach = 3; reach < 4 * rows; reach *= 3) {
                const AxisRange range{spike - reach * (1 + random() % 5), spike + reach};
                const PlotFrame frame = model.frame(0, Component::Real, range, 100);
                QCOMPARE(std::ranges::count(frame.columns, true, &PlotColumn::fails), 1);
                const PlotColumn column = *std::ranges::find_if(frame.columns, &PlotColumn::fails);
                QVERIFY(std::abs(column.position - spike) <= range.length() / 100);
                QVERIFY(column.test.max == 9 && column.error.max == 9 && column.band.min == -1);
            }
        }
    }

    void cursorsReadComplexSamples()
    {
        const PlotModel model(comparedTraces(traceFrom("t\ty\n0\t3.0,4.0\n1\t0.0,2.0\n"),
                                             traceFrom("t\ty\n0\t3.0,4.0\n1\t0.0,-1.0\n")));
        QCOMPARE(model.valuesAt(0, Component::Magnitude, 0.4).reference, 5.0);
        const CursorValues values = model.valuesAt(0, Component::Phase, 0.6);
        QVERIFY(values.row == 1 && values.test == -90 && values.error == 3 && values.fails);
    }

    void tickLabelsStayDistinct()
    {
        using Kind = Axis::Kind;
        QCOMPARE(labelsOf(axisTicks({Kind::Number, "t", "second"}, AxisRange{0, 0.004}, 3)),
                 "|0 ms|2 ms|4 ms");
        QCOMPARE(labelsOf(axisTicks({Kind::Number, "t", "", 1'700'000'000'000'000'001},
                                    AxisRange{0, 2}, 5)),
                 "+1700000000000000000|1|2|3");
        // Long labels take the room of two.
        QCOMPARE(labelsOf(axisTicks({Kind::Date, "t", "", 1'740'823'200}, AxisRange{0, 2e-9}, 6)),
                 "2025-03-01|10:00:00|10:00:00.000000001|10:00:00.000000002");
        QCOMPARE(labelsOf(axisTicks({Kind::Date, "t", "", 1'740'823'200}, AxisRange{0, 2e-9}, 3)),
                 "2025-03-01|10:00:00|10:00:00.000000002");
        QCOMPARE(labelsOf(axisTicks({Kind::Date, "t", "", 1'740'823'201}, AxisRange{0, 7200}, 3)),
                 "2025-03-01|11:00|12:00");
        QCOMPARE(labelsOf(valueTicks({-1500, 1500}, "Volt", 5)), "|-1 kV|0 kV|1 kV");
    }

    void aSweepOpensLogarithmicAndInDecibels()
    {
        const char* reference = "Freq.\tH\n1\t1.0,0.0\n10\t0.0,0.1\n100\t0.01,0.0\n";
        const PlotModel model(
            comparedTraces(traceFrom(reference), traceFrom(reference), "rel=0.5"));
        const PlotScene scene = sceneOf(model, usualView(model), 100);
        QVERIFY(std::abs(scene.range.shareOf(10) - 0.5) < 1e-12);
        const PlotColumn middle = scene.frames.at(0).frame.columns.at(1);
        QCOMPARE(middle.reference.max, -20.0);
        QCOMPARE(middle.band.max, 20 * std::log10(0.15));
        QCOMPARE(labelsOf(axisTicks({Axis::Kind::Number, "f", "Hz"}, {{9, 2e4}, true}, 8)),
                 "|10 Hz|100 Hz|1 kHz|10 kHz");
        QVERIFY(!PlotModel(comparedTraces(traceOf({1, 100}, {0, 0}), traceOf({1, 100}, {0, 0})))
                     .isSweep());
    }

    void signalsOfOneFileComeAfterTheFailingOnes()
    {
        const PlotModel model(
            comparedTraces(traceFrom("t,same,bad,old\n0,1,1,5\n2,1,1,7\n"),
                           traceFrom("t,same,bad,new\n0,1,2,8\n1,1,2,9\n2,1,2,8\n")));
        QVERIFY(model.order() == (std::vector<std::size_t>{1, 2, 3, 0}));
        QCOMPARE(model.signal(3).own.name, "new");
        QCOMPARE(model.valuesAt(2, Component::Real, Place{2, 2}).reference, 7);
        QCOMPARE(model.valuesAt(3, Component::Real, 1).test, 9);
        QCOMPARE(model.pair().result().trace().plots.size(), 3U);
    }

    void theLastWordOfAPixelIsHeld()
    {
        std::string table = "t,mode\n";
        for (int row = 0; row < 50; ++row)
            table += std::to_string(row) + (row < 49 ? ",a\n" : ",b\n");
        const Trace trace = traceFrom(table + "10000,a\n");
        const PlotFrame frame = PlotModel(comparedTraces(trace, trace))
                                    .frame(0, Component::Real, AxisRange{0, 1e4}, 20);
        QCOMPARE(frame.columns.size(), 3U);
        QVERIFY(frame.held && frame.columns[1].test.min == 1);
    }

    void aSquareWaveIsDenseAtItsLevels()
    {
        const Trace square = recorded([](double t) {
            return t < 1 ? t : tone(1001, t) > 0 ? 1 : 0;
        });
        const PlotModel model(comparedTraces(square, square));
        const PlotFrame frame = sceneOf(model, usualView(model), 200).frames.at(0).frame;
        QVERIFY(frame.density.size() >= 15);
        QVERIFY(frame.columns[frame.density[0].firstColumn].position > 0.95);
        for (const DensityCell& cell : std::span(frame.density).subspan(1))
            QVERIFY(cell.shares.front() > 0.2 && cell.shares[12] == 0 && cell.shares.back() > 0.2);
    }

    void spectraShowEachToneAtItsLevel()
    {
        const PlotModel model(comparedTraces(
            recorded([](double t) { return tone(100, t); }),
            recorded([](double t) { return tone(100, t) + 0.001 * tone(3000, t); })));
        QVERIFY(model.hasSpectrum(0));
        const PlotFrame frame = spectraOf(model.signal(0), {0, 2}, false, 4096).frame;
        for (const auto& [curve, hertz, level] :
             {std::tuple(&PlotColumn::reference, 100, 0), {&PlotColumn::error, 3000, -60}}) {
            const PlotColumn peak =
                std::ranges::max(frame.columns, {},
                                 [curve](const PlotColumn& column) { return (column.*curve).max; });
            QVERIFY(std::abs(peak.position - hertz) <= 1 &&
                    std::abs((peak.*curve).max - level) < 0.01);
        }
    }

    void aSpectrogramShowsWhenAndWhere()
    {
        const PlotModel model(
            comparedTraces(recorded([](double) { return 0; }),
                           recorded([](double t) { return t > 1.5 ? 0.1 * tone(1040, t) : 0; })));
        const Spectrogram made = spectrogramOf(model.signal(0), {0, 2}, false, 160);
        QCOMPARE(made.columns.size(), 40U);
        QVERIFY(std::ranges::max(made.columns[20]) < made.levels.min);
        const auto* const peak = std::ranges::max_element(made.columns[36]);
        QCOMPARE(peak - made.columns[36].begin(), 1040 * Spectrogram::bands / 4096);
        QVERIFY(std::abs(*peak + 20) < 0.01);
    }

    void namesStayTextInSvg()
    {
        const PairResult result =
            comparedTraces(traceFrom("t,<b>&\n0,1\n1,2\n"), traceFrom("t,<b>&\n0,1\n1,nan\n"))
                .result();
        QCOMPARE(result.trace().plots.size(), 1U);
        QXmlStreamReader xml(QByteArray::fromStdString(result.trace().plots[0].svg));
        QVERIFY(xml.readNextStartElement() && xml.readNextStartElement());
        QCOMPARE(xml.readElementText(), "<b>&");
        while (!xml.atEnd())
            xml.readNext();
        QVERIFY(!xml.hasError());
        QVERIFY(result.trace().plots[0].svg.find("nan") == std::string::npos);
    }
};

QTEST_GUILESS_MAIN(PlotsTest)
#include "plots_test.moc"
