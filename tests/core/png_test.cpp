#include "core/engine/compare_files.h"
#include "core/engine/comparison.h"
#include "core/image/read/png/checksum.h"
#include "core/image/read/png/packed_rows.h"
#include "core/image/read/png/reader.h"
#include "core/image/read/png/shared_rows.h"
#include "core/image/read/read_image.h"
#include "core/image/write/write_image.h"
#include "core/report/report.h"
#include "tests/core/images.h"

#include <QTemporaryDir>

#include <libdeflate.h>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

std::string deflated(const std::string& bytes)
{
    libdeflate_compressor* deflater = libdeflate_alloc_compressor(1);
    std::string packed(libdeflate_zlib_compress_bound(deflater, bytes.size()), '\0');
    packed.resize(libdeflate_zlib_compress(deflater, bytes.data(), bytes.size(), packed.data(),
                                           packed.size()));
    libdeflate_free_compressor(deflater);
    return packed;
}

/// Any bytes are valid filtered rows. Long runs of zeros reach the decoder's short cut.
std::string randomRows(const png::Header& header, std::mt19937& random)
{
    std::string rows;
    for (Index y = 0; y < header.size.height; ++y) {
        rows += static_cast<char>(y % 2 == 0 ? random() % 5 : 4);
        const unsigned rarity = y % 4 == 1 ? 200 : 1;
        for (Index i = 0; i < header.rowBytes(); ++i)
            rows += static_cast<char>(random() % rarity == 0 ? random() : 0);
    }
    return rows;
}

std::string fileOf(const png::Header& header, const std::string& packed)
{
    const Bytes data = asBytes(packed);
    const std::array<png::Chunk, 2> halves{
        {{"IDAT", data.first(data.size() / 2)}, {"IDAT", data.subspan(data.size() / 2)}}};
    return png::assemble(header, halves);
}

/// Two copies of a file, which are only checked, must be refused in the same words as one that is
/// read.
QString errorOfFile(const std::string& file)
{
    const Input input("a.png", asBytes(file));
    const QString error = errorOf([&] { std::ignore = readImage(input.bytes(), input.name()); });
    const QString ofCopies =
        errorOf([&] { std::ignore = loadPair(input, input, {}, {.onlyOnce = true}); });
    return error == ofCopies ? error : "the readings disagree";
}

Image imageOf(const Pixels& pixels, int depth)
{
    return {"", "", {pageOf(pixels, depth == 8 ? SampleType::UInt8 : SampleType::UInt16)}};
}

std::optional<std::array<Pixels, 2>> sharingRows(const std::string& reference,
                                                 const std::string& test)
{
    const auto rowsOf = [](const std::string& file) {
        return png::PackedRows::of(png::File(asBytes(file))).value();
    };
    return png::decodeSharingRows(rowsOf(reference), rowsOf(test));
}

/// A page of text on white, with a banner of `banner` rows after its first 100.
std::string pageFile(Index banner, int ink)
{
    const Image page =
        paint({700, 400 + banner}, 4, [=, speckle = noise(4)](Index x, Index y, int c) -> double {
            if (y >= 100 && y < 100 + banner)
                return c == 0 ? 20 : 255;
            const Index line = y < 100 ? y : y - banner;
            const bool dark = c < 3 && line % 40 > 25 && x > 30 && speckle(x / 2, line / 2, 0) < 90;
            return dark ? (line > 300 ? ink : 0) : 255;
        });
    return encodePng(
        std::get<kernels::HostView<const std::uint8_t>>(page.pages[0].groups[0].pixels.view()));
}

/// All that can be said and drawn of a pair.
std::string accountOf(const Pixels& reference, const Pixels& test, const Options& options)
{
    Comparison comparison(loaded(alignImages(imageOf(reference, 8), imageOf(test, 8))),
                          Memory::Host);
    PairResult result = comparison.evaluate(options);
    using enum Extra;
    comparison.explain(result, {{Regions, Diagnosis, Suggestion, Norms, Pictures, Difference}});
    return jsonReport({&result, 1}, {}) + htmlReport({&result, 1}, {}) + result.image().difference;
}

} // namespace

class PngTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void fastPathEqualsLibpng()
    {
        using enum png::ColourType;
        std::mt19937 random(1);
        for (const png::ColourType type : {Grey, GreyAlpha, Rgb, Rgba}) {
            for (const int depth : {8, 16}) {
                for (const Index width : {1, 2, 5, 16, 33, 257}) {
                    const png::Header header{{width, 40}, depth, type};
                    const std::string file = fileOf(header, deflated(randomRows(header, random)));
                    const std::optional<Pixels> fast =
                        png::PackedRows::of(png::File(asBytes(file))).value().decode();
                    QVERIFY(fast);
                    const Pixels oracle = png::decodeWithLibpng(asBytes(file));
                    QCOMPARE(compared(imageOf(oracle, depth), imageOf(*fast, depth)).verdict,
                             Verdict::Pass);
                }
            }
        }
    }

    void skippingZerosKeepsTheChecksum()
    {
        std::mt19937 random(1);
        std::vector<std::uint8_t> bytes;
        for (int stretch = 0; stretch < 60; ++stretch) {
            bytes.resize(bytes.size() + random() % (2U << stretch % 18), stretch % 2 * 255);
            QCOMPARE(png::adler32(png::adler32(1, Bytes(bytes).first(bytes.size() / 3)),
                                  Bytes(bytes).subspan(bytes.size() / 3)),
                     bytes.empty() ? 1 : libdeflate_adler32(1, bytes.data(), bytes.size()));
        }
    }

    void sharedRowsEqualLibpng()
    {
        using enum png::ColourType;
        std::mt19937 random(5);
        for (const png::ColourType type : {Grey, GreyAlpha, Rgb, Rgba}) {
            for (const Index width : {1, 5, 257, 9000}) {
                // Rows come from a small stock, so the same bytes recur below different rows.
                const png::Header stock{{width, 12}, 8, type};
                const std::size_t step = stock.rowBytes() + 1;
                std::string rows = randomRows(stock, random);
                for (const char filter : {0, 1, 2, 3, 4})
                    rows += filter + std::string(step - 1, '\0');
                std::array<std::string, 2> sides;
                const std::array<Index, 2> heights{150, 140 + static_cast<Index>(random() % 20)};
                for (std::size_t y = 0, pick = 0; y < 160; ++y) {
                    for (std::string& side : sides) {
                        pick = random() % 4 == 0 ? random() % (rows.size() / step) : pick;
                        side += rows.substr(pick * step, step);
                    }
                }
                for (const int side : {0, 1})
                    sides[side] = fileOf({{width, heights[side]}, 8, type},
                                         deflated(sides[side].substr(0, heights[side] * step)));
                const auto both = sharingRows(sides[0], sides[1]);
                QVERIFY(both);
                for (const int side : {0, 1}) {
                    const Pixels oracle = png::decodeWithLibpng(asBytes(sides[side]));
                    QCOMPARE(compared(imageOf(oracle, 8), imageOf((*both)[side], 8)).verdict,
                             Verdict::Pass);
                }
            }
        }
    }

    void sharingRowsChangesNoResult()
    {
        qputenv("SOURCE_DATE_EPOCH", "0");
        const std::string reference = pageFile(0, 0);
        for (const std::string& test : {pageFile(0, 0), pageFile(0, 60), pageFile(48, 60)}) {
            const auto both = sharingRows(reference, test);
            QVERIFY(both);
            const auto& [first, second] = *both;
            QCOMPARE(first.bytes().row(0), second.bytes().row(20));
            for (const char* arguments :
                 {"", "--shift 2", "--yiq 0.1 --ignore-antialiasing", "--min-ssim 0.99",
                  "--max-flip 0.001", "--max-bias 0.1%", "--allow-moves",
                  "--ignore 10,90,300,250 --channel G", "--delta-e 1"}) {
                const Options options = optionsOf(arguments);
                QVERIFY2(accountOf(first, second, options) ==
                             accountOf(png::decodeWithLibpng(asBytes(reference)),
                                       png::decodeWithLibpng(asBytes(test)), options),
                         arguments);
            }
        }
    }

    void aLargePairSharesItsRowsAndKeepsItsMetadata()
    {
        const png::Header header{{1920, 1080}, 8, png::ColourType::Grey};
        std::string rows((header.rowBytes() + 1) * header.size.height, '\0');
        const std::string reference = fileOf(header, deflated(rows));
        rows.back() = 1;
        const std::string test = fileOf(header, deflated(rows)) + "more";
        const auto [first, second] =
            readImages(Input("a.png", asBytes(reference)), Input("b.png", asBytes(test)));
        QVERIFY(second.pages[0].groups[0].pixels.bytes().scattered());
        QVERIFY(first.packedRows && second.packedRows);
        QCOMPARE(second.format, "PNG");
        QCOMPARE(second.attributes.size(), first.attributes.size() + 1);
        QCOMPARE(compared(first, second).differing, 1);

        const std::string cut = fileOf(header, deflated(rows.substr(1)));
        QVERIFY(errorOf([&] {
                    std::ignore = readImages(Input("a.png", asBytes(reference)),
                                             Input("b.png", asBytes(cut)));
                }).startsWith("b.png: "));
    }

    void everyTruncationAndEveryFlippedByteIsAnError()
    {
        const png::Header header{{5, 4}};
        std::mt19937 random(2);
        const std::string file = fileOf(header, deflated(randomRows(header, random)));
        QCOMPARE(errorOfFile(file), "");
        for (std::size_t at = 0; at < file.size(); ++at) {
            std::string flipped = file;
            flipped[at] ^= 1;
            QVERIFY(errorOfFile(flipped).startsWith("a.png: "));
            QVERIFY(errorOfFile(file.substr(0, at)).startsWith("a.png: "));
        }
    }

    void faultsBehindValidChecksumsAreErrors()
    {
        const png::Header header{{2, 2}, 8, png::ColourType::Grey};
        const std::string rows(6, '\0');
        std::string wrongSum = deflated(rows);
        wrongSum.back() ^= 1;
        std::string wrongHeader = deflated(rows);
        wrongHeader.front() ^= 1;
        for (const std::string& packed :
             {wrongSum, wrongHeader, deflated(rows.substr(1)), deflated(rows + rows),
              deflated("\5" + rows.substr(1)), std::string()}) {
            const std::string file = fileOf(header, packed);
            QVERIFY(errorOfFile(file).contains("damaged"));
            const std::string sound = fileOf(header, deflated(rows));
            QVERIFY(sharingRows(sound, sound) && !sharingRows(file, sound) &&
                    !sharingRows(sound, file));
        }
    }

    void anIdenticalPairIsJudgedLikeAnyEqualPair()
    {
        qputenv("SOURCE_DATE_EPOCH", "0");
        const QTemporaryDir folder;
        const std::filesystem::path place = folder.path().toStdString();
        const png::Header header{{30, 20}, 16, png::ColourType::GreyAlpha};
        std::mt19937 random(3);
        const std::string packed = deflated(randomRows(header, random));
        writeFile(place / "a.png", fileOf(header, packed));
        writeFile(place / "b.png", png::assemble(header, {{{"IDAT", asBytes(packed)}}}));
        const Input file(place / "a.png");
        QVERIFY(std::holds_alternative<SameBytes>(
            loadPair(file, file, {}, {.onlyOnce = true}).content));
        for (const char* arguments :
             {"", "--roi 2,3,4,5 --channel A", "--min-ssim 0.9", "--channel R",
              "--ignore 0,0,30,20", "--per-channel Y:roi=1,1,9,9 --per-channel A:min-ssim=0.5"}) {
            const auto against = [&](const char* test) {
                PairResult result = compareFiles(
                    {place / "a.png", place / test, optionsOf(arguments), Backend::Cpu});
                result.name = result.test = "";
                return jsonReport({&result, 1}, {});
            };
            QCOMPARE(against("a.png"), against("b.png"));
        }
    }

    void aChunkTypeIsFourLetters()
    {
        const std::string packed = deflated(std::string(5, '\0'));
        const std::array<png::Chunk, 2> chunks{{{"a1b2", {}}, {"IDAT", asBytes(packed)}}};
        QVERIFY(errorOfFile(png::assemble({{1, 1}}, chunks)).contains("type is not valid"));
    }

    void claimedSizesAreCheckedFirst()
    {
        QVERIFY(errorOfFile(fileOf({{100'000, 100'000}}, deflated("x"))).contains("too large"));
        QVERIFY(errorOfFile(fileOf({{20'000, 20'000}}, deflated("x"))).contains("too short"));
        QVERIFY(errorOfFile(fileOf({{0, 1}}, deflated("x"))).contains("no pixels"));
    }

    void writtenFilesReadBack()
    {
        for (int channels = 1; channels <= 4; ++channels) {
            const auto check = [&]<class T>(T largest, SampleType type) {
                const Image image = paint({19, 7}, channels, noise(3, largest), type);
                const std::string file = encodePng(
                    std::get<kernels::HostView<const T>>(image.pages[0].groups[0].pixels.view()));
                const Pixels read = png::decodeWithLibpng(asBytes(file));
                QCOMPARE(compared(image, imageOf(read, 8 * sizeof(T))).verdict, Verdict::Pass);
            };
            check(std::uint8_t{0xFF}, SampleType::UInt8);
            check(std::uint16_t{0xFFFF}, SampleType::UInt16);
        }
    }

    void paintedRowsReadBackWithRunsOfEveryLength()
    {
        const Size size{600, 1200};
        const auto indexAt = [](Index x, Index y) {
            return static_cast<std::uint8_t>(y % 2 == 0 ? 0 : x / (y / 2 + 1) * 7 + y);
        };
        std::array<Rgb, 256> palette{};
        for (std::size_t i = 0; i < palette.size(); ++i)
            palette[i][0] = i;
        const RowPainter paintRow = [&](Index y, std::span<std::uint8_t> indices) {
            for (Index x = 0; x < size.width; ++x)
                indices[x] = indexAt(x, y);
        };
        const Pixels read = png::decodeWithLibpng(asBytes(encodePng(size, paintRow, palette)));
        QCOMPARE(read.size(), size);
        for (Index y = 0; y < size.height; ++y) {
            for (Index x = 0; x < size.width; ++x)
                QCOMPARE(read.sample({x, y}, 0), indexAt(x, y));
        }
    }
};

QTEST_APPLESS_MAIN(PngTest)
#include "png_test.moc"
