#include "core/image/read/read_image.h"
#include "core/report/wording.h"
#include "tests/core/images.h"

using namespace deltascope;
using namespace deltascope::testing;

namespace {

/// A picture that is cheap to cut up. A colour is 0xRRGGBB.
struct Canvas {
    Size size;
    std::vector<int> colours = std::vector<int>(size.area(), 0xFFFFFF);

    int& operator[](Point at) { return colours.at(at.y * size.width + at.x); }
    int operator[](Point at) const { return colours.at(at.y * size.width + at.x); }

    static void forEach(Rect box, const std::function<void(Point)>& visit)
    {
        for (Index y = box.y; y < bottomOf(box); ++y) {
            for (Index x = box.x; x < rightOf(box); ++x)
                visit({x, y});
        }
    }

    void paste(const Canvas& from, Rect box, Point shift)
    {
        forEach(intersection(moved(box, shift), rectOf(size)),
                [&](Point at) { (*this)[at] = from[{at.x - shift.x, at.y - shift.y}]; });
    }

    void fill(Rect box, int colour)
    {
        forEach(box, [&](Point at) { (*this)[at] = colour; });
    }

    [[nodiscard]] Image image() const
    {
        kernels::HostBuffer<std::uint8_t> buffer(size, 3);
        for (std::uint8_t* sample = buffer.view().data; const int colour : colours) {
            for (const int bits : {16, 8, 0})
                *sample++ = static_cast<std::uint8_t>(colour >> bits);
        }
        return {"canvas", "PNG", {pageOf(Pixels(std::move(buffer)), SampleType::UInt8)}};
    }
};

/// A web page with a header, a sidebar of 200 columns, a table, cards and a button.
const Canvas& page()
{
    static const Canvas canvas = [] {
        const Pixels pixels = readImage(DELTASCOPE_TEST_DATA "/page.png").pages[0].groups[0].pixels;
        Canvas read{pixels.size()};
        Canvas::forEach(rectOf(read.size), [&](Point at) {
            read[at] = 0;
            for (int c = 0; c < 3; ++c)
                read[at] = read[at] << 8 | static_cast<int>(pixels.sample(at, c));
        });
        return read;
    }();
    return canvas;
}

/// With `count` rows of a pattern inserted at `y`, or rows removed there if it is negative.
Canvas spliced(const Canvas& from, Index y, Index count)
{
    const auto [width, height] = from.size;
    Canvas to{{width, height + count}};
    to.paste(from, {0, 0, width, y}, {});
    const Index rest = y - std::min<Index>(count, 0);
    to.paste(from, {0, rest, width, height - rest}, {0, count});
    Canvas::forEach({0, y, width, count}, [&](Point at) {
        to[at] = (at.x / 7 + (at.y - y) / 3) % 2 ? 0xFFF0C0 : 0x805000;
    });
    return to;
}

Canvas transposed(const Canvas& from)
{
    Canvas to{{from.size.height, from.size.width}};
    Canvas::forEach(rectOf(to.size), [&](Point at) { to[at] = from[{at.y, at.x}]; });
    return to;
}

/// The rows from `top` on, in two parts that trade places.
Canvas swapped(const Canvas& from, Index top, Index first, Index second, Index left = 0)
{
    Canvas to = from;
    to.paste(from, {left, top, from.size.width - left, first}, {0, second});
    to.paste(from, {left, top + first, from.size.width - left, second}, {0, -first});
    return to;
}

PairResult judged(const Canvas& reference, const Canvas& test, const QString& arguments = {})
{
    return compared(reference.image(), test.image(), arguments);
}

QString summary(const Canvas& reference, const Canvas& test, const QString& arguments = {})
{
    return QString::fromStdString(summaryOf(judged(reference, test, arguments).image().changes));
}

Canvas randomlyEdited(std::mt19937& random)
{
    const auto between = [&](Index low, Index high) {
        return std::uniform_int_distribution(low, high)(random);
    };
    Canvas test = page();
    for (Index edits = between(1, 3); edits > 0; --edits) {
        const Index y = between(60, test.size.height - 500);
        switch (between(0, 3)) {
        case 0:
            test = spliced(test, y, between(1, 90));
            break;
        case 1:
            test = spliced(test, y, -between(1, 90));
            break;
        case 2:
            test = swapped(test, y, between(60, 200), between(60, 200), 200 * between(0, 1));
            break;
        default:
            test = transposed(spliced(transposed(test), between(150, 900), between(1, 30)));
        }
    }
    return test;
}

/// Whether the pixel has the colour of a neighbour, as background has.
bool isBackground(const Canvas& canvas, Point at)
{
    bool found = false;
    Canvas::forEach(intersection(grown({at.x, at.y, 1, 1}, 1), rectOf(canvas.size)),
                    [&](Point next) { found |= next != at && canvas[next] == canvas[at]; });
    return found;
}

/// The reference with the changes applied. Where content has left, the background shows.
Canvas rebuilt(const Canvas& reference, const Canvas& test, std::span<const Change> changes)
{
    Canvas built{test.size};
    built.fill(rectOf(built.size), -1);
    built.paste(reference, rectOf(reference.size), {});
    // Changes do not say which colour that is, so it is looked up.
    Canvas::forEach(rectOf(built.size), [&](Point at) {
        const auto hasLeft = [&](const Change& change) { return contains(change.reference, at); };
        if (built[at] != test[at] && isBackground(test, at) &&
            (built[at] < 0 || isBackground(reference, at) || std::ranges::any_of(changes, hasLeft)))
            built[at] = test[at];
    });
    for (const Change& change : changes) {
        if (change.kind == Change::Kind::Moved)
            built.paste(reference, change.reference, change.shift());
        else
            built.paste(test, change.test, {});
    }
    return built;
}

/// With a header that is so much taller.
Canvas withBlankRows(const Canvas& canvas, Index rows)
{
    Canvas taller = spliced(canvas, 56, rows);
    taller.fill({0, 56, taller.size.width, rows}, canvas[{0, 55}]);
    return taller;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void anEditBelowAnInsertionIsItsOwnChange()
    {
        Canvas test = spliced(page(), 56, 48);
        std::ranges::replace(test.colours, 0x2F6FED, 0x3A6FE0);
        const PairResult result = judged(page(), test);
        QCOMPARE(result.diagnosis->kind, Diagnosis::Kind::Layout);
        QCOMPARE(result.diagnosis->sentence,
                 "48 rows were inserted at y = 56, and the rest moved down. 1 other change: a "
                 "colour, from #2f6fed to #3a6fe0, in a 109x36 box at (220, 1431).");
        QVERIFY(!result.suggestion);
    }

    void columnsAreFollowedAsRowsAre()
    {
        QCOMPARE(
            summary(page(), transposed(spliced(transposed(page()), 210, 9))),
            "9 columns were inserted at x = 210, and the rest moved right. Nothing else changed.");
    }

    void aHeaderOnePixelTallerIsOneBlankRow()
    {
        const Canvas test = withBlankRows(page(), 1);
        QCOMPARE(
            summary(page(), test),
            "1 blank row was inserted at y = 56, and the rest moved down. Nothing else changed.");
        QCOMPARE(toArguments(*judged(page(), test).suggestion),
                 (std::vector<std::string>{"--allow-moves", "--size-slack", "1"}));
        QCOMPARE(judged(page(), test, "--allow-moves").verdict, Verdict::Fail);
    }

    void textThatStaysCentredInATallerHeaderHasOnlyMoved()
    {
        const auto withHeader = [](Index height) {
            Canvas canvas{{page().size.width, page().size.height + height - 56}};
            canvas.paste(page(), rectOf(page().size), {0, height - 56});
            canvas.fill({0, 0, canvas.size.width, height}, page()[{2, 2}]);
            canvas.paste(page(), {0, 8, 380, 40}, {0, (height - 56) / 2});
            return canvas;
        };
        const PairResult result = judged(withHeader(56), withHeader(72));
        QVERIFY2(std::ranges::none_of(result.image().changes, &Change::isEdit),
                 summaryOf(result.image().changes).c_str());
    }

    void rowsOfATableThatTradePlacesHaveOnlyMoved()
    {
        Canvas table = page();
        table.fill({200, 300, 900, 300}, 0xFFFFFF);
        for (Index row = 0; row < 5; ++row) {
            table.fill({220, 320 + 41 * row, 800, 1}, 0xDDDDDD);
            Canvas::forEach({260, 335 + 41 * row, 420, 11}, [&](Point at) {
                table[at] = std::minstd_rand(at.x * at.x * 31 + at.y * at.y * 7919)() % 7 < 2
                                ? 0
                                : 0xFFFFFF;
            });
        }
        const Canvas test = swapped(table, 361, 41, 41, 200);
        QVERIFY2(judged(table, test, "--allow-moves").verdict == Verdict::Pass,
                 qPrintable(summary(table, test)));
    }

    void anObjectThatMovedIsNamedWithItsBox()
    {
        Canvas test = page();
        test.fill({220, 1383, 109, 36}, 0xFFFFFF);
        test.paste(page(), {220, 1383, 109, 36}, {300, 4});
        QCOMPARE(summary(page(), test),
                 "A 109x36 block at (220, 1383) moved by (300, 4). Nothing else changed.");
        QCOMPARE(judged(page(), test, "--allow-moves").verdict, Verdict::Pass);
    }

    void allowMovesExcusesNothingButMoves()
    {
        const Canvas traded = swapped(page(), 804, 124, 248, 200);
        QCOMPARE(judged(page(), traded).verdict, Verdict::Fail);
        QCOMPARE(judged(page(), traded, "--allow-moves").verdict, Verdict::Pass);
        QCOMPARE(judged(page(), traded, "--allow-moves --per-channel R:abs=1").verdict,
                 Verdict::Pass);

        Canvas edited = traded;
        edited[{600, 1000}] ^= 1;
        QCOMPARE(judged(page(), edited, "--allow-moves").differing, 1);
        QCOMPARE(judged(page(), edited, "--allow-moves --per-channel R:abs=1").differing, 1);
        QCOMPARE(judged(page(), edited, "--allow-moves --ignore 590,990,20,20").verdict,
                 Verdict::Pass);
        QCOMPARE(judged(page(), edited, "--allow-moves --abs 1").verdict, Verdict::Pass);

        // A row that is there twice, and a banner that seems to come out from under a mask.
        Canvas doubled = spliced(page(), 440, 44);
        doubled.paste(page(), {0, 396, 1024, 44}, {0, 44});
        QCOMPARE(judged(page(), doubled, "--allow-moves --size-slack 44").verdict, Verdict::Fail);
        QCOMPARE(judged(page(), spliced(page(), 56, 48),
                        "--allow-moves --size-slack 48 --ignore 0,0,1024,56")
                     .verdict,
                 Verdict::Fail);
    }

    void anEditBeyondTheOverlapCounts()
    {
        Canvas test = withBlankRows(page(), 4);
        QCOMPARE(judged(page(), test, "--allow-moves --size-slack 4").verdict, Verdict::Pass);
        test[{500, test.size.height - 1}] = 0xFF0000;
        QCOMPARE(judged(page(), test, "--allow-moves --size-slack 4").differing, 1);
    }

    void allowMovesComparesWhatOnlyOnePageHas_data()
    {
        QTest::addColumn<QString>("more");
        for (const char* more : {"", " --max-differing 9", " --per-channel R:abs=1",
                                 " --per-channel R:abs=1 --max-differing 9"})
            QTest::newRow(more) << more;
    }

    void allowMovesComparesWhatOnlyOnePageHas()
    {
        QFETCH(QString, more);
        const QString options = "--allow-moves --size-slack 99" + more;
        const Size size = page().size;
        Canvas longer{{size.width, size.height + 20}};
        longer.paste(page(), rectOf(size), {});
        for (Index y = 1; y <= 20; ++y)
            longer.paste(page(), {0, size.height - 1, size.width, 1}, {0, y});
        QCOMPARE(judged(page(), longer, options).verdict, Verdict::Pass);

        longer.fill({0, size.height, size.width, 20}, 0xFF0000);
        for (const PairResult& result :
             {judged(page(), longer, options), judged(longer, page(), options),
              judged(transposed(page()), transposed(longer), options)}) {
            QCOMPARE(result.verdict, Verdict::Fail);
            QCOMPARE(result.differing, 20 * size.width);
            QCOMPARE(result.compared, size.area());
            QCOMPARE(result.image().changes.size(), 1);
        }
    }

    void aMaskMovesWithTheContentBesideIt()
    {
        Canvas test = withBlankRows(page(), 4);
        test.fill({0, 604, 3, 3}, 0xFF0000);
        const QString options = "--allow-moves --size-slack 4";
        QCOMPARE(judged(page(), test, options).differing, 9);
        QCOMPARE(judged(page(), test, options + " --ignore 0,600,3,3").verdict, Verdict::Pass);
    }

    void aGapKeepsItsDirectionAndItsPartInAMove()
    {
        Canvas dotted = withBlankRows(page(), 48);
        dotted[{70, 80}] = 0xFF0000;
        QVERIFY(
            summary(page(), dotted).startsWith("48 rows were inserted at y = 56 (x = 70 to 70)"));

        const Canvas longer = withBlankRows(spliced(page(), page().size.height, 48), 1);
        QVERIFY(
            summary(page(), longer).startsWith("1 blank row was inserted at y = 56, 48 rows were"));
    }

    void textThatWasSmoothedAnewIsFoundUnderATolerance()
    {
        Canvas test = spliced(page(), 56, 48);
        Canvas::forEach({0, 104, test.size.width, test.size.height - 104}, [&](Point at) {
            const int grey = test[at] & 0xFF;
            if (grey > 0x40 && grey < 0xE0)
                test[at] += 0x010101 * (static_cast<int>(noise(3, 16)(at.x, at.y, 0)) - 8);
        });
        QCOMPARE(summary(page(), test, "--yiq 0.1"),
                 "48 rows were inserted at y = 56, and the rest moved down. Nothing else changed.");
    }

    void aPageThatOnlyRepeatsItselfIsFollowed()
    {
        Canvas rows{{1024, 880}};
        for (Index y = 0; y < rows.size.height; y += 44)
            rows.paste(page(), {0, 616, 1024, 44}, {0, y - 616});
        Canvas test = rows;
        test.paste(spliced(rows, 0, 30), rectOf(rows.size), {});
        QVERIFY(summary(rows, test)
                    .startsWith("30 rows were inserted at y = 0, and the rest moved down."));
    }

    void noiseHasNoMoves()
    {
        for (const int largest : {1, 3, 255})
            QVERIFY(!hasMoves(compared(paint({400, 300}, 3, noise(1, largest)),
                                       paint({400, 300}, 3, noise(2, largest)))
                                  .image()
                                  .changes));
    }

    void oneChangeOnManyPagesIsOneGroup()
    {
        const auto signatureOf = [](const Canvas& reference, const Canvas& test) {
            return changeSignature(judged(reference, test));
        };
        const Canvas other = spliced(swapped(page(), 300, 200, 300), 700, -120);
        Canvas alsoEdited = spliced(other, 56, 48);
        alsoEdited[{600, 900}] ^= 1;
        const std::string banner = signatureOf(page(), spliced(page(), 56, 48));
        QCOMPARE(signatureOf(other, spliced(other, 56, 48)), banner);
        QCOMPARE_NE(signatureOf(other, alsoEdited), banner);
        QCOMPARE_NE(signatureOf(page(), spliced(page(), 56, 47)), banner);

        const auto brightened = [](unsigned seed, double gain) {
            const Painter scene = noise(seed);
            const Painter test = [&](Index x, Index y, int c) { return scene(x, y, c) * gain; };
            return changeSignature(compared(paint({40, 30}, 3, scene, SampleType::Float),
                                            paint({40, 30}, 3, test, SampleType::Float)));
        };
        QCOMPARE(brightened(1, 1.05), brightened(2, 1.05));
        QCOMPARE_NE(brightened(1, 1.05), brightened(1, 1.06));
    }

    void changesAccountForEveryPixel_data()
    {
        QTest::addColumn<unsigned>("seed");
        for (unsigned seed = 1; seed <= 40; ++seed)
            QTest::addRow("%u", seed) << seed;
    }

    void changesAccountForEveryPixel()
    {
        QFETCH(unsigned, seed);
        std::mt19937 random(seed);
        Canvas test = randomlyEdited(random);
        const Point dot{static_cast<Index>(random() % test.size.width),
                        static_cast<Index>(random() % test.size.height)};
        test[dot] = 0xFF00FE;

        const std::vector<Change> changes = judged(page(), test).image().changes;
        const auto holdsDot = [&](const Change& change) { return contains(change.test, dot); };
        QVERIFY(hasMoves(changes));
        QVERIFY(std::ranges::any_of(changes, holdsDot));
        Index edited = 0;
        for (const Change& change : changes) {
            QVERIFY(change.isEdit() || !holdsDot(change));
            edited += change.isEdit() ? change.box().size().area() : 0;
        }
        QVERIFY2(edited < test.size.area() / 4, summaryOf(changes).c_str());

        const Canvas built = rebuilt(page(), test, changes);
        Index wrong = 0;
        Canvas::forEach(rectOf(test.size),
                        [&](Point at) { wrong += built[at] == test[at] ? 0 : 1; });
        QCOMPARE(wrong, 0);
        QCOMPARE(judged(page(), test, "--allow-moves --size-slack 999").verdict, Verdict::Fail);
    }
};

QTEST_APPLESS_MAIN(LayoutTest)
#include "layout_test.moc"
