// Noise told from bias, on seeded renders.

#include "core/base/text.h"
#include "core/engine/shared_reference.h"
#include "core/model/metrics/noise.h"
#include "core/report/wording.h"
#include "core/suite/approval.h"
#include "core/suite/candidates.h"
#include "core/suite/runner.h"
#include "tests/core/images.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <fstream>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

using Kind = Diagnosis::Kind;

/// How a renderer's noise looks.
struct Grain {
    double strength = 0.2; ///< The standard deviation, as a share of the light.
    double fireflies = 0;  ///< The share of pixels that are 100 times too bright.
    bool blackBackground = false;
    int filterWidth = 1; ///< Of a box that spreads each sample over its neighbours.
};

constexpr Size frame{96, 96};

/// A ramp with a brighter disc. `gain` multiplies the light.
Image render(unsigned seed, const Grain& grain = {}, const Painter& gain = constant(1))
{
    std::mt19937 random(seed);
    const auto uniform = [&] { return (static_cast<double>(random()) + 0.5) / 0x1p32; };
    const Index step = frame.width + grain.filterWidth;
    std::vector<double> samples(step * step);
    for (double& sample : samples)
        sample = uniform() < grain.fireflies ? 100 : 1 - grain.strength * (1 + std::log(uniform()));

    kernels::HostBuffer<float> pixels(frame, 3);
    for (Index i = 0; i < frame.area(); ++i) {
        const Index x = i % frame.width;
        const Index y = i / frame.width;
        double sum = 0;
        for (int k = 0; k < grain.filterWidth * grain.filterWidth; ++k)
            sum += samples[(y + k / grain.filterWidth) * step + x + k % grain.filterWidth];
        const double background = grain.blackBackground ? 0 : 0.1 + 0.002 * static_cast<double>(x);
        const double light = (x - 50) * (x - 50) + (y - 45) * (y - 45) < 900 ? 0.8 : background;
        for (int c = 0; c < 3; ++c)
            pixels.view().pixel(x, y)[c] =
                static_cast<float>(light * (1 - 0.2 * c) * gain(x, y, c) * sum /
                                   (grain.filterWidth * grain.filterWidth));
    }
    return {"render", "PFM", {pageOf(Pixels(std::move(pixels)), SampleType::Float)}};
}

Painter gainWithin(Rect box, double gain)
{
    return [=](Index x, Index y, int) { return contains(box, {x, y}) ? gain : 1; };
}

void writePfm(const std::filesystem::path& file, const Image& image)
{
    const auto rows = image.pages[0].groups[0].pixels.bytes();
    std::ofstream out(file, std::ios::binary);
    out << fmt::format("PF\n{} {}\n-1.0\n", frame.width, frame.height);
    for (Index y = rows.height - 1; y >= 0; --y)
        out.write(reinterpret_cast<const char*>(rows.row(y)), rows.width);
}

} // namespace

class NoiseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void anotherSeedSeldomRaisesAnAlarm_data()
    {
        QTest::addColumn<Grain>("grain");
        QTest::newRow("plain") << Grain{};
        QTest::newRow("fireflies") << Grain{.fireflies = 0.002};
        QTest::newRow("black background") << Grain{.blackBackground = true};
        QTest::newRow("correlated") << Grain{.filterWidth = 3};
        QTest::newRow("all at once") << Grain{0.2, 0.002, true, 2};
    }

    void anotherSeedSeldomRaisesAnAlarm()
    {
        QFETCH(Grain, grain);
        constexpr int pairs = 2000;
        int inBlocks = 0;
        int outsideInterval = 0;
        int noisier = 0;
        runOn(onCuda(), [&]<Memory M>(kernels::Context<M>& context) {
            const auto resident = [&](int seed) {
                return Resident<M>(context, render(seed, grain).pages[0].groups[0].pixels);
            };
            Resident<M> reference = resident(0);
            for (int seed = 1; seed <= pairs; ++seed) {
                Resident<M> test = resident(seed);
                constexpr auto linear = kernels::Transfer::Linear;
                const NoiseAnalysis noise(kernels::noiseCells<M>(
                    context, {reference.view(), test.view(), 1, linear, linear}));
                inBlocks += noise.provenInBlocks() > 0 ? 1 : 0;
                outsideInterval += std::abs(noise.bias()) > noise.margin() ? 1 : 0;
                noisier += noise.noiseRatio() > mostNoiseRatio ? 1 : 0;
                reference = std::move(test);
            }
        });
        qInfo("Of %d pairs: %d with a biased block, %d outside the interval, %d noisier", pairs,
              inBlocks, outsideInterval, noisier);
        QVERIFY(inBlocks <= pairs / 1000 && noisier == 0);
        // 1 % are expected, and twice as many would be chance once in 10,000 runs.
        QVERIFY(outsideInterval <= pairs / 50);
    }

    void noiseIsNamedAndItsSuggestionPasses()
    {
        const AlignedPair pair = alignImages(render(1), render(2));
        const PairResult result = compared(pair);
        QCOMPARE(result.diagnosis.value().kind, Kind::Noise);
        QVERIFY(result.metrics.at("bias_low") < 0 && result.metrics.at("bias_high") > 0);
        QVERIFY(std::abs(result.metrics.at("noise_ratio") - 1) < 0.1);
        QCOMPARE(shellLine(toArguments(result.suggestion.value())), "--max-bias 5%");
        QCOMPARE(compared(pair, *result.suggestion).verdict, Verdict::Pass);
        Options tight;
        tight.limits["bias"] = 100 * std::abs(result.metrics.at("bias")) + 0.01;
        QVERIFY(compared(pair, tight).reasons.at(0).find("too noisy") != std::string::npos);
    }

    void aGainIsMeasured()
    {
        const AlignedPair pair = alignImages(render(1), render(2, {}, constant(1.05)));
        const PairResult result = compared(pair, optionsOf("--max-bias 3%"));
        QCOMPARE(result.verdict, Verdict::Fail);
        QVERIFY(result.diagnosis.value().kind == Kind::Bias && !result.suggestion);
        QVERIFY(result.metrics.at("bias_low") < 0.05 && result.metrics.at("bias_high") > 0.05);
        QCOMPARE(compared(pair, optionsOf("--max-bias 8%")).verdict, Verdict::Pass);
    }

    void aBiasedBlockIsTheRegion()
    {
        constexpr Rect box{37, 29, 15, 15};
        for (const char* arguments : {"", "--max-bias 5%"}) {
            const PairResult result =
                compared(render(1), render(2, {}, gainWithin(box, 1.5)), arguments);
            QCOMPARE(result.verdict, Verdict::Fail);
            QVERIFY(result.diagnosis.value().sentence.find("brighter in a ") != std::string::npos);
            const Rect found = result.image().regions.at(0).box;
            QVERIFY(contains(found, {44, 36}) && found.width <= 40 && found.height <= 40);
        }
        QCOMPARE(compared(render(1), render(2, {}, gainWithin(box, 1.5)),
                          "--max-bias 5% --ignore 37,29,15,15")
                     .verdict,
                 Verdict::Pass);
    }

    void theMapHasOnlyTheBiasedBlocks()
    {
        const Painter gain = [](Index x, Index y, int c) {
            return gainWithin({8, 8, 16, 16}, 1.6)(x, y, c) *
                   gainWithin({72, 72, 16, 16}, 0.5)(x, y, c);
        };
        runOn(onCuda(), [&]<Memory M>(kernels::Context<M>& context) {
            const ImageComparer<M> images(alignImages(render(1), render(2, {}, gain)));
            kernels::Buffer<float, M> map(frame);
            const Options options;
            MetricInput<M> input =
                images.layer(0, 0).metricInput(context, {}, kernels::allChannels, 1, options);
            input.map = map.view();
            std::ignore = metricLimitedBy("max-bias")->measure(input);
            kernels::HostBuffer<float> storage;
            const auto values = onHost(context, input.map.readOnly(), storage);
            QVERIFY(std::abs(*values.pixel(16, 16) - 0.6) < 0.2 &&
                    std::abs(*values.pixel(80, 80) + 0.5) < 0.2);
            QVERIFY(*values.pixel(50, 45) == 0 && *values.pixel(80, 16) == 0);
        });
    }

    void aNanDoesNotHideThatTheRestIsNoise()
    {
        const PairResult result =
            compared(render(1), render(2, {}, gainWithin({20, 30, 1, 1}, std::nan(""))), "");
        QVERIFY2(result.diagnosis.value().sentence.starts_with(
                     "The test has a new NaN in R, G, B, first at (20, 30). Apart from that, the "
                     "difference is consistent with noise"),
                 result.diagnosis.value().sentence.c_str());
    }

    void aSeamOfOnePixelIsNoNoise()
    {
        for (const Rect seam : {Rect{91, 0, 1, 96}, Rect{0, 8, 96, 1}}) {
            const PairResult result =
                compared(render(1, {0.1}), render(2, {0.1}, gainWithin(seam, 0)), "--max-bias 2%");
            QCOMPARE(result.verdict, Verdict::Fail);
            QVERIFY(!isEmpty(intersection(result.image().regions.at(0).box, seam)));
        }
    }

    void oneFireflyIsNoBias()
    {
        const PairResult result =
            compared(render(1), render(2, {}, gainWithin({51, 44, 1, 1}, 2000)), "--max-bias 1%");
        QVERIFY(QString::fromStdString(result.reasons.at(0)).contains("too noisy to prove"));
        QVERIFY(result.diagnosis && result.diagnosis->kind == Kind::Noise);
        QVERIFY(QString::fromStdString(result.diagnosis->sentence)
                    .contains("near (52, 44), such as a firefly"));
    }

    void moreNoiseIsMeasured()
    {
        const PairResult result = compared(render(1, {0.05}), render(2, {0.25}), "--max-bias 5%");
        QVERIFY(result.verdict == Verdict::Fail && result.diagnosis.value().kind == Kind::Noisier);
        QVERIFY(std::abs(result.metrics.at("noise_ratio") - 5) < 1);
        QCOMPARE(compared(render(1, {0.25}), render(2, {0.05}), "--max-bias 5%").verdict,
                 Verdict::Pass);
    }

    void whatIsNotNoiseIsNotExcused()
    {
        // The luminance stays, but red and blue change.
        const Painter tint = [](Index, Index, int c) { return std::array{0.95, 1.0, 1.245}[c]; };
        QCOMPARE(compared(render(1), render(2, {}, tint), "--max-bias 5%").verdict, Verdict::Fail);
        for (const double gain : {0.0, 2.0}) {
            const PairResult result =
                compared(render(1, {0}), render(1, {0}, gainWithin({43, 43, 10, 10}, gain)),
                         "--max-bias 10%");
            QCOMPARE(result.verdict, Verdict::Fail);
            QVERIFY(!result.diagnosis || !speaksOfNoise(result.diagnosis->kind));
        }
        QCOMPARE(compared(render(1, {}, constant(0)), render(2), "--max-bias 100%").verdict,
                 Verdict::Fail);
        QCOMPARE(compared(render(1), render(1, {}, constant(1.002)), "--max-bias 0.5%").verdict,
                 Verdict::Pass);
    }

    void aGlitchComesFirstAmongNoisyCandidates()
    {
        const QTemporaryDir temporary;
        const std::filesystem::path folder = temporary.path().toStdString();
        writePfm(folder / "reference.pfm", render(0));
        for (unsigned i = 1; i <= 48; ++i)
            writePfm(
                folder / fmt::format("{:02}.pfm", i),
                render(i, {.fireflies = 0.0005}, gainWithin({61, 13, 15, 15}, i == 31 ? 1.5 : 1)));
        std::ofstream(folder / "render.log") << "Done";
        const Search search{{folder / "reference.pfm", folder}};
        QVERIFY(namesCandidates(search.paths));
        const Suite suite = discoverCandidates(search);
        QVERIFY(suite.entries.size() == 48 && suite.skipped.size() == 1);
        std::vector<PairResult> results(48);
        runSuite(suite.entries, {onCuda() ? Backend::Cuda : Backend::Cpu},
                 [&](std::size_t i, PairResult result) { results[i] = std::move(result); });
        QCOMPARE(worstFirst(results).front()->name, "31.pfm");
        QCOMPARE(results[0].referenceHash, hashOfFile(folder / "reference.pfm"));

        const Changes changes = approve(suite.info, std::span(results).first(2));
        QVERIFY(changes.done.empty() && changes.refused.size() == 2);

        // The reference is not read again, and its samples are one copy on the back end.
        std::filesystem::remove(folder / "reference.pfm");
        runOn(onCuda(), [&]<Memory M>(kernels::Context<M>&) {
            const auto comparer = [&](const char* name) {
                return ImageComparer<M>(
                    *suite.entries[0].shared->pairWith(Input(folder / name), {}).images());
            };
            using Samples = kernels::View<const float, M>;
            const ImageComparer<M> first = comparer("01.pfm");
            QVERIFY(std::get<Samples>(first.layer(0, 0).reference).data ==
                    std::get<Samples>(comparer("02.pfm").layer(0, 0).reference).data);
        });
    }
};

QTEST_APPLESS_MAIN(NoiseTest)
#include "noise_test.moc"
