#include "core/image/read/png/chunks.h"
#include "core/image/read/read_image.h"
#include "core/image/write/write_image.h"
#include "deltascope/kernels/colour_maps.h"
#include "tests/core/images.h"

using namespace deltascope;
using namespace deltascope::testing;

namespace {

std::vector<Pictures> picturesOf(const Image& reference, const Image& test,
                                 Index bytes = reportPictureBytes)
{
    return explained(alignImages(reference, test), {}, {{Extra::Pictures}, {}, bytes})
        .image()
        .pictures;
}

Image opened(const std::string& file)
{
    return readImage(asBytes(file), "a picture");
}

/// The image as a PNG file with a gamma and a comment.
std::string taggedFile(const Image& image)
{
    const std::string plain = encodePng(
        std::get<kernels::HostView<const std::uint8_t>>(image.pages[0].groups[0].pixels.view()));
    png::File file(asBytes(plain));
    file.chunks.insert(file.chunks.begin(),
                       {{"gAMA", asBytes("\1\1\1\1")}, {"tEXt", asBytes("a secret")}});
    return png::assemble(file.header, file.chunks);
}

} // namespace

class PicturesTest : public QObject {
    Q_OBJECT

private slots:
    void aJpegErrorIsAnException()
    {
        const kernels::HostBuffer<std::uint8_t> tooWide({70'000, 1}, 3);
        QVERIFY(errorOf([&] { std::ignore = encodeJpeg(tooWide.view()); }).contains("65500"));
    }

    void oneWrongPixelShowsInAReducedPicture()
    {
        const Size large{3000, 1000};
        const std::vector pictures =
            picturesOf(paint(large, 1, constant(255)),
                       paint(large, 1, except(constant(255), {2001, 501}, 0, 254)));
        QCOMPARE(pictures.size(), 2U);
        QCOMPARE(pictures[0].size, (Size{1500, 500}));
        const Painter shown = samplesOf(opened(pictures[0].difference));
        QCOMPARE(shown(1000, 250, 1), kernels::sequentialMap().back() >> 8 & 255);
        QCOMPARE(shown(1001, 250, 1), 255);
    }

    void aReducedPictureAveragesItsBlocks()
    {
        const Size large{3001, 1001};
        const Painter stripes = [](Index x, Index, int c) { return x % 2 == 0 ? 2570.0 * c : 0; };
        const std::vector pictures = picturesOf(paint(large, 3, stripes, SampleType::UInt16),
                                                paint({8, 8}, 3, stripes, SampleType::UInt16));
        const Painter reference = samplesOf(opened(pictures[0].reference));
        QCOMPARE(reference(700, 300, 2), 10);
        QCOMPARE(reference(1500, 500, 2), 20); // The last block holds one pixel.
        const Painter test = samplesOf(opened(pictures[0].test));
        QCOMPARE(test(3, 3, 3), 255);
        QCOMPARE(test(4, 3, 3), 0);
    }

    void aPngIsShownAsItIsButWithoutItsTags()
    {
        const Image reference = opened(taggedFile(paint({90, 70}, 3, noise(1))));
        const Image test = opened(taggedFile(paint({90, 70}, 4, noise(2))));
        const Pictures overview = picturesOf(reference, test).at(0);
        for (const auto& [file, image] :
             {std::pair{overview.reference, reference}, {overview.test, test}}) {
            QCOMPARE(png::File(asBytes(file)).chunks.size(), 1U);
            QCOMPARE(compared(image, opened(file)).verdict, Verdict::Pass);
        }
        // Drawn anew, it would have gained the other side's alpha.
        QCOMPARE(png::File(asBytes(overview.reference)).header.channels(), 3);
    }

    void picturesKeepToTheirShare()
    {
        const Image reference = opened(taggedFile(paint({1200, 800}, 3, noise(1))));
        const Image test = paint({1200, 800}, 3, except(samplesOf(reference), {600, 400}, 0, 1));
        Size before{1200, 800};
        for (const Index share : {12'000'000, 3'000'000, 400'000, 80'000}) {
            const std::vector pictures = picturesOf(reference, test, share);
            Index bytes = 0;
            for (const Pictures& some : pictures)
                bytes += std::ssize(some.reference + some.test + some.difference);
            QVERIFY(bytes <= share);
            QCOMPARE(isJpeg(pictures[0].test), share < 12'000'000);
            QCOMPARE(opened(pictures[0].test).pages[0].size, pictures[0].size);
            QCOMPARE(pictures[0].size.width < before.width, share < 3'000'000);
            QCOMPARE(pictures.at(1).size, (Size{129, 49}));
            before = pictures[0].size;
        }
    }

    void aCropShowsTheWholeChangeWhereItLiesInEachImage()
    {
        const Painter page = noise(1);
        const Painter edited = [&](Index x, Index y, int c) {
            return y < 30 || contains({100, 200, 680, 410}, {x, y}) ? 255 : page(x, y - 30, c);
        };
        const std::vector pictures =
            picturesOf(paint({1000, 900}, 3, page), paint({1000, 930}, 3, edited));
        const Pictures& crop = pictures.at(1);
        QCOMPARE(crop.area, (Rect{36, 176, 808, 458}));
        QCOMPARE(crop.size, crop.area.size());
        QCOMPARE(samplesOf(opened(crop.reference))(5, 5, 0), samplesOf(opened(crop.test))(5, 5, 0));
        // What only moved is pale, although all of it differs in place.
        QVERIFY(samplesOf(opened(pictures[0].difference))(900, 800, 2) >= 140);
    }

    void lightBeyondWhiteKeepsItsDetail()
    {
        const Painter ramp = [](Index x, Index, int) { return static_cast<double>(x); };
        const std::vector pictures =
            picturesOf(paint({64, 8}, 3, ramp, SampleType::Float),
                       paint({64, 8}, 3, except(ramp, {1, 1}, 0, 9), SampleType::Float));
        const Painter shown = samplesOf(opened(pictures[0].reference));
        QVERIFY(pictures[0].toneMapped);
        QVERIFY(shown(4, 0, 0) < shown(16, 0, 0) && shown(16, 0, 0) < shown(48, 0, 0) &&
                shown(48, 0, 0) < shown(63, 0, 0));
    }

    void jpegLaysAlphaOverWhite()
    {
        const Image glass = paint({16, 16}, 4, [](Index, Index, int c) { return c == 3 ? 51 : 0; });
        const std::string file = encodeJpeg(std::get<kernels::HostView<const std::uint8_t>>(
            glass.pages[0].groups[0].pixels.view()));
        QCOMPARE(samplesOf(opened(file))(8, 8, 1), 204);
    }
};

QTEST_APPLESS_MAIN(PicturesTest)
#include "pictures_test.moc"
