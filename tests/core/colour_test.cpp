// FLIP and CIEDE2000, from the kernels to the verdict.

#include "core/base/text.h"
#include "kernels/math/delta_e.h"
#include "tests/core/flip_oracle.h"

#include <QDir>

#include <tbb/task_arena.h>

#include <fstream>
#include <numeric>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

using enum SampleType;
using Errors = std::vector<double>;

struct Mapped {
    Errors map;
    MetricValues figures;
};

/// Through the row of the table that has this view.
template <Memory M>
Mapped mapOf(kernels::Context<M>& context, std::string_view view, const AlignedPair& pair,
             const Options& options = {})
{
    ImageComparer<M> images(pair);
    std::ignore = images.compare(options, {});
    kernels::Buffer<float, M> map(pair.pages[0].overlap());
    fill(context, kernels::detail::bytesOf(map.view()), std::byte{});
    MetricInput<M> input = images.layer(0, 0).metricInput(context, images.mask(0), 0b111,
                                                          pair.pages[0].layers[0].white, options);
    input.map = map.view();
    const MetricValues figures =
        std::ranges::find(allMetrics(), view, &Metric::view)->measure(input)[0];
    kernels::HostBuffer<float> storage;
    const auto values = onHost(context, input.map.readOnly(), storage);
    return {{values.data, values.data + values.size().area()}, figures};
}

void requireNear(const Mapped& found, Errors expected)
{
    double worst = 0;
    for (std::size_t i = 0; i < expected.size(); ++i)
        worst = std::abs(found.map[i] - expected[i]) <= worst
                    ? worst
                    : std::abs(found.map[i] - expected[i]);
    QVERIFY2(worst < 1e-3, qPrintable(QString::number(worst)));
    std::ranges::sort(expected);
    const double total = std::reduce(expected.begin(), expected.end());
    QVERIFY(std::abs(found.figures.at("flip_mean") - total / expected.size()) < 1e-4);
    for (const auto& [name, share] :
         {std::pair{"flip_median", 0.5}, {"flip_p95", 0.95}, {"flip_p99", 0.99}}) {
        Errors own = found.map;
        std::ranges::sort(own);
        double rest = share * std::reduce(own.begin(), own.end());
        const auto reached =
            std::ranges::find_if(own, [&](double error) { return (rest -= error) < 0; });
        // The bins' weights may tip the sum by a pixel either way.
        QVERIFY(found.figures.at(name) >= reached[reached == own.begin() ? 0 : -1]);
        QVERIFY(found.figures.at(name) < reached[reached + 1 == own.end() ? 0 : 1] + 2.5e-4);
    }
    QVERIFY(std::abs(found.figures.at("flip_max") - expected.back()) < 1e-3);
}

Painter lightOf(const Painter& levels, double white = 255)
{
    return [=](Index x, Index y, int c) {
        const double value = levels(x, y, c) / white;
        return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
}

Painter flatColour(std::array<double, 4> colour)
{
    return [=](Index, Index, int c) { return colour[c]; };
}

bool passesWith(const Painter& reference, const Painter& test, SampleType type,
                const QString& arguments, int channels = 3)
{
    return compared(paint({24, 24}, channels, reference, type),
                    paint({24, 24}, channels, test, type), arguments)
               .verdict == Verdict::Pass;
}

} // namespace

class ColourTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void flipEqualsThePlainLoops_data()
    {
        QTest::addColumn<QSize>("shape");
        QTest::addColumn<int>("channels");
        QTest::addColumn<SampleType>("type");
        QTest::addColumn<double>("ppd");
        constexpr double usual = kernels::defaultPixelsPerDegree;
        QTest::newRow("one pixel") << QSize(1, 1) << 3 << UInt8 << usual;
        QTest::newRow("several tiles") << QSize(301, 163) << 4 << UInt8 << usual;
        QTest::newRow("16-bit grey") << QSize(131, 9) << 1 << UInt16 << usual;
        QTest::newRow("signed") << QSize(5, 90) << 3 << Int16 << usual;
        QTest::newRow("near") << QSize(140, 40) << 3 << UInt8 << 20.0;
        QTest::newRow("furthest") << QSize(140, 80) << 3 << UInt8 << kernels::mostPixelsPerDegree;
    }

    void flipEqualsThePlainLoops()
    {
        QFETCH(QSize, shape);
        QFETCH(int, channels);
        QFETCH(SampleType, type);
        QFETCH(double, ppd);
        const Size size{shape.width(), shape.height()};
        const int white = static_cast<int>(fullScale(type));
        const Painter reference = [=](Index x, Index y, int c) {
            return noise(1, white - 1)(x / 3, y / 5, c % channels);
        };
        // The right part is equal but for one dot, next to the corner of a tile.
        const Painter test = [=](Index x, Index y, int c) {
            return x < 100 || (x == 258 && y == 74) ? noise(2, white - 1)(x / 2, y, c % channels)
                                                    : reference(x, y, c);
        };
        const Errors expected =
            plainFlip(size, lightOf(reference, white), lightOf(test, white), ppd);
        const AlignedPair pair =
            alignImages(paint(size, channels, reference, type), paint(size, channels, test, type));
        Options options;
        options.pixelsPerDegree = ppd;
        forEachBackend([&](auto& context) {
            requireNear(mapOf(context, "perceptual", pair, options), expected);
        });
    }

    void flipEqualsNvidias()
    {
        if (!m_shared.exists("flip/ldr-map.pfm"))
            QSKIP("NVIDIA's maps are absent");
        const auto path = [&](const QString& name) {
            return m_shared.filePath("flip/" + name).toStdString();
        };
        for (const auto& [map, arguments] : {std::pair<QString, QString>{"ldr-map", ""},
                                             {"ldr-map-ppd30", "--ppd 30"},
                                             {"hdr-map-aces", ""},
                                             {"hdr-map-hable", "--tone-mapper hable"},
                                             {"hdr-map-reinhard", "--tone-mapper reinhard"}}) {
            const AlignedPair pair =
                map.startsWith("ldr") ? alignFiles(path("ldr-reference.png"), path("ldr-test.png"))
                                      : alignFiles(path("hdr-reference.pfm"), path("hdr-test.pfm"));
            const Painter theirs = samplesOf(readImage(path(map + ".pfm")));
            const Size size = pair.pages[0].overlap();
            Errors expected;
            for (Index i = 0; i < size.area(); ++i)
                expected.push_back(theirs(i % size.width, i / size.width, 0));
            const Options options = optionsOf(arguments);
            forEachBackend([&](auto& context) {
                requireNear(mapOf(context, "perceptual", pair, options), expected);
            });
        }
    }

    void flipDoesNotDependOnTheThreads()
    {
        const AlignedPair pair = alignImages(paint({700, 300}, 3, noise(1), Float),
                                             paint({700, 300}, 3, noise(2), Float));
        const auto mapWith = [&](int threads) {
            return tbb::task_arena(threads).execute([&] {
                return runOn(onCuda(),
                             [&](auto& context) { return mapOf(context, "perceptual", pair); });
            });
        };
        const Mapped alone = mapWith(1);
        const Mapped shared = mapWith(2);
        QVERIFY(alone.map == shared.map && alone.figures == shared.figures);
    }

    void flipLeavesOutWhatIsMasked()
    {
        constexpr Size size{60, 40};
        const Painter reference = noise(1);
        const Painter inside = [&](Index x, Index y, int c) {
            return noise(x < 20 ? 1 : 2)(x, y, c);
        };
        Errors expected =
            plainFlip(size, lightOf(reference), lightOf(inside), kernels::defaultPixelsPerDegree);
        for (Index y = 0; y < size.height; ++y)
            std::fill_n(expected.begin() + y * size.width, 20, 0);
        const AlignedPair pair = alignImages(paint(size, 3, reference), paint(size, 3, noise(2)));
        forEachBackend([&](auto& context) {
            Mapped found = mapOf(context, "perceptual", pair, optionsOf("--ignore 0,0,20,40"));
            found.figures["flip_mean"] *= 40.0 / 60;
            requireNear(found, expected);
        });
    }

    void flipPassesNothingThatItCannotSee()
    {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        const QString limit = "--max-flip 0.05";
        const Painter halfBlack = [](Index x, Index, int) { return x < 16 ? 0 : 1; };
        const Painter withInf = except(constant(0.1), {3, 3}, 1, infinity);
        QVERIFY(passesWith(constant(0.5), constant(0.501), Float, limit));
        QVERIFY(!passesWith(halfBlack, constant(1), Float, limit));
        QVERIFY(!passesWith(constant(0), constant(1), Float, limit));
        QVERIFY(!passesWith(constant(-1), constant(-2), Float, limit));
        QVERIFY(!passesWith(withInf, except(constant(0.3), {3, 3}, 1, infinity), Float, limit));
        QVERIFY(passesWith(withInf, except(withInf, {9, 9}, 0, 0.11), Float, limit));
        QVERIFY(!passesWith(constant(0.1), withInf, Float, limit));
        QVERIFY(!passesWith(constant(0), constant(std::nan("")), Float, limit));
        QVERIFY(!passesWith(constant(0x8000), constant(0x80FF), UInt16, "--max-flip 0.01"));
        QVERIFY(!passesWith(constant(1), except(constant(1), {3, 3}, 0, 1 + 1e-12), Double,
                            "--max-flip 0"));
    }

    void aLimitOnColourCoversOtherChannelsOnlyByRule()
    {
        const Painter opaque = flatColour({128, 128, 128, 255});
        const Painter both = flatColour({129, 129, 129, 254});
        for (const QString limit : {"max-flip=0.05", "max-bias=3%"}) {
            const QString option = "--" + QString(limit).replace('=', ' ');
            QVERIFY(passesWith(opaque, flatColour({129, 129, 129, 255}), UInt8, option, 4));
            QVERIFY(!passesWith(opaque, both, UInt8, option, 4));
            QVERIFY(!passesWith(opaque, both, UInt8, option + " --channel A", 4));
            QVERIFY(!passesWith(opaque, both, UInt8, option + " --per-channel R:abs=9", 4));
            QVERIFY(passesWith(opaque, both, UInt8, option + " --per-channel A:abs=1", 4));
            QVERIFY(passesWith(opaque, both, UInt8, option + " --per-channel A:" + limit, 4));
        }
    }

    void aRuleForOneChannelDoesNotSplitTheColour()
    {
        const auto meanWith = [](const QString& arguments) {
            return compared(paint({24, 24}, 3, noise(1)), paint({24, 24}, 3, noise(2)), arguments)
                .metrics.at("flip_mean");
        };
        QCOMPARE(meanWith("--max-flip 0.1 --per-channel G:abs=1"), meanWith("--max-flip 0.1"));
    }

    void limitsAreSpelledAsTheyWereGiven()
    {
        QCOMPARE(shellLine(toArguments(
                     optionsOf("--max-bias 0.7% --max-flip max=0.3 --max-flip mean=0.1"))),
                 "--max-flip 0.1 --max-flip max=0.3 --max-bias 0.7%");
        for (const char* wrong : {"--max-flip p50=0.1", "--max-flip 2", "--max-flip 5%",
                                  "--max-bias 0.5", "--ppd 0", "--delta-e -1"})
            QVERIFY2(!errorOf([&] { std::ignore = optionsOf(wrong); }).isEmpty(), wrong);
    }

    void ciede2000EqualsSharmasTable()
    {
        std::ifstream table(m_shared.filePath("flip/ciede2000.csv").toStdString());
        std::string heading;
        if (!std::getline(table, heading))
            QSKIP("Sharma's table is absent");
        int rows = 0;
        for (std::string line; std::getline(table, line); ++rows) {
            Errors v;
            for (const QString& cell : QString::fromStdString(line).split(','))
                v.push_back(cell.toDouble());
            const kernels::math::Lab first{v.at(0), v.at(1), v.at(2)};
            const kernels::math::Lab second{v.at(3), v.at(4), v.at(5)};
            QVERIFY2(std::abs(ciede2000(first, second) - v.at(6)) < 1e-4 &&
                         std::abs(ciede2000(second, first) - v.at(6)) < 1e-4,
                     line.c_str());
        }
        QCOMPARE(rows, 34);
    }

    void deltaEExcusesWhatItsMapSays()
    {
        constexpr Size size{300, 40};
        const Painter near = [](Index x, Index y, int c) {
            return noise(1, 240)(x, y, c) + noise(2, 9)(x, y, c);
        };
        const AlignedPair pair = alignImages(paint(size, 3, noise(1, 240)), paint(size, 3, near));
        const Mapped found =
            runOn(onCuda(), [&](auto& context) { return mapOf(context, "delta-e", pair); });
        const PairResult result = compared(pair, optionsOf("--delta-e 2"));
        QCOMPARE(result.metrics.at("delta_e_max"), std::ranges::max(found.map));
        const auto above = [&](double limit) {
            return std::ranges::count_if(found.map, [=](double error) { return error > limit; });
        };
        QVERIFY(result.excused > 1000 && result.differing > 1000);
        QVERIFY(result.differing >= above(2.0001) && result.differing <= above(1.9999));

        // Black against white is 100, and red against green 86.61.
        QVERIFY(passesWith(constant(0), constant(255), UInt8, "--delta-e 100.001"));
        QVERIFY(!passesWith(constant(0), constant(255), UInt8, "--delta-e 99.999"));
        QVERIFY(passesWith(flatColour({1, 0, 0}), flatColour({0, 1, 0}), Float, "--delta-e 86.62"));
        QVERIFY(!passesWith(flatColour({1, 0, 0}), flatColour({0, 1, 0}), Float, "--delta-e 86.6"));
        QVERIFY(!passesWith(constant(2), constant(20), Float, "--delta-e 5"));
        QVERIFY(
            !passesWith(constant(255), flatColour({255, 255, 255, 254}), UInt8, "--delta-e 5", 4));
        QVERIFY(passesWith(constant(255), flatColour({252, 252, 252, 254}), UInt8,
                           "--delta-e 5 --abs 1", 4));
    }

private:
    QDir m_shared{qEnvironmentVariable("DELTASCOPE_SHARED_DIR")};
};

QTEST_APPLESS_MAIN(ColourTest)
#include "colour_test.moc"
