#include "core/base/text.h"
#include "core/image/compare/resident.h"
#include "core/report/report.h"
#include "tests/core/images.h"

#include <tbb/task_arena.h>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

constexpr unsigned rounds = 60;

/// A seeded pair over several tiles: flat areas, edges, and changes of every size.
struct Scene {
    explicit Scene(unsigned seed) : random(seed)
    {
        using enum SampleType;
        type = std::array{UInt8, UInt16, Int16, Float, Double}[seed % 5];
        size = {8 + below(300), 8 + below(50)};
        channels = 1 + static_cast<int>(below(4));
        const auto painter = [&, step = fullScale(type) / 256](unsigned changeOneIn) {
            return [=](Index x, Index y, int c) {
                const bool changed = changeOneIn > 0 && noise(seed, changeOneIn)(x, y, 0) == 0;
                const double level = noise(seed, 3)(x / 5, y / 4, c) * 60;
                return step * (level + (changed ? noise(seed + 1, 60)(x, y, c) : 0));
            };
        };
        reference = paint(size, channels, painter(0), type);
        test = paint(size, channels, painter(1 + below(40)), type);
    }

    Index below(Index limit) { return static_cast<Index>(random() % limit); }

    Options someTolerances()
    {
        QString arguments;
        for (const char* option : {"--abs 4%", "--rel 0.2", "--rel-inf 0.1", "--max-differing 9",
                                   "--ignore-hidden", "--yiq 0.05", "--ignore-antialiasing",
                                   "--shift 1", "--roi 2,1,270,40", "--ignore 4,3,20,30"}) {
            if (below(4) == 0)
                arguments += QString(" ") + option;
        }
        if (below(4) == 0)
            arguments += channels < 3 ? " --channel Y" : " --channel G";
        return optionsOf(arguments);
    }

    [[nodiscard]] AlignedPair pair() const { return alignImages(reference, test); }

    std::mt19937 random;
    SampleType type;
    Size size;
    int channels = 1;
    Image reference;
    Image test;
};

/// Everything that must be the same bits everywhere.
std::string fingerprint(PairResult result)
{
    result.backend = Memory::Host;
    for (ChannelResult& channel : result.channels)
        channel.meanError = channel.rmsError = channel.psnr = 0;
    RunInfo run;
    run.time = "2000-01-01T00:00:00Z";
    return jsonReport({&result, 1}, run);
}

std::string fingerprint(Comparison& comparison, const Options& options)
{
    PairResult result = comparison.evaluate(options);
    comparison.explain(
        result, {{Extra::Regions, Extra::Diagnosis, Extra::Difference}, {&allMetrics().front()}});
    return fingerprint(result) + result.image().difference;
}

std::string onOneCpuThread(const AlignedPair& pair, const Options& options)
{
    return tbb::task_arena(1).execute([&] {
        Comparison comparison(loaded(pair));
        return fingerprint(comparison, options);
    });
}

} // namespace

class PropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void anImageEqualsItself()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            Scene scene(seed);
            const Options options = scene.someTolerances();
            // Shared samples may skip the comparison pass, and a copy of them may not.
            for (const Image& same : {scene.test, Scene(seed).test}) {
                const PairResult result = compared(alignImages(scene.test, same), options);
                QCOMPARE(result.verdict, Verdict::Pass);
                QCOMPARE(result.differing + result.excused, 0);
            }
        }
    }

    void oneChangedSampleIsFoundWhereItIs()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            Scene scene(seed);
            const Point at{scene.below(scene.size.width), scene.below(scene.size.height)};
            const auto channel = static_cast<int>(scene.below(scene.channels));
            const Painter before = samplesOf(scene.test);
            const double after =
                before(at.x, at.y, channel) + (isInteger(scene.type) ? 1 : 0x1p-22);
            const PairResult result =
                compared(scene.test, paint(scene.size, scene.channels,
                                           except(before, at, channel, after), scene.type));
            QCOMPARE(result.verdict, Verdict::Fail);
            QCOMPARE(result.differing, 1);
            QCOMPARE(result.channels.at(channel).at, at);
            QCOMPARE(result.image().regions.at(0).box, (Rect{at.x, at.y, 1, 1}));
        }
    }

    void countsEqualAPlainLoop()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            const Scene scene(seed);
            const Painter reference = samplesOf(scene.reference);
            const Painter test = samplesOf(scene.test);
            Index differing = 0;
            for (Index i = 0; i < scene.size.area(); ++i) {
                const Point at{i % scene.size.width, i / scene.size.width};
                bool differs = false;
                for (int c = 0; c < scene.channels; ++c)
                    differs |= std::abs(test(at.x, at.y, c) - reference(at.x, at.y, c)) >
                               std::max(fullScale(scene.type) / 10, reference(at.x, at.y, c) / 4);
                differing += differs && at.x >= 3 ? 1 : 0;
            }
            const Options options = optionsOf("--abs 10% --rel 0.25 --ignore 0,0,3,99");
            QCOMPARE(compared(scene.pair(), options).differing, differing);
        }
    }

    void aWiderToleranceNeverRaisesTheCount()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            Scene scene(seed);
            Options options = scene.someTolerances();
            const std::array<std::function<void()>, 7> widenings{
                [&] { options.abs = {options.abs.value + 3, true}; },
                [&] { options.rel += 0.1; },
                [&] { options.relInf += 0.05; },
                [&] { options.yiq = options.yiq.value_or(0) + 0.03; },
                [&] { options.ignoreAntialiasing = true; },
                [&] { options.ignoreHidden = true; },
                [&] { ++options.shift; }};
            const PairResult narrow = compared(scene.pair(), options);
            widenings[seed % widenings.size()]();
            const PairResult wide = compared(scene.pair(), options);
            QVERIFY(wide.differing <= narrow.differing);
            QCOMPARE(wide.differing + wide.excused, narrow.differing + narrow.excused);
            QCOMPARE(wide.maxError, narrow.maxError);
        }
    }

    void theSuggestionPassesWhenPasted()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            Scene scene(seed);
            Options options = scene.someTolerances();
            if (seed % 6 == 0)
                options.limits["ssim"] = 0.9999;
            const PairResult result = compared(scene.pair(), options);
            if (!result.suggestion)
                continue;
            QVERIFY(result.verdict == Verdict::Fail &&
                    result.suggestion->maxDiffering == options.maxDiffering);
            const std::string line = shellLine(toArguments(*result.suggestion));
            QCOMPARE(compared(scene.pair(), optionsOf(line.c_str())).verdict, Verdict::Pass);
        }
    }

    /// The comparer is reused, so this also shows that no earlier options leave a trace.
    void backEndsAndThreadCountsAgree()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            Scene scene(seed);
            Comparison comparison(loaded(scene.pair()), backendUnderTest());
            for (int edit = 0; edit < 6; ++edit) {
                Options options = scene.someTolerances();
                if (edit % 2 == 1)
                    options.channelRules = {{"[RY]", "abs", "1"}, {"G", "ignore", "0,0,1,1"}};
                QVERIFY(fingerprint(comparison, options) == onOneCpuThread(scene.pair(), options));
            }
        }
    }

    void aShiftCountsWhatAPlainSearchDoes()
    {
        constexpr Size size{70, 40};
        for (unsigned seed = 0; seed < 20; ++seed) {
            // Patches of few levels, so that runs, near misses and repeats are common.
            const auto patches = [](unsigned own) -> Painter {
                return [=](Index x, Index y, int c) {
                    return c == 1 ? noise(own, 9)(x / (1 + own % 7), y / 3, 0) : 0;
                };
            };
            const Painter reference = patches(seed);
            const Painter test = patches(seed + 100);
            const Index shift = 1 + seed % 4;
            const auto isNear = [&](double sample, const Painter& other, Point at) {
                const Rect around = intersection(grown({at.x, at.y, 1, 1}, shift), rectOf(size));
                for (Index i = 0; i < around.size().area(); ++i) {
                    if (std::abs(
                            other(around.x + i % around.width, around.y + i / around.width, 1) -
                            sample) <= seed % 2)
                        return true;
                }
                return false;
            };
            Index differing = 0;
            for (Index i = 0; i < size.area(); ++i) {
                const Point at{i % size.width, i / size.width};
                differing += isNear(reference(at.x, at.y, 1), test, at) &&
                                     isNear(test(at.x, at.y, 1), reference, at)
                                 ? 0
                                 : 1;
            }
            QCOMPARE(compared(paint(size, 3, reference), paint(size, 3, test),
                              QString("--shift %1 --abs %2").arg(shift).arg(seed % 2))
                         .differing,
                     differing);
        }
    }

    void aLargePairIsTheSameOnAnyNumberOfThreads()
    {
        const AlignedPair pair =
            alignImages(paint({900, 700}, 3, noise(1, 9)), paint({900, 700}, 3, noise(2, 9)));
        const Options options = optionsOf("--abs 7 --shift 1");
        Comparison comparison(loaded(pair), backendUnderTest());
        QVERIFY(fingerprint(comparison, options) == onOneCpuThread(pair, options));
    }

    /// The fused pass and normRelInf() are two routes to one figure.
    void thePrimitiveGivesTheNormsOfThePass()
    {
        for (unsigned seed = 0; seed < rounds; ++seed) {
            const Scene scene(seed);
            const std::string channel = scene.pair().pages[0].layers[0].channels[0];
            Options masked;
            masked.roi = {{0, 0, 5, 5}};
            Options chosen;
            chosen.channels = {channel};
            Options both = masked;
            both.channels = chosen.channels;
            const ImageDetails details = compared(scene.pair(), both).image();
            for (const auto& [norms, options] :
                 {std::pair(details.unmasked, chosen), {details.allChannels, masked}}) {
                const PairResult pass = compared(scene.pair(), options);
                QVERIFY(norms->maxError == pass.maxError);
                QVERIFY(norms->relativeInfNorm == pass.relativeInfNorm);
            }
        }
    }

    void aMaskCanBePaintedInPlace()
    {
        runOn(onCuda(), [&]<Memory M>(kernels::Context<M>&) {
            ImageComparer<M> comparer(
                alignImages(paint({40, 40}, 1, constant(1)), paint({40, 40}, 1, constant(2))));
            const auto mask = std::make_shared<Mask>(Size{40, 40});
            Options options;
            options.maskPixels = mask;
            QVERIFY(!errorOf([&] { std::ignore = comparer.compare(options, {}); }).isEmpty());
            for (Index stroke = 1; stroke <= 3; ++stroke) {
                *mask->view().pixel(stroke, 35) = 1;
                comparer.maskPixelsChanged({stroke, 35, 1, 1});
                QCOMPARE(comparer.compare(options, {}).differing, stroke);
            }
            kernels::HostBuffer<kernels::PixelState> storage;
            const auto states = onHost(comparer.context(), comparer.states(0), storage);
            QCOMPARE(*states.pixel(3, 35), kernels::PixelState::Differs);
            QCOMPARE(*states.pixel(4, 35), kernels::PixelState::Same);

            std::stop_source stop;
            stop.request_stop();
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     std::ignore = comparer.compare({}, stop.get_token()));
            QCOMPARE(comparer.compare({}, {}).differing, 1600);
        });
    }
};

QTEST_APPLESS_MAIN(PropertiesTest)
#include "properties_test.moc"
