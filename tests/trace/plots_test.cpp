#include "core/base/text.h"
#include "core/trace/plot/drawing.h"
#include "tests/trace/traces.h"

#include <QTest>
#include <QXmlStreamReader>

#include <random>

using namespace deltascope::core;
using namespace deltascope::testing;

namespace {

std::string labelsOf(const Ticks& ticks)
{
    std::vector<std::string> labels{ticks.offset};
    for (const Tick& tick : ticks.ticks)
        labels.push_back(tick.label);
    return joined(labels, "|");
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
        QCOMPARE(labelsOf(axisTicks({Kind::Number, "t", "second"}, {0, 0.004}, 3)),
                 "|0 ms|2 ms|4 ms");
        QCOMPARE(labelsOf(axisTicks({Kind::Number, "t", "", 1'700'000'000'000'000'001}, {0, 2}, 5)),
                 "+1700000000000000000|1|2|3");
        QCOMPARE(labelsOf(axisTicks({Kind::Date, "t", "", 1'740'823'200}, {0, 2e-9}, 3)),
                 "2025-03-01|10:00:00|10:00:00.000000001|10:00:00.000000002");
        QCOMPARE(labelsOf(axisTicks({Kind::Date, "t", "", 1'740'823'201}, {0, 7200}, 3)),
                 "2025-03-01|11:00|12:00");
        QCOMPARE(labelsOf(valueTicks({-1500, 1500}, "Volt", 5)), "|-1 kV|0 kV|1 kV");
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
