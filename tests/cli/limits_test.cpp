#include "core/image/read/png/chunks.h"
#include "core/image/write/write_image.h"
#include "core/trace/trace.h"
#include "tests/suite/project.h"

using namespace deltascope::testing;
using namespace std::string_literals;

namespace {

std::string little(std::uint64_t value, int bytes)
{
    std::string text;
    for (int i = 0; i < bytes; ++i)
        text += static_cast<char>(value >> 8 * i);
    return text;
}

std::string big(std::uint64_t value, int bytes)
{
    const std::string text = little(value, bytes);
    return {text.rbegin(), text.rend()};
}

/// A small file of the format, with `patch` at `offset` bytes after the first `mark`.
std::string patched(const std::string& extension, const std::string& mark, std::size_t offset,
                    const std::string& patch)
{
    const std::string path = "small." + extension;
    writeImage(path, paint({8, 8}, 3, noise(1),
                           extension == "exr" ? SampleType::Float : SampleType::UInt8));
    std::string file(readFile(path));
    return file.replace(file.find(mark) + offset, patch.size(), patch);
}

/// One strip of zeros, however many pixels it claims.
std::string tiff(Size size, int channels, std::size_t dataBytes)
{
    const std::vector<std::pair<int, Index>> tags{
        {256, size.width}, {257, size.height}, {258, 8},        {262, 1},
        {273, 8},          {277, channels},    {279, dataBytes}};
    std::string file =
        "II*\0"s + little(8 + dataBytes, 4) + std::string(dataBytes, '\0') + little(tags.size(), 2);
    for (const auto& [tag, value] : tags)
        file += little(tag, 2) + little(4, 2) + little(1, 4) + little(value, 4);
    return file + little(0, 4);
}

/// A file of a few hundred bytes that claims `side` x `side` pixels or samples.
std::string claiming(const std::string& format, Index side)
{
    const std::string words = std::to_string(side) + ' ' + std::to_string(side);
    const std::string twoShorts = little(side, 2) + little(side, 2);
    const std::string noData(16, '\0');
    const auto webp = [&] {
        const std::string size = little(side - 1, 3) + little(side - 1, 3);
        const std::string pixel = "VP8L\x08\0\0\0\x2f\0\0\0\0\x88\x88\x08"s;
        const std::string body = "WEBPVP8X\x0a\0\0\0\2\0\0\0"s + size +
                                 "ANIM\6\0\0\0\0\0\0\0\0\0"s + "ANMF" +
                                 little(16 + pixel.size(), 4) + noData + pixel;
        return "RIFF" + little(body.size(), 4) + body;
    };
    const std::string array = "{'descr': '<f8', 'fortran_order': False, 'shape': (" +
                              std::to_string(side) + ", " + std::to_string(side) + "), }\n";
    const std::map<std::string, std::function<std::string()>> makers{
        {"png",
         [&] {
             const png::Chunk data{"IDAT", asBytes(noData)};
             return png::assemble({{side, side}}, {&data, 1});
         }},
        {"ppm", [&] { return "P6 " + words + " 255\n" + noData; }},
        {"pnm", [&] { return "P3 " + words + " 255\n1 2 3\n"; }},
        {"pfm", [&] { return "PF " + words + " -1\n" + noData; }},
        {"tif", [&] { return tiff({side, side}, 3, 16); }},
        {"jpg", [&] { return patched("jpg", "\xff\xc0", 5, big(side, 2) + big(side, 2)); }},
        {"gif",
         [&] { return "GIF89a" + twoShorts + "\0\0\0,\0\0\0\0"s + twoShorts + "\0\2\1\4\0;"s; }},
        {"webp", webp},
        {"exr",
         [&] {
             return patched("exr", "dataWindow", 29, little(side - 1, 4) + little(side - 1, 4));
         }},
        {"bmp", [&] { return patched("bmp", "BM", 18, little(side, 4) + little(side, 4)); }},
        {"rle.bmp",
         [&] {
             return patched("bmp", "BM", 18,
                            little(side, 4) + little(side, 4) + "\1\0\x08\0\1\0"s) +
                    std::string(1024, '\0');
         }},
        {"tga", [&] { return patched("tga", "", 12, twoShorts); }},
        {"npy", [&] { return "\x93NUMPY\1\0"s + little(array.size(), 2) + array + noData; }},
        {"wav",
         [&] {
             return "RIFF" + little(side * side + 36, 4) +
                    "WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data"s +
                    little(side * side, 4) + noData;
         }},
        {"flac", [&] {
             const std::uint64_t mono16At8kHz = std::uint64_t{8000} << 44 | std::uint64_t{15} << 36;
             return "fLaC\x80\0\0\x22\x10\0\x10\0\0\0\0\0\0\0"s +
                    big(mono16At8kHz | side * side, 8) + noData;
         }}};
    return makers.at(format)();
}

std::string table(Index columns)
{
    std::string row;
    for (Index column = 0; column < columns; ++column)
        row += "1,";
    row.back() = '\n';
    return row + row;
}

} // namespace

