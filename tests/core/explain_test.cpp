#include "core/base/text.h"
#include "core/image/explain/explain.h"
#include "core/image/read/read_image.h"
#include "tests/core/images.h"

#include <cmath>
#include <numeric>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

constexpr Size size{64, 48};

double texture(Index x, Index y, int channel)
{
    return noise(1, 200)(x + 100, y + 100, channel);
}

std::string diagnosisOf(const Image& reference, const Image& test)
{
    const PairResult result = compared(reference, test);
    // Random textures that do not match are noise to each other.
    return result.diagnosis && !speaksOfNoise(result.diagnosis->kind) ? result.diagnosis->sentence
                                                                      : "";
}

/// Of a change to the texture.
std::string diagnosisOf(const Painter& painter, Size testSize = size)
{
    return diagnosisOf(paint(size, 4, texture), paint(testSize, 4, painter));
}

Image block(Rect box)
{
    return paint(size, 3, [=](Index x, Index y, int) { return contains(box, {x, y}) ? 0 : 255; });
}

std::string suggestionFor(const Image& reference, const Image& test, const QString& arguments = {})
{
    const PairResult result = compared(reference, test, arguments);
    return result.suggestion ? shellLine(toArguments(*result.suggestion)) : "none";
}

} // namespace

class ExplainTest : public QObject {
    Q_OBJECT

private slots:
    void changesOfPlace()
    {
        QCOMPARE(diagnosisOf([](Index x, Index y, int c) { return texture(x - 3, y + 2, c); }),
                 "The image moved by (3, -2).");
        QCOMPARE(diagnosisOf(block({10, 10, 20, 5}), block({12, 10, 20, 5})),
                 "The content of the box 10,10,22,5 moved by (2, 0).");
        QCOMPARE(diagnosisOf([](Index x, Index y, int c) { return texture(x, 47 - y, c); }),
                 "The image is flipped top to bottom.");
        QCOMPARE(diagnosisOf([](Index x, Index y, int c) { return texture(63 - x, y, c); }),
                 "The image is flipped left to right.");
    }

    void changesOfRowsAndSize()
    {
        const auto inserted = [](Index x, Index y, int c) {
            return y < 20 ? texture(x, y, c) : y < 23 ? 0 : texture(x, y - 3, c);
        };
        const auto removed = [](Index x, Index y, int c) { return texture(x, y + (y >= 9), c); };
        QCOMPARE(diagnosisOf(inserted, {64, 51}),
                 "3 rows were inserted at y = 20, and the rest moved down. Nothing else changed.");
        QCOMPARE(diagnosisOf(inserted),
                 "3 rows were inserted at y = 20, and the rest moved down. 3 rows left the page at "
                 "the bottom. Nothing else changed.");
        QCOMPARE(diagnosisOf(removed, {64, 47}),
                 "1 row was removed at y = 9, and the rest moved up. Nothing else changed.");
        QCOMPARE(diagnosisOf(removed), "1 row was removed at y = 9, and the rest moved up. 1 row "
                                       "entered the page at the bottom. Nothing else changed.");
        // A plain background fits any number of inserted rows, and so proves none.
        const auto dot = compared(paint({8, 8}, 1, constant(0)),
                                  paint({8, 8}, 1, except(constant(0), {0, 0}, 0, 99)));
        QVERIFY(!dot.diagnosis || dot.diagnosis->kind != Diagnosis::Kind::RowsInserted);
        QCOMPARE(diagnosisOf(texture, {60, 48}),
                 "The size changed from 64x48 to 60x48, and the overlap is unchanged.");
    }

    void changesOfValue()
    {
        const auto mapped = [](const std::function<double(double, int)>& map) {
            return diagnosisOf([&](Index x, Index y, int c) { return map(texture(x, y, c), c); });
        };
        QCOMPARE(mapped([](double v, int c) { return c < 3 ? std::min(v + 70, 255.0) : v; }),
                 "The test has a constant offset of +70 in R, G, B.");
        QCOMPARE(mapped([](double v, int c) { return c < 2 ? std::max(v - 2 - c, 0.0) : v; }),
                 "The test has a constant offset of -2 in R, -3 in G.");
        QCOMPARE(mapped([](double v, int c) { return c == 0 ? std::round(v * 1.1) : v; }),
                 "The test has a constant gain of 1.1 in R.");
        QCOMPARE(mapped([](double v, int c) { return c == 3 ? 255 : v; }), "Only alpha differs.");
        QCOMPARE(mapped([](double v, int) { return v - std::fmod(v, 2); }),
                 "Only rounding differs: no sample is off by more than one level.");
        QCOMPARE(
            diagnosisOf([](Index x, Index y, int c) { return texture(x, y, c % 2 ? c : 2 - c); }),
            "The channels R and B are swapped.");
    }

    void changesOfFloats()
    {
        const auto floats = [](const Painter& painter) {
            return diagnosisOf(paint(size, 1, texture, SampleType::Float),
                               paint(size, 1, painter, SampleType::Float));
        };
        QCOMPARE(floats([](Index x, Index y, int c) { return texture(x, y, c) + 0.1; }),
                 "The test has a constant offset of +0.1 in Y.");
        QCOMPARE(floats([](Index x, Index y, int c) { return texture(x, y, c) * 1.01; }),
                 "The test has a constant gain of 1.01 in Y.");
        QCOMPARE(floats(except(except(texture, {9, 9}, 0, INFINITY), {20, 3}, 0, NAN)),
                 "The test has a new NaN in Y, first at (20, 3).");
    }

