#include "core/image/read/modules/avif.h"

#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

#include <avif/avif.h>
#include <fmt/core.h>

#include <array>

namespace deltascope::core {

namespace {

using AvifDecoder = std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)>;

void checkAvif(avifResult result, const avifDecoder& decoder)
{
    if (result == AVIF_RESULT_TRUNCATED_DATA)
        throwTruncated();
    if (result == AVIF_RESULT_REFORMAT_FAILED)
        throwUnsupported("AVIF files with this colour matrix");
    if (result == AVIF_RESULT_NOT_IMPLEMENTED || result == AVIF_RESULT_UNSUPPORTED_DEPTH)
        throwUnsupported("AVIF files with this depth or layout");
    const std::string_view detail = decoder.diag.error;
    if (detail.find("too large") != std::string_view::npos)
        throwUnsupported("AVIF files of more than 268 megapixels");
    if (result != AVIF_RESULT_OK)
        throwUndecodable("libavif", detail.empty() ? avifResultToString(result) : detail);
}

AvifDecoder openAvif(Bytes bytes, avifDecoderSource source)
{
    AvifDecoder decoder(avifDecoderCreate(), avifDecoderDestroy);
    // Older encoders omit boxes that say nothing about the pixels.
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->imageDimensionLimit = maxSide;
    decoder->requestedSource = source;
    checkAvif(avifDecoderSetIOMemory(decoder.get(), bytes.data(), bytes.size()), *decoder);
    checkAvif(avifDecoderParse(decoder.get()), *decoder);
    return decoder;
}

/// The file turns a picture anticlockwise, and then mirrors it. Returns that as Exif would say it.
int orientationOf(const avifImage& image)
{
    constexpr std::array plain{1, 8, 3, 6};
    constexpr std::array topToBottom{4, 5, 2, 7};
    constexpr std::array leftToRight{2, 7, 4, 5};
    const int turns = image.transformFlags & AVIF_TRANSFORM_IROT ? image.irot.angle % 4 : 0;
    if (!(image.transformFlags & AVIF_TRANSFORM_IMIR))
        return plain.at(turns);
    const auto [axis] = image.imir; // Its name changed in libavif 1.0.
    return (axis == 0 ? topToBottom : leftToRight).at(turns);
}

Rect shownArea(const avifImage& image)
{
    avifCropRect crop{};
    avifDiagnostics ignored{};
    if (image.transformFlags & AVIF_TRANSFORM_CLAP &&
        avifCropRectConvertCleanApertureBox(&crop, &image.clap, image.width, image.height,
                                            AVIF_PIXEL_FORMAT_YUV444, &ignored))
        return {crop.x, crop.y, crop.width, crop.height};
    return {0, 0, image.width, image.height};
}

template <class T>
Pixels rgbOf(const avifDecoder& decoder)
{
    const avifImage& image = *decoder.image;
    kernels::HostBuffer<T> buffer({image.width, image.height}, image.alphaPlane ? 4 : 3);
    avifRGBImage rgb{};
    avifRGBImageSetDefaults(&rgb, &image);
    rgb.depth = 8 * sizeof(T);
    rgb.format = image.alphaPlane ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.alphaPremultiplied = image.alphaPremultiplied;
    // libyuv rounds coarsely, and a changed chroma sample should stay within its own block.
    rgb.avoidLibYUV = AVIF_TRUE;
    rgb.chromaUpsampling = AVIF_CHROMA_UPSAMPLING_NEAREST;
    rgb.pixels = reinterpret_cast<std::uint8_t*>(buffer.view().data);
    rgb.rowBytes = buffer.view().rowBytes();
    checkAvif(avifImageYUVToRGB(&image, &rgb), decoder);

    const Rect shown = shownArea(image);
    if (shown == rectOf(buffer.size()))
        return Pixels(std::move(buffer));
    kernels::CpuContext context;
    kernels::HostBuffer<T> cropped(shown.size(), buffer.channels());
    copy(context, buffer.view().region(shown), cropped.view());
    return Pixels(std::move(cropped));
}

Page nextFrame(avifDecoder& decoder, DecodeBudget& budget)
{
    const avifImage& image = *decoder.image;
    budget.claim({image.width, image.height}, 4, image.depth > 8 ? 2 : 1);
    checkAvif(avifDecoderNextImage(&decoder), decoder);
    Page page = image.depth > 8 ? pageOf(rgbOf<std::uint16_t>(decoder), SampleType::UInt16)
                                : pageOf(rgbOf<std::uint8_t>(decoder), SampleType::UInt8);
    if (image.alphaPlane)
        page.alphaKind = image.alphaPremultiplied ? AlphaKind::Premultiplied : AlphaKind::Straight;
    if (decoder.imageCount > 1)
        page.duration = {1000 * decoder.imageTiming.duration};
    applyOrientation(page, orientationOf(image));
    return page;
}

bool haveEqualSamples(const Page& a, const Page& b)
{
    const auto bytes = [](const Page& page) {
        const auto view = page.groups.front().pixels.bytes();
        return std::span(view.data, view.size().area());
    };
    return a.size == b.size && std::ranges::equal(bytes(a), bytes(b));
}

/// An animation may come with a still picture for viewers that do not play it.
std::optional<Page> stillOfAnimation(Bytes bytes, DecodeBudget& budget)
{
    const Bytes types = bytes.first(std::min<std::size_t>(bigEndian(bytes, 0, 4), bytes.size()));
    if (asText(types).find("avif") == std::string_view::npos)
        return std::nullopt;
    return nextFrame(*openAvif(bytes, AVIF_DECODER_SOURCE_PRIMARY_ITEM), budget);
}

void addLumaChroma(const avifImage& image, LumaChroma& stored)
{
    // The identity matrix stores G, B and R as they are.
    if (image.matrixCoefficients == AVIF_MATRIX_COEFFICIENTS_IDENTITY)
        return;
    avifPixelFormatInfo format{};
    avifGetPixelFormatInfo(image.yuvFormat, &format);
    stored.layout +=
        fmt::format("AVIF {}x{} {} {} {} {} {} ", image.width, image.height, image.depth,
                    avifPixelFormatToString(image.yuvFormat), image.yuvRange == AVIF_RANGE_FULL,
                    image.matrixCoefficients, orientationOf(image));
    for (int plane = 0; plane < (format.monochrome ? 1 : AVIF_PLANE_COUNT_YUV); ++plane) {
        const auto side = [&](Index full, int shift) {
            return plane == 0 ? full : (full + shift) >> shift;
        };
        stored.hash +=
            hashOfRows(image.yuvPlanes[plane],
                       side(image.width, format.chromaShiftX) * (image.depth > 8 ? 2 : 1),
                       side(image.height, format.chromaShiftY), image.yuvRowBytes[plane]);
    }
}

} // namespace

