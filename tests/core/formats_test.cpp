#include "core/image/read/orientation.h"
#include "core/image/read/read_image.h"
#include "core/image/write/write_image.h"
#include "tests/core/images.h"

#include <QTemporaryDir>

using namespace deltascope;
using namespace deltascope::testing;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

/// The file in tests/core/data whose name starts so.
fs::path dataFile(const QString& start)
{
    for (const fs::directory_entry& entry : fs::directory_iterator(DELTASCOPE_TEST_DATA)) {
        if (entry.path().filename().string().starts_with(start.toStdString()))
            return entry.path();
    }
    return start.toStdString();
}

QString errorOfBytes(std::string_view bytes, const std::string& name = "file")
{
    return errorOf([&] { std::ignore = readImage(asBytes(bytes), name); });
}

QList<double> samplesIn(const Image& image)
{
    const Pixels& pixels = image.pages.front().groups.front().pixels;
    QList<double> samples;
    for (Index i = 0; i < pixels.size().area(); ++i) {
        for (int c = 0; c < pixels.channels(); ++c)
            samples << pixels.sample({i % pixels.size().width, i / pixels.size().width}, c);
    }
    return samples;
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private slots:
    void samplesArriveAsStored_data()
    {
        QTest::addColumn<bool>("equal");
        for (const char* name : {"png_vs_webp_alpha",      "png_vs_tga_alpha",
                                 "gif_transparent",        "gif_interlaced",
                                 "tiff_white_is_zero",     "tiff16_white_is_zero",
                                 "white_is_zero_alpha",    "tiff_orientation_5",
                                 "jpeg_orientation_6",     "png_orientation_6",
                                 "exr_data_window",        "exr_overscan",
                                 "exr_depth_is_not_alpha", "exr_half_vs_float",
                                 "png_named_jpg",          "tiff_bilevel",
                                 "tiff_palette_times_256", "tiff_palette_16",
                                 "tiff_planar_tiles",      "tiff_ycbcr"})
            QTest::newRow(name) << true;
        for (const char* name :
             {"tiff_colour_under_alpha", "tiff_cmyk_under_black", "jpeg_cmyk_under_black",
              "exr_uint_beside_half", "exr_second_part_differs", "tiff_second_page_differs",
              "tiff_subdirectory", "tiff_last_slice", "tiff_int32"})
            QTest::newRow(name) << false;
    }

    void samplesArriveAsStored()
    {
        QFETCH(bool, equal);
        const QString name = QTest::currentDataTag();
        const PairResult result =
            compared(alignFiles(dataFile(name + ".ref"), dataFile(name + ".test")));
        QCOMPARE(result.verdict, equal ? Verdict::Pass : Verdict::Fail);
        QCOMPARE(result.differing == 0, equal);
    }

    void theSecondChannelOfAGreyTgaIsAlpha()
    {
        const AlignedPair pair =
            alignFiles(dataFile("white_is_zero_alpha.ref"), dataFile("grey_alpha.tga"));
        QCOMPARE(compared(pair).verdict, Verdict::Pass);
    }

    void aTallExrIsReadWholeInLinesAndInTiles()
    {
        const Image lines = readImage(dataFile("exr_lines"));
        const QList<double> samples = samplesIn(lines);
        QCOMPARE(samples.first(3), (QList<double>{0, 1, 0}));
        QCOMPARE(samples.last(3), (QList<double>{1, 0, 0.5}));
        const Image tiles = readImage(dataFile("exr_mipmap"));
        QCOMPARE(samplesIn(tiles), samples);
        QCOMPARE(tiles.pages.size(), 10U);
        QCOMPARE(tiles.pages[1].size, (Size{1, 300}));
    }

    void everyLevelOfARipmapIsAPage()
    {
        // Of 4x2 pixels. The level that is halved x times across and y times down holds 10 y + x.
        const Image image = readImage(dataFile("exr_ripmap"));
        QCOMPARE(image.pages.size(), 6U);
        for (int level = 0; const Page& page : image.pages) {
            const auto [y, x] = std::div(level++, 3);
            QCOMPARE(page.size, (Size{4 >> x, 2 >> y}));
            QCOMPARE(page.groups[0].pixels.sample({page.size.width - 1, 0}, 0), 10 * y + x);
        }
    }

    void animationsArePlayedIntoWholeFrames()
    {
        for (const char* other : {"animation.gif", "animation.webp"}) {
            const PairResult result =
                compared(alignFiles(dataFile("animation.png"), dataFile(other)));
            QCOMPARE(result.verdict, Verdict::Pass);
            QCOMPARE(result.pages.size(), 3U);
        }
        Image still = readImage(dataFile("animation.png"));
        still.pages.resize(1);
        QCOMPARE(compared(readImage(dataFile("animation.png")), still).reasons,
                 std::vector{"Only the reference has page 2, page 3."s});
    }

    void everyOrientationIsApplied()
    {
        const QList<QList<double>> upright{
            {1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
            {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
        for (int orientation = 1; orientation <= 8; ++orientation) {
            Image image = paint({3, 2}, 1, [](Index x, Index y, int) { return 1.0 + x + 3 * y; });
            applyOrientation(image.pages[0], orientation);
            QCOMPARE(samplesIn(image), upright[orientation - 1]);
        }
    }

    void netpbmIsExact()
    {
        const auto read = [](const std::string& file) {
            return samplesIn(readImage(asBytes(file), "file"));
        };
        using Samples = QList<double>;
        QCOMPARE(read("P5 2 1 65535\n\x80\x00\x80\x01"s), (Samples{32768, 32769}));
        QCOMPARE(read("P5\r\n# note\r\n2 1\r\n255\r\n\x07\x09"), (Samples{7, 9}));
        QCOMPARE(read("P5 2 1 255\n\n "), (Samples{10, 32}));
        QCOMPARE(read("P2 2 1 15\n1 15\n"), (Samples{17, 255}));
        QCOMPARE(read("P1 3 1 101"), (Samples{0, 255, 0}));
        QCOMPARE(read("P4 2 2\n\x80\x40"), (Samples{0, 255, 255, 0}));
        QCOMPARE(read("Pf 1 2 1.0\n\x3f\x80\0\0\x40\0\0\0"s), (Samples{2, 1}));
        QCOMPARE(read("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nENDHDR\nAB"), (Samples{65, 66}));
        QCOMPARE(readImage(asBytes("P5 1 1 255\nAP5 1 1 255\nB"), "file").pages.size(), 2U);
        QVERIFY(errorOfBytes("P2 1 1 15\n16").contains("maximum"));
        QVERIFY(errorOfBytes("P5 1 1 255\nAB").contains("more samples"));
    }

    void aTruncatedFileNeverLosesPixelsSilently_data()
    {
        QTest::addColumn<int>("type");
        for (const char* extension :
             {"tif", "bmp", "tga", "dpx", "jpg", "webp", "gif", "ppm", "sgi", "rla"})
            QTest::newRow(extension) << static_cast<int>(SampleType::UInt8);
        for (const char* extension : {"exr", "hdr"})
            QTest::newRow(extension) << static_cast<int>(SampleType::Float);
    }

    void aTruncatedFileNeverLosesPixelsSilently()
    {
        QFETCH(int, type);
        const fs::path path = inFolder("whole."s + QTest::currentDataTag());
        writeImage(path, paint({24, 20}, 3, noise(4), static_cast<SampleType>(type)));
        checkTruncations(path);
    }

    void aTruncatedFileNeverLosesPagesSilently()
    {
        for (const char* name :
             {"tiff_second_page_differs.ref", "exr_second_part_differs.ref", "animation.gif",
              "animation.webp", "tiff_subdirectory.ref", "tiff_palette_16.test", "noise.jp2"})
            checkTruncations(dataFile(name));
    }

    void messagesNameTheCause()
    {
        const auto errorOfPath = [](const fs::path& path) {
            return errorOf([&] { std::ignore = readImage(path); });
        };
        QVERIFY(errorOfBytes("").contains("file: the file is empty"));
        QVERIFY(errorOfBytes("version https://git-lfs.github.com/spec/v1\n").contains("git lfs"));
        for (const char* name : {"a", "a.png", "a.null", "a.tga", "a.txt", "a.mp4", "a.rla"})
            QVERIFY2(errorOfBytes("<html>Not found</html>", name).contains("not an image"), name);
        QVERIFY(errorOfPath(dataFile("deep.exr")).contains("deep images"));
        QVERIFY(errorOfPath(inFolder("")).contains("folder"));
        QVERIFY(errorOfPath(inFolder("absent.null")).contains("No such file"));
    }

    void aMaskIsNeitherBlackNorTransparent()
    {
        const std::array<std::array<double, 4>, 3> pixels{
            {{0, 0, 0, 255}, {0, 0, 1, 1}, {255, 255, 255, 0}}};
        const fs::path path = inFolder("dossier é/маска 1.png");
        writeImage(path, paint({3, 1}, 4, [&](Index x, Index, int c) { return pixels[x][c]; }));
        const Mask mask = readMask(path);
        QCOMPARE(asText({mask.view().data, 3}), "\0\xff\0"s);
    }

    void aFailedWriteKeepsTheOldFile()
    {
        const fs::path path = inFolder("kept.png");
        writeFile(path, "old");
        const Image floats = paint({2, 2}, 1, constant(0.5), SampleType::Float);
        QVERIFY(errorOf([&] { writeImage(path, floats); }).contains("depth"));
        QCOMPARE(readFile(path), "old"s);
        QVERIFY(errorOf([&] { writeImage(inFolder("a.fits"), floats); }).contains("no format"));
        QVERIFY(errorOf([&] { writeFile(path / "inside", "x"); }).contains("cannot be written"));
    }

private:
    [[nodiscard]] fs::path inFolder(const std::string& name) const
    {
        return fs::path(m_folder.path().toStdString()) / name;
    }

    /// What is cut off may be only a footer or padding; then the pixels must be whole.
    static void checkTruncations(const fs::path& path)
    {
        const Input file = Input(path).inMemory();
        const Image whole = readImage(path);
        const std::size_t size = file.bytes().size();
        for (std::size_t lost = 1; lost < size; lost += 1 + std::min(lost / 2, size / 23)) {
            Image cut;
            if (errorOf([&] { cut = readImage(file.bytes().first(size - lost), path); }).isEmpty())
                QVERIFY2(compared(whole, cut).verdict == Verdict::Pass,
                         qPrintable(QString("%1 of %2 bytes lost").arg(lost).arg(size)));
        }
    }

    QTemporaryDir m_folder;
};

QTEST_APPLESS_MAIN(FormatsTest)
#include "formats_test.moc"