    void oneExceptionRefutesADiagnosis()
    {
        const std::array<Painter, 3> nearly{
            [](Index x, Index y, int c) { return texture(x, y, c) + 9; },
            [](Index x, Index y, int c) { return texture(x, 47 - y, c); },
            [](Index x, Index y, int c) { return texture(x, y, c % 2 ? c : 2 - c); }};
        for (const Painter& painter : nearly)
            QCOMPARE(diagnosisOf(except(painter, {30, 31}, 0, 255)), "");
        QCOMPARE(diagnosisOf(block({10, 10, 5, 5}), block({})), "");
        QCOMPARE(diagnosisOf(block({}), block({0, 10, 64, 2})), "");
        QCOMPARE(diagnosisOf(block({10, 10, 5, 5}), block({10, 10, 6, 5})), "");
    }

    void suggestionsAreNarrow()
    {
        const Image reference = paint(size, 1, texture);
        const auto edge = [](double grey) {
            return paint(size, 1, [=](Index x, Index y, int) {
                return x == 5 ? grey + static_cast<double>(y % 2) * grey / 3 : x < 5 ? 0 : 255;
            });
        };
        const Painter brighter = [](Index x, Index y, int c) { return texture(x, y, c) + 7; };
        QCOMPARE(suggestionFor(reference, paint(size, 1, brighter)), "--abs 7");
        QCOMPARE(
            suggestionFor(reference, paint(size, 1, except(texture, {1, 1}, 0, 255)), "--abs 1"),
            "none");
        QCOMPARE(suggestionFor(paint(size, 1, constant(0)), paint(size, 1, constant(255))), "none");
        const auto floats = [](double gain) {
            return paint(
                size, 3, [=](Index x, Index y, int c) { return texture(x, y, c) * gain; },
                SampleType::Float);
        };
        QCOMPARE(suggestionFor(floats(1), floats(1.05)), "--rel 0.051");
        QCOMPARE(suggestionFor(floats(1), floats(1.05), "--per-channel R:rel=0.01"), "none");
        QCOMPARE(suggestionFor(floats(1), floats(2)), "none");
        QCOMPARE(suggestionFor(reference, paint({62, 49}, 1, texture)), "--size-slack 2");
        QCOMPARE(suggestionFor(block({9, 9, 5, 5}), block({9, 11, 5, 5})), "--shift 2");
        QCOMPARE(suggestionFor(edge(60), edge(90)), "--ignore-antialiasing");
        QCOMPARE(suggestionFor(paint(size, 2, constant(0)),
                               paint(size, 2, except(constant(0), {1, 1}, 0, 9))),
                 "--ignore-hidden");
        QCOMPARE(suggestionFor(reference, paint(size, 1, constant(NAN), SampleType::Float)),
                 "none");
    }

    void regionsComeWorstFirst()
    {
        const Painter two = [](Index x, Index y, int) {
            return contains({2, 3, 10, 4}, {x, y}) ? 5 : contains({50, 40, 2, 1}, {x, y}) ? 9 : 0;
        };
        const PairResult result = compared(paint(size, 1, constant(0)), paint(size, 1, two));
        QCOMPARE(result.image().regions.size(), 2U);
        QCOMPARE(result.image().regions[0].box, (Rect{50, 40, 2, 1}));
        QCOMPARE(result.image().regions[0].maxError, 9);
        QCOMPARE(result.image().regions[1].box, (Rect{2, 3, 10, 4}));
        QCOMPARE(result.image().regions[1].differing, 40);
    }

    void aRegionNamesItsFirstWorstPixelThatDiffers()
    {
        const Painter ties = except(except(constant(5), {70, 40}, 1, 9), {3, 41}, 0, 9);
        const Painter hidden = except(except(ties, {1, 1}, 0, 200), {2, 2}, 2, 200);
        for (const SampleType type : {SampleType::UInt8, SampleType::Float}) {
            const PairResult result =
                compared(paint({90, 99}, 3, constant(0), type), paint({90, 99}, 3, hidden, type),
                         "--ignore 1,1,1,1 --channel R --channel G");
            QCOMPARE(result.image().regions.size(), 1U);
            QCOMPARE(result.image().regions[0].at, (Point{70, 40}));
            QCOMPARE(result.image().regions[0].maxError, 9);
        }
    }

    void scatteredNoiseGivesFewRegions()
    {
        const Painter specks = [](Index x, Index y, int) { return noise(5, 999)(x, y, 0) == 0; };
        const PairResult result =
            compared(paint({1500, 900}, 1, constant(0)), paint({1500, 900}, 1, specks));
        QVERIFY(result.differing > 1000);
        QVERIFY(result.image().regions.size() <= maxRegionsPerPage);
        Index inRegions = 0;
        for (const Region& region : result.image().regions)
            inRegions += region.differing;
        QCOMPARE(inRegions, result.differing);
    }
};

QTEST_APPLESS_MAIN(ExplainTest)
#include "explain_test.moc"