Image decodeAvif(Bytes bytes, bool animated)
{
    const AvifDecoder decoder =
        openAvif(bytes, animated ? AVIF_DECODER_SOURCE_TRACKS : AVIF_DECODER_SOURCE_PRIMARY_ITEM);
    DecodeBudget budget;
    Image image;
    LumaChroma stored;
    do {
        image.pages.push_back(nextFrame(*decoder, budget));
        addLumaChroma(*decoder->image, stored);
    } while (std::ssize(image.pages) < decoder->imageCount);
    image.readLumaChroma = [stored] { return stored; };
    if (std::optional<Page> still = animated ? stillOfAnimation(bytes, budget) : std::nullopt;
        still && !haveEqualSamples(*still, image.pages.front()))
        image.pages.push_back(std::move(*still));

    const avifImage& last = *decoder->image;
    image.colourTags = last.icc.size > 0
                           ? profileTag({last.icc.data, last.icc.size})
                           : codePointTag(last.colorPrimaries, last.transferCharacteristics);
    // The file's own boxes turn the picture, and overrule Exif's orientation.
    readExif({last.exif.data, last.exif.size}, image.attributes);
    if (last.xmp.size > 0)
        image.attributes.push_back({"XMP", attributeText({last.xmp.data, last.xmp.size})});
    return image;
}

} // namespace deltascope::core
