#include "core/base/text.h"
#include "core/image/compare/verdict.h"
#include "tests/core/images.h"

#include <cmath>

using namespace deltascope;
using namespace deltascope::testing;
using enum SampleType;

namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Size small{10, 10};

Image withDot(double value, SampleType type = UInt8, double background = 100)
{
    return paint(small, 3, except(constant(background), {4, 5}, 1, value), type);
}

/// Adds a layer of one float channel.
Image withChannel(Image image, const std::string& name, const Painter& painter)
{
    ChannelGroup group = paint(image.pages[0].size, 1, painter, Float).pages[0].groups[0];
    group.names = {name};
    image.pages[0].groups.push_back(group);
    return image;
}

bool passes(const Image& reference, const Image& test, const QString& arguments = {})
{
    return compared(reference, test, arguments).verdict == Verdict::Pass;
}

} // namespace

class TolerancesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void eachLimitIsInclusive_data()
    {
        QTest::addColumn<QString>("enough");
        QTest::addColumn<QString>("tooLittle");
        QTest::newRow("abs") << "--abs 51" << "--abs 50.999";
        QTest::newRow("abs percent") << "--abs 20%" << "--abs 19.999%";
        QTest::newRow("rel") << "--rel 0.51" << "--rel 0.509";
        QTest::newRow("rel-inf") << "--rel-inf 0.51" << "--rel-inf 0.509";
        QTest::newRow("count") << "--max-differing 1" << "--max-differing 0";
        QTest::newRow("share") << "--max-differing 1%" << "--max-differing 0.999%";
        QTest::newRow("no sum") << "--abs 1 --rel 0.51" << "--abs 30 --rel 0.3 --rel-inf 0.3";
        QTest::newRow("yiq") << "--yiq 0.2" << "--yiq 0.1";
        QTest::newRow("either rule") << "--yiq 0.1 --abs 51" << "--yiq 0.1 --abs 50";
        QTest::newRow("channel") << "--channel R --channel B" << "--channel R --channel G";
        QTest::newRow("roi") << "--roi 0,0,4,99 --roi 5,0,9,9" << "--roi 0,0,1,1 --roi 4,5,1,1";
        QTest::newRow("ignore") << "--roi 3,3,4,4 --ignore 4,5,1,1" << "--ignore 0,0,10,5";
    }

    void eachLimitIsInclusive()
    {
        QFETCH(QString, enough);
        QFETCH(QString, tooLittle);
        QVERIFY(passes(withDot(100), withDot(151), enough));
        QVERIFY(!passes(withDot(100), withDot(151), tooLittle));
    }

    void excusedPixelsKeepTheirError()
    {
        const PairResult result = compared(withDot(100), withDot(120), "--abs 20");
        QCOMPARE(result.differing, 0);
        QCOMPARE(result.excused, 1);
        const ChannelResult& green = result.channels.at(1);
        QCOMPARE(green.maxError, 20);
        QCOMPARE(green.at, (Point{4, 5}));
        QCOMPARE(green.relativeInfNorm, 0.2);
        QCOMPARE(green.meanError, 0.2);
        QCOMPARE(green.rmsError, 2);
        QCOMPARE(green.psnr, 20 * std::log10(255.0 / 2));
    }

    void nothingButAMaskExcusesNonFiniteValues()
    {
        const Image clean = withDot(0.5, Float, 0.5);
        for (const double bad : {notANumber, infinity, -infinity}) {
            const Image broken = withDot(bad, Float, 0.5);
            const QString everything = "--abs 1e308 --rel 1e308 --rel-inf 1e308 --yiq 1 --shift 3 "
                                       "--ignore-antialiasing --max-differing 100%";
            for (const QString& options : {everything, QString("--min-ssim 0")}) {
                QVERIFY(!passes(clean, broken, options));
                QVERIFY(!passes(broken, clean, options));
            }
            QVERIFY(passes(broken, broken));
            QVERIFY(passes(clean, broken, "--ignore 4,5,1,1"));
        }
    }

    void mixedDepthsAreNormalised()
    {
        const Image bytes = paint(small, 1, noise(1));
        const auto scaled = [&](double factor, SampleType type) {
            return paint(
                small, 3, [&](Index x, Index y, int) { return noise(1)(x, y, 0) * factor / 255; },
                type);
        };
        QVERIFY(passes(bytes, scaled(65535, UInt16)));
        QVERIFY(passes(bytes, scaled(1, Float)));
        QVERIFY(passes(bytes, scaled(1, Double)));
        const PairResult result = compared(withDot(100), withDot(25701, UInt16, 25700));
        QCOMPARE(result.maxError, 1.0 / 65535);
        QCOMPARE(result.notes.size(), 1U);
    }

    void rulesForColourSpareOtherChannels()
    {
        const Image clear = paint(small, 4, constant(0));
        const Image tinted = paint(small, 4, except(constant(0), {1, 1}, 0, 9));
        QVERIFY(!passes(clear, tinted));
        QVERIFY(passes(clear, tinted, "--ignore-hidden"));
        QVERIFY(
            !passes(clear, paint(small, 4, except(constant(0), {1, 1}, 3, 1)), "--ignore-hidden"));
        for (const char* name : {"Z", "diffuse.R", "Y"})
            QVERIFY(!passes(withChannel(clear, name, constant(0)),
                            withChannel(clear, name, constant(0.001)),
                            "--ignore-hidden --yiq 1 --ignore-antialiasing"));
    }

    void aLoneChannelFailsUnlessItIsOfNoInterest()
    {
        const Image deep = withChannel(withDot(1), "Z", constant(0));
        QVERIFY(!passes(deep, withDot(1), "--max-differing 100%"));
        QVERIFY(!passes(withDot(1), deep, "--channel Z"));
        QVERIFY(passes(deep, withDot(1), "--channel R"));
    }

    void aShiftNeedsAMatchBothWaysAndInAllLayers()
    {
        const auto dotAt = [](Index x) {
            return paint(small, 1, except(constant(0), {x, 4}, 0, 9));
        };
        QVERIFY(passes(dotAt(3), dotAt(4), "--shift 1"));
        QVERIFY(!passes(dotAt(3), dotAt(5), "--shift 1"));
        QVERIFY(!passes(dotAt(3), dotAt(99), "--shift 9"));
        QVERIFY(!passes(dotAt(99), dotAt(3), "--shift 9"));
        const Painter depth = except(constant(0), {3, 4}, 0, 1);
        QVERIFY(!passes(withChannel(dotAt(3), "Z", depth), withChannel(dotAt(4), "Z", depth),
                        "--shift 1"));
    }

    void antialiasingIsASlopeBetweenFlatAreas()
    {
        const auto edge = [](double between) {
            return paint(small, 3, [=](Index x, Index, int) {
                return x == 5 ? between : x < 5 ? 0 : 255;
            });
        };
        QCOMPARE(compared(edge(100), edge(150), "--ignore-antialiasing").excused, 10);
        QVERIFY(!passes(edge(0), edge(255), "--ignore-antialiasing"));
    }

    void sizesNeedTheirOwnSlack()
    {
        const Image wider = paint({12, 9}, 3, constant(100));
        QVERIFY(!passes(withDot(100), wider, "--size-slack 1 --max-differing 100%"));
        QVERIFY(!passes(withDot(100), wider, "--min-ssim 0"));
        QVERIFY(passes(withDot(100), wider, "--size-slack 2"));
        QCOMPARE(compared(withDot(100), wider).compared, 90);
    }

    void errorsAreMeasuredFromTheEnvelope()
    {
        const auto judged = [](const Image& reference, const Image& other, const Image& test) {
            Options options;
            options.alsoAccept = {other.name};
            return compared(alignImages(reference, test, {&other, 1}), options);
        };
        QCOMPARE(judged(withDot(100), withDot(140), withDot(120)).excused, 1);
        QCOMPARE(judged(withDot(100), withDot(140), withDot(120)).verdict, Verdict::Pass);
        QCOMPARE(judged(withDot(100), withDot(140), withDot(97)).maxError, 3);
        QCOMPARE(judged(withDot(100), withDot(140), withDot(150)).relativeInfNorm, 0.1);
        QCOMPARE(judged(withDot(100), withDot(140 * 257, UInt16, 25700), withDot(150)).maxError,
                 10);
        const auto floats = [](double dot) { return withDot(dot, Float, 0); };
        QCOMPARE(judged(floats(1), floats(infinity), floats(5)).maxError, 4);
        QCOMPARE(judged(floats(1), floats(2), floats(notANumber)).nonFinite, 1);
        QCOMPARE(judged(floats(1), floats(notANumber), floats(notANumber)).verdict, Verdict::Pass);
        QVERIFY(errorOf([&] {
                    judged(withDot(1), paint({3, 3}, 3, constant(0)), withDot(1));
                }).contains("3x3"));
    }

    void ssimEqualsScikitImages()
    {
        // structural_similarity(reference, test, data_range=255) in scikit-image 0.19.3.
        constexpr double expected = 0.9102112119637554;
        for (const SampleType type : {UInt8, UInt16, Double}) {
            const auto pattern = [&](Index divisor) {
                const auto painter = [&](Index x, Index y, int) {
                    const Index level =
                        (x * 7 + y * 13 + x * y) % 256 / ((x + y) % 5 ? 1 : divisor);
                    return static_cast<double>(level) * fullScale(type) / 255;
                };
                return paint({41, 150}, 1, painter, type);
            };
            QVERIFY(std::abs(compared(pattern(1), pattern(2)).metrics.at("ssim") - expected) <
                    1e-12);
        }
    }

    void ssimTakesThePlaceOfTheCount()
    {
        QVERIFY(passes(withDot(100), withDot(101), "--min-ssim 0.99"));
        QVERIFY(!passes(withDot(100), withDot(200), "--min-ssim 0.99 --max-differing 5"));
        QVERIFY(passes(withDot(100), withDot(200), "--min-ssim 1 --ignore 4,5,1,1"));
        QVERIFY(!passes(withDot(0, Double, 0), withDot(1e-20, Double, 0), "--min-ssim 1"));
        QVERIFY(!passes(withDot(0, Double, 0), withDot(1e300, Double, 0), "--min-ssim 0.5"));
    }

    void comparingNothingIsAnError()
    {
        const auto errorWith = [](const Image& image, const QString& arguments) {
            return errorOf([&] { std::ignore = compared(image, image, arguments); });
        };
        QVERIFY(errorWith(withDot(1), "--roi 10,0,5,5").contains("nothing to compare"));
        QVERIFY(errorWith(withDot(1), "--channel R --channel Q").contains("one of R, G, B"));
        QVERIFY(errorWith(paint({6, 9}, 1, noise(1)), "--min-ssim 0.5").contains("7x7"));
    }

    void theGpuPaysInStepWithWhatTheCpuMustMeasure()
    {
        const auto cores = [](Index changedRows, const QString& arguments) {
            const auto rows = [&](Index, Index y, int) { return y < changedRows ? 255 : 0; };
            return coresToMatchCuda(
                alignImages(paint({256, 256}, 1, constant(0)), paint({256, 256}, 1, rows)),
                optionsOf(arguments), {});
        };
        const double whole = cores(256, "--min-ssim 0.9");
        QVERIFY(whole > 0 && whole < 1);
        QCOMPARE(cores(64, "--min-ssim 0.9"), whole / 4);
        QVERIFY(cores(0, "--min-ssim 0.9") == 0);
        QVERIFY(cores(256, "--abs 3") == 0);
        // Under a mask the CPU cannot skip what is equal.
        QCOMPARE(cores(64, "--min-ssim 0.9 --ignore 0,0,9,9"), whole);
    }

    /// A disc and a slanted line with smooth edges, a tinted strip and a fading one. The test is
    /// drawn half a pixel to the right. The counts are those of pixelmatch 5.3.0.
    void countsEqualPixelmatchs()
    {
        const auto scene = [](Index nudge) {
            return paint({96, 64}, 4, [nudge](Index x, Index y, int c) -> double {
                if (c == 3)
                    return y >= 56 ? 255 - x * nudge : 255;
                Index covered = 0;
                for (Index s = 0; s < 16; ++s) {
                    const Index u = 4 * x + s % 4 - nudge;
                    const Index v = 4 * y + s / 4;
                    covered += (u - 120) * (u - 120) + (v - 128) * (v - 128) < 90 * 90 ||
                               std::abs(3 * (u - 300) - v + 100) < 20;
                }
                const Index ground = y < 8 ? 250 - x * nudge * (c + 1) / 4 : 250;
                return (ground * (16 - covered) + (30 + 40 * c) * covered) >> 4;
            });
        };
        for (const auto& [yiq, all, withoutEdges] : {std::tuple("0", 1840, 1303),
                                                     {"0.05", 944, 581},
                                                     {"0.1", 767, 479},
                                                     {"0.3", 250, 118}}) {
            const QString threshold = QString("--yiq ") + yiq;
            QCOMPARE(compared(scene(0), scene(2), threshold).differing, all);
            QCOMPARE(compared(scene(0), scene(2), threshold + " --ignore-antialiasing").differing,
                     withoutEdges);
        }
    }

    void badValuesAreRefused()
    {
        for (const char* arguments :
             {"--abs nan", "--abs inf", "--abs -1", "--abs 1,5", "--abs %", "--rel 5%", "--yiq 10",
              "--max-differing 0.01", "--max-differing 101%", "--roi 1,2,3", "--roi 1,2,3,4,5",
              "--ignore 0,0,0,5", "--shift 1.5", "--shift 65", "--min-ssim 2"})
            QVERIFY2(errorOf([&] { std::ignore = optionsOf(arguments); }).startsWith("--"),
                     arguments);
    }

    void optionsReadBackFromTheirArguments()
    {
        const QString line = "--abs 5% --rel 1e-07 --rel-inf 0.1 --max-differing 3 --channel R "
                             "--channel G --mask m.png --roi 1,2,3,4 --ignore 0,0,1,1 "
                             "--ignore-hidden --yiq 0 --ignore-antialiasing --min-ssim 0.9 "
                             "--shift 2 --size-slack 1 --also-accept a.png";
        QCOMPARE(shellLine(toArguments(optionsOf(line))), line.toStdString());
        QCOMPARE(shellLine(std::vector<std::string>{"it's $x", ""}), R"('it'\''s $x' '')");
    }
};

QTEST_APPLESS_MAIN(TolerancesTest)
#include "tolerances_test.moc"