/// The limits that docs/formats.md and docs/trace-files.md state, from both sides.
class LimitsTest : public ProjectTest {
    Q_OBJECT

private slots:
    void aHugeClaimTakesNoMemory_data()
    {
        QTest::addColumn<QString>("format");
        QTest::addColumn<int>("side");
        QTest::addColumn<QString>("cause");
        for (const QString format : {"png", "ppm", "pnm", "pfm", "tif", "jpg", "gif", "webp", "exr",
                                     "bmp", "rle.bmp", "tga"}) {
            QTest::newRow(qPrintable(format + " beyond the limit"))
                << format << 60'000 << "too large";
            // A WebP file of a few bytes can really hold that much.
            if (format != "webp")
                QTest::newRow(qPrintable(format + " within it")) << format << 32'000 << "truncated";
        }
        for (const char* format : {"npy", "wav", "flac"})
            QTest::newRow(format) << format << 60'000 << "truncated";
    }

    /// Each claim is larger than the cap, so that an attempt to allocate gives another message.
    void aHugeClaimTakesNoMemory()
    {
        QFETCH(QString, format);
        QFETCH(int, side);
        QFETCH(QString, cause);
        const QString name = "huge." + format;
        writeFile(name.toStdString(), claiming(format.toStdString(), side));
        const Outcome outcome =
            shell(QString("ulimit -v 1000000; MALLOC_ARENA_MAX=1 OPENIMAGEIO_THREADS=1 "
                          "deltascope compare --jobs 1 %1 %1")
                      .arg(name));
        QVERIFY2(outcome.exit == 2 && outcome.text.startsWith("deltascope: " + name + ": ") &&
                     outcome.text.contains(cause) && !outcome.text.contains("alloc"),
                 qPrintable(outcome.text));
    }

    void channels()
    {
        writeFile("most.tif", tiff({2, 1}, maxPageChannels, 2 * maxPageChannels));
        writeFile("more.tif", tiff({2, 1}, maxPageChannels + 1, 2 * maxPageChannels + 2));
        QCOMPARE(resultOf("most.tif most.tif").pairs.at(0).channels.size(), 1024U);
        EXPECT_SHELL("deltascope compare more.tif more.tif", 2,
                     "more.tif: the image is too large: it has more than 1,024 channels");
    }

    void width()
    {
        EXPECT_SHELL("for n in 16777216 16777217; do"
                     "  { echo P4 $n 1; head -c $(((n + 7) / 8)) /dev/zero; } >$n.pbm; done;"
                     "deltascope stats 16777216.pbm",
                     0, "16,777,216");
        EXPECT_SHELL("deltascope stats 16777217.pbm", 2, "16,777,216 a side");
    }

    void pages()
    {
        EXPECT_SHELL("yes 'P1 1 1 0' | head -10000 >a.pbm; deltascope stats a.pbm", 0,
                     "page 10000/");
        EXPECT_SHELL("echo 'P1 1 1 0' >>a.pbm; deltascope stats a.pbm", 2,
                     "more than 10,000 pages");
    }

    void columns()
    {
        writeFile("most.csv", table(maxColumns));
        writeFile("more.csv", table(maxColumns + 1));
        EXPECT_SHELL(
            "sed '2s/1$/2/' most.csv >changed.csv; deltascope compare most.csv changed.csv", 1,
            "and 99,999 equal signals");
        EXPECT_SHELL("deltascope stats more.csv", 2, "more.csv: it has more than 100,000 columns");
    }

    void lineLength()
    {
        const std::string padding(maxLineBytes - 3, ' ');
        writeFile("most.csv", "t,y\n0,1\n1," + padding + "2\n");
        writeFile("more.csv", "t,y\n0,1\n1," + padding + " 2\n");
        EXPECT_SHELL("deltascope stats most.csv", 0, "2 rows");
        EXPECT_SHELL("deltascope stats more.csv", 2, "more.csv: line 3 is longer than 16 MiB");
    }

    void aStripIsComparedAndShown()
    {
        for (const Size size : {Size{2, 1'000'000}, Size{1'000'000, 2}}) {
            const Point last{size.width - 1, size.height - 1};
            writeImage("a.png", paint(size, 1, constant(9)));
            writeImage("b.png", paint(size, 1, except(constant(9), last, 0, 12)));
            const PairResult pair =
                resultOf("a.png b.png --diff d.png --report r.html").pairs.at(0);
            QCOMPARE(pair.differing, 1);
            QCOMPARE(pair.channels.at(0).at, last);
            EXPECT_SHELL("grep -c 'data:image' r.html && deltascope stats d.png", 0, "2,000,000");
        }
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
