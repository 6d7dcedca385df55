#include "core/io/png/reader.h"

#include "core/data/text.h"
#include "core/io/animation.h"
#include "core/io/orientation.h"

#include <fmt/core.h>

namespace deltascope::core::png {

namespace {

void checkSize(const File& file)
{
    // Deflate expands at most 1032 times.
    constexpr Index largestRatio = 1032;
    const Header& header = file.header;
    DecodeBudget().claim(header.size, 4, header.depth == 16 ? 2 : 1);
    if (header.rowBytes() * header.size.height / largestRatio > std::ssize(file.bytes))
        throwDamaged(fmt::format("it is too short for {} pixels", toText(header.size)));
}

std::string colourTags(const File& file)
{
    std::vector<std::string> tags;
    if (file.find("sRGB"))
        tags.emplace_back("sRGB");
    if (const Chunk* gamma = file.find("gAMA"); gamma && gamma->data.size() == 4)
        tags.push_back(fmt::format("gamma {}", bigEndian(gamma->data, 0, 4) / 1e5));
    if (const Chunk* profile = file.find("iCCP"))
        tags.push_back(profileTag(profile->data));
    return joined(tags);
}

/// One frame of an animated PNG.
struct Frame {
    Size size;
    FramePlacement placement;
    std::vector<Chunk> chunks; ///< What a file of this frame alone would hold.
};

Frame startFrame(const File& file, Bytes control)
{
    const auto field = [&](int offset, int bytes) {
        return static_cast<Index>(bigEndian(control, offset, bytes));
    };
    if (field(24, 1) > 2)
        throwDamaged("a frame's disposal is not valid");
    Frame frame{{field(4, 4), field(8, 4)},
                {{field(12, 4), field(16, 4)},
                 field(25, 1) != 0,
                 static_cast<FramePlacement::Disposal>(field(24, 1))},
                {}};
    for (const char* type : {"PLTE", "tRNS"}) {
        if (const Chunk* chunk = file.find(type))
            frame.chunks.push_back(*chunk);
    }
    return frame;
}

std::vector<Frame> framesOf(const File& file)
{
    constexpr std::size_t sequenceBytes = 4;
    std::vector<Frame> frames;
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type == "fcTL")
            frames.push_back(startFrame(file, chunk.data));
        else if (chunk.type == "IDAT" && !frames.empty())
            frames.back().chunks.push_back(chunk);
        else if (chunk.type == "fdAT" && !frames.empty() && chunk.data.size() >= sequenceBytes)
            frames.back().chunks.push_back({"IDAT", chunk.data.subspan(sequenceBytes)});
    }
    if (frames.size() != bigEndian(file.find("acTL")->data, 0, 4) || frames.empty())
        throwDamaged("it has another number of frames than it claims");
    return frames;
}

template <class T>
void playFrames(const File& file, std::vector<Page>& pages)
{
    Animation<T> animation(file.header.size);
    for (const Frame& frame : framesOf(file)) {
        animation.check(
            {frame.placement.at.x, frame.placement.at.y, frame.size.width, frame.size.height});
        Header header = file.header;
        header.size = frame.size;
        const Pixels pixels =
            decodeWithLibpng(asBytes(assemble(header, frame.chunks)), Layout::Rgba);
        pages.push_back(
            animation.play(std::get<kernels::HostView<const T>>(pixels.view()), frame.placement));
    }
}

} // namespace

bool isSmall(Bytes bytes)
{
    constexpr std::size_t sizeOffset = 16;
    constexpr std::size_t mostBytes = 1 << 16;
    constexpr std::uint64_t mostPixels = 1 << 18;
    return asText(bytes).starts_with(signature) && bytes.size() >= sizeOffset + 8 &&
           bytes.size() <= mostBytes &&
           bigEndian(bytes, sizeOffset, 4) * bigEndian(bytes, sizeOffset + 4, 4) <= mostPixels;
}

Image decode(Bytes bytes)
{
    const File file(bytes);
    checkSize(file);
    const bool deep = file.header.depth == 16;
    const bool animated = file.find("acTL") && file.find("fcTL") && file.find("IDAT");

    Image image;
    image.colourTags = colourTags(file);
    // An animation may hold a still picture that is none of its frames.
    if (!animated || file.find("IDAT") < file.find("fcTL")) {
        const std::optional<Pixels> plain = decodePlain(file);
        image.pages.push_back(pageOf(plain ? *plain : decodeWithLibpng(bytes),
                                     deep ? SampleType::UInt16 : SampleType::UInt8));
    }
    if (animated)
        (deep ? playFrames<std::uint16_t> : playFrames<std::uint8_t>)(file, image.pages);
    if (const Chunk* exif = file.find("eXIf")) {
        for (Page& page : image.pages)
            applyOrientation(page, exifOrientation(exif->data));
    }
    return image;
}

} // namespace deltascope::core::png
