#include "core/image/read/animation.h"
#include "core/image/read/modules/codecs.h"
#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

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

} // namespace

Image decodeWebp(Bytes bytes)
{
    const WebPData data{bytes.data(), bytes.size()};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemux(&data),
                                                                        WebPDemuxDelete);
    WebPIterator frame{};
    if (!file || !WebPDemuxGetFrame(file.get(), 1, &frame))
        throwDamaged("its chunks are incomplete");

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
        if (animated)
            image.pages.back().duration = {static_cast<double>(frame.duration)};
    } while (WebPDemuxNextFrame(&frame));
    return image;
}

} // namespace deltascope::core
