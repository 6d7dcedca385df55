#include "core/image/compare/aligned_pair.h"
#include "core/image/compare/resident.h"
#include "core/report/report.h"
#include "tests/core/images.h"

#include <QTemporaryDir>
#include <fmt/core.h>

#include <cmath>
#include <numeric>

using namespace deltascope;
using namespace deltascope::testing;

/// What the engine does for every kind of pair: inputs, groups of channels and metrics.
class EngineTest : public QObject {
    Q_OBJECT

    static constexpr Size size{60, 40};

    /// R is off by 9 at (5, 5), G by 3 at (30, 20) and B by 1 at (50, 35).
    static AlignedPair threeDots()
    {
        const Painter dots = except(except(except(constant(100), {5, 5}, 0, 109), {30, 20}, 1, 103),
                                    {50, 35}, 2, 101);
        return alignImages(paint(size, 3, constant(100)), paint(size, 3, dots));
    }

private slots:
    void initTestCase()
    {
        if (const std::string why = onCuda() ? whyNoDevice() : ""; !why.empty())
            QSKIP(why.c_str());
    }

    void anInputKeepsToTheFileThatItOpened()
    {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.filePath("a.csv").toStdString();
        const std::string content(200'000, '1');
        writeFile(path, content);
        const Input input(path);
        writeFile(path, "2\n");
        QCOMPARE(input.hash(), hashOf(asBytes(content)));
        QCOMPARE(input.inMemory().hash(), input.hash());
        QCOMPARE(Input("pasted", asBytes(content)).hash(), input.hash());
        QVERIFY(Input("").isNothing() && Input().hash().empty());
    }

    void bytesAgainstNothingAreNewOrMissing()
    {
        const Input pasted("pasted", asBytes("P2 2 1 255 1 2"));
        Comparison added(loadPair({}, pasted, {}));
        PairResult result = added.evaluate({});
        added.explain(result, {{Extra::Pictures}});
        QCOMPARE(result.verdict, Verdict::New);
        QCOMPARE(result.testHash, pasted.hash());
        QVERIFY(result.image().pictures.at(0).reference.empty() &&
                !result.image().pictures[0].test.empty());
        QVERIFY(jsonReport({&result, 1}, {}).find(R"("reference": "/dev/null")") !=
                std::string::npos);
        QCOMPARE(Comparison(loadPair(pasted, {}, {})).evaluate({}).verdict, Verdict::Missing);
        QVERIFY(errorOf([] { std::ignore = loadPair({}, {}, {}); }).contains("neither side"));
    }

    void everyGroupOfChannelsIsMarked()
    {
        const PairResult result =
            explained(threeDots(), optionsOf("--per-channel G:abs=2 --per-channel B:abs=1"),
                      {{Extra::Regions, Extra::Difference, Extra::Pictures}}, backendUnderTest());
        const ImageDetails& details = result.image();
        QCOMPARE(details.regions.size(), 2U);
        QCOMPARE(details.regions[0].box, (Rect{5, 5, 1, 1}));
        QCOMPARE(details.regions[1].box, (Rect{30, 20, 1, 1}));
        QCOMPARE(details.pictures.size(), 1U); // Crops of so small a picture would only repeat it.
        // Both ways to the same states give the same picture: two pixels differ, and one is
        // excused.
        QVERIFY(
            details.difference ==
            explained(threeDots(), optionsOf("--abs 1"), {{Extra::Difference}}).image().difference);
    }

    void aSuggestionHoldsUnderRulesByChannel()
    {
        const AlignedPair brighter =
            alignImages(paint(size, 3, constant(100)), paint(size, 3, constant(103)));
        QVERIFY(!compared(brighter, optionsOf("--per-channel R:abs=1")).suggestion);
        const PairResult result = compared(brighter, optionsOf("--per-channel B:abs=5"));
        QCOMPARE(compared(brighter, result.suggestion.value()).verdict, Verdict::Pass);
    }

    void aMetricCoversEachGroupUnderItsOwnMask()
    {
        const auto figuresOf = [](const QString& arguments) {
            const PairResult result = compared(threeDots(), optionsOf(arguments));
            MetricValues figures{{"pair", result.metrics.at("ssim")}};
            for (const ChannelResult& channel : result.channels)
                figures[channel.name] = channel.metrics.at("ssim");
            return figures;
        };
        const MetricValues plain = figuresOf("");
        QVERIFY(plain.at("pair") == plain.at("R") && plain.at("R") < plain.at("G") &&
                plain.at("G") < 1);
        QVERIFY(figuresOf("--per-channel G:abs=1") == plain);
        const MetricValues masked = figuresOf("--per-channel R:ignore=5,5,1,1");
        QVERIFY(masked.at("R") == 1 && masked.at("pair") == plain.at("G"));
    }

    void everyMetricHasItsOptionFieldAndColumn()
    {
        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("r.json").toStdString();
        for (const Metric& metric : allMetrics()) {
            Options options;
            if (!metric.limitOption.empty()) {
                const std::string statistic =
                    metric.statistic.empty() ? "" : std::string(metric.statistic) + '=';
                optionNamed(metric.limitOption)
                    ->apply(options, statistic + std::to_string(metric.ideal));
                const PairResult judged = compared(threeDots(), options);
                QVERIFY(judged.reasons.at(0).starts_with(metric.label));
                QVERIFY(!judged.suggestion ||
                        compared(threeDots(), *judged.suggestion).verdict == Verdict::Pass);
            }
            const PairResult result =
                explained(threeDots(), options, {{}, {&metric}}, backendUnderTest());
            // A suite that is sorted by it asks its images too.
            if (metric.covers == Metric::Covers::Signals) {
                QVERIFY(result.metrics.empty());
                continue;
            }

            writeFile(file, jsonReport({&result, 1}, {}));
            const PairResult stored = parseResult(file).pairs.at(0);
            QVERIFY(stored.metrics.contains(metric.name) && stored.metrics == result.metrics);
            QVERIFY(stored.options == options);
            const QStringList lines =
                QString::fromStdString(csvReport({&result, 1}, {})).split("\r\n");
            const auto column = lines[0].split(',').indexOf(std::string(metric.name).c_str());
            QVERIFY(column >= 0 &&
                    lines[1].contains(
                        fmt::format(",{}", result.metrics.find(metric.name)->second).c_str()));
        }
    }

    void ssimAfterAMaskEditIsThatOfAFreshComparison()
    {
        const AlignedPair pair =
            alignImages(paint({300, 150}, 2, noise(1)), paint({300, 150}, 2, noise(2)));
        Comparison edited(loaded(pair), onCuda() ? Memory::Device : Memory::Host);
        std::set<double> figures;
        // The boxes lie within a tile, just beyond its last windows' start, and across tiles.
        for (const QString box : {"", "--ignore 5,5,9,9", "--ignore 6,5,9,9", "--ignore 133,69,1,1",
                                  "--ignore 100,40,190,100", ""}) {
            const Options options = optionsOf("--min-ssim 0.5 " + box);
            const double figure = edited.evaluate(options).metrics.at("ssim");
            QVERIFY(figure == Comparison(loaded(pair)).evaluate(options).metrics.at("ssim"));
            figures.insert(figure);
        }
        QCOMPARE(figures.size(), 5U);
    }

    void theMapOfSsimAveragesToItsFigure()
    {
        const AlignedPair pair =
            alignImages(paint({90, 150}, 1, noise(1)), paint({90, 150}, 1, noise(2)));
        runOn(onCuda(), [&]<Memory M>(kernels::Context<M>& context) {
            const ImageComparer<M> images(pair);
            kernels::Buffer<float, M> map(pair.pages[0].overlap());
            fill(context, kernels::detail::bytesOf(map.view()), std::byte{});
            const Options options;
            MetricInput<M> input = images.layer(0, 0).metricInput(context, {}, 1, 255, options);
            input.map = map.view();
            const double figure = allMetrics().front().measure(input)[0].at("ssim");
            kernels::HostBuffer<float> storage;
            const auto values = onHost(context, input.map.readOnly(), storage);
            double sum = 0;
            for (Index y = 3; y < 147; ++y)
                sum += std::accumulate(values.pixel(3, y), values.pixel(87, y), 0.0);
            QVERIFY(std::abs(1 - sum / (84 * 144) - figure) < 1e-6);
            // No window is centred on the edge, which shows the nearest one.
            QVERIFY(*values.pixel(3, 9) > 0 && *values.pixel(0, 9) == *values.pixel(3, 9));
            QCOMPARE(*values.pixel(89, 149), *values.pixel(86, 146));
        });
    }

    void anEnvelopeSpansOnlyFiniteValues()
    {
        const std::array values{1.0, 2.0, 4.0, double{NAN}, double{INFINITY}, -double{INFINITY}};
        const auto digit = [&](Index place) {
            const Painter painter = [&](Index x, Index, int) { return values.at(x / place % 6); };
            return paint({6 * 6 * 6 * 6, 1}, 1, painter, SampleType::Float)
                .pages[0]
                .groups[0]
                .pixels;
        };
        const std::array accepted{digit(6), digit(36), digit(216)};
        const Pixels test = digit(1);
        const Pixels nearest = nearestInEnvelope(test, accepted, test.size());
        const auto same = [](double a, double b) {
            return a == b || (std::isnan(a) && std::isnan(b));
        };
        for (Point at; at.x < test.size().width; ++at.x) {
            const double value = test.sample(at, 0);
            std::set<double> finite;
            bool listed = false;
            for (const Pixels& pixels : accepted) {
                listed = listed || same(pixels.sample(at, 0), value);
                if (std::isfinite(pixels.sample(at, 0)))
                    finite.insert(pixels.sample(at, 0));
            }
            if (std::isfinite(value) && !finite.empty())
                QCOMPARE(nearest.sample(at, 0),
                         std::clamp(value, *finite.begin(), *finite.rbegin()));
            else
                QCOMPARE(same(nearest.sample(at, 0), value), listed);
        }
    }
};

QTEST_GUILESS_MAIN(EngineTest)
#include "engine_test.moc"
