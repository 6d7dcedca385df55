#include "core/image/read/animation.h"
#include "core/image/read/modules/codecs.h"
#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

#include <array>

#include <fmt/core.h>
#include <webp/demux.h>

namespace deltascope::core {

namespace {

Bytes chunkData(const WebPDemuxer* file, const char* type)
{
    WebPChunkIterator found{};
    return WebPDemuxGetChunk(file, type, 1, &found) ? Bytes(found.chunk.bytes, found.chunk.size)
                                                    : Bytes{};
}

Page playFrame(Animation<std::uint8_t>& animation, const WebPIterator& frame)
{
    using enum FramePlacement::Disposal;
    animation.check({frame.x_offset, frame.y_offset, frame.width, frame.height});
    kernels::HostBuffer<std::uint8_t> rgba({frame.width, frame.height}, 4);
    const auto target = rgba.view();
    if (!WebPDecodeRGBAInto(frame.fragment.bytes, frame.fragment.size, target.data,
                            target.step * target.height, static_cast<int>(target.step)))
        throwDamaged("its pixel data is not valid");
    return animation.play(target,
                          {{frame.x_offset, frame.y_offset},
                           frame.blend_method == WEBP_MUX_BLEND,
                           frame.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ? Clear : Keep});
}

using WebpFile = std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)>;

WebpFile openAtFirstFrame(Bytes bytes, WebPIterator& frame)
{
    const WebPData data{bytes.data(), bytes.size()};
    WebpFile file(WebPDemux(&data), WebPDemuxDelete);
    if (!file || !WebPDemuxGetFrame(file.get(), 1, &frame))
        throwDamaged("its chunks are incomplete");
    return file;
}

bool isLossy(const WebPIterator& frame)
{
    constexpr int lossy = 1;
    WebPBitstreamFeatures features{};
    WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features);
    return features.format == lossy;
}

LumaChroma lumaChromaOfWebp(Bytes bytes)
{
    WebPIterator frame{};
    const WebpFile file = openAtFirstFrame(bytes, frame);
    std::vector<Attribute> ignored;
    LumaChroma stored{fmt::format("WebP {}", readExif(chunkData(file.get(), "EXIF"), ignored)), {}};
    do {
        if (!isLossy(frame))
            continue;
        int width = 0;
        int height = 0;
        int lumaStep = 0;
        int chromaStep = 0;
        std::array<std::uint8_t*, 2> chroma{};
        const std::unique_ptr<std::uint8_t, decltype(&WebPFree)> luma(
            WebPDecodeYUV(frame.fragment.bytes, frame.fragment.size, &width, &height, chroma.data(),
                          &chroma[1], &lumaStep, &chromaStep),
            WebPFree);
        if (!luma)
            throwDamaged("its pixel data is not valid");
        stored.layout += fmt::format(" {}:{}x{}+{}+{}", frame.frame_num, width, height,
                                     frame.x_offset, frame.y_offset);
        stored.hash += hashOfRows(luma.get(), width, height, lumaStep);
        for (const std::uint8_t* plane : chroma)
            stored.hash += hashOfRows(plane, (width + 1) / 2, (height + 1) / 2, chromaStep);
    } while (WebPDemuxNextFrame(&frame));
    return stored;
}

} // namespace

Image decodeWebp(Bytes bytes)
{
    WebPIterator frame{};
    const WebpFile file = openAtFirstFrame(bytes, frame);

    Image image;
    image.colourTags = profileTag(chunkData(file.get(), "ICCP"));
    const int orientation = readExif(chunkData(file.get(), "EXIF"), image.attributes);
    if (const Bytes xmp = chunkData(file.get(), "XMP "); !xmp.empty())
        image.attributes.push_back({"XMP", attributeText(xmp)});
    const bool animated = frame.num_frames > 1;
    if (animated)
        image.attributes.push_back(
            {"loop count", std::to_string(WebPDemuxGetI(file.get(), WEBP_FF_LOOP_COUNT))});
    Animation<std::uint8_t> animation({WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                                       WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT)});
    do {
        image.pages.push_back(playFrame(animation, frame));
        applyOrientation(image.pages.back(), orientation);
        if (!image.readLumaChroma && isLossy(frame))
            image.readLumaChroma = deferred(lumaChromaOfWebp, bytes);
        if (animated)
            image.pages.back().duration = {static_cast<double>(frame.duration)};
    } while (WebPDemuxNextFrame(&frame));
    return image;
}

} // namespace deltascope::core
