#include "core/io/png/reader.h"

#include "core/data/text.h"
#include "core/io/orientation.h"
#include "core/io/png/frames.h"
#include "core/io/png/libpng.h"
#include "core/io/png/plain.h"

#include <fmt/core.h>

namespace deltascope::core::png {

namespace {

void checkSize(const File& file)
{
    // Deflate expands at most 1032 times.
    constexpr double largestRatio = 1032;
    const Header& header = file.header;
    DecodeBudget().claim(header.size, 4, header.depth == 16 ? 2 : 1);
    checkRoom(header.size, largestRatio * 8 / (header.channels() * header.depth),
              file.bytes.size());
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

/// Untouched memory reads as zeros, and costs nothing to hold.
Pixels blankFor(const Header& header)
{
    return header.depth == 16
               ? Pixels(kernels::HostBuffer<std::uint16_t>(header.size, header.channels()))
               : Pixels(kernels::HostBuffer<std::uint8_t>(header.size, header.channels()));
}

Image stillPicture(const File& file, Reading reading)
{
    Image image;
    std::optional<Pixels> pixels;
    if (std::optional<Plain> plain = Plain::of(file)) {
        if (reading == Reading::Samples)
            pixels = plain->decode();
        else if (plain->isSound())
            pixels = blankFor(file.header);
        if (pixels && file.header.size.area() <= mostShownPixels)
            image.png = std::make_shared<const Plain>(std::move(*plain));
    }
    // libpng also has the words for what is wrong with a plain file.
    image.pages.push_back(
        pageOf(pixels ? *pixels : decodeWithLibpng(file.bytes), file.header.sampleType()));
    return image;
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

Image decode(Bytes bytes, Reading reading)
{
    const File file(bytes);
    checkSize(file);
    const bool animated = isAnimated(file);
    Image image;
    // An animation may hold a still picture that is none of its frames.
    if (!animated || file.find("IDAT") < file.find("fcTL"))
        image = stillPicture(file, reading);
    if (animated)
        addFrames(file, image.pages);
    const Chunk* exif = file.find("eXIf");
    const int orientation = exif ? exifOrientation(exif->data) : 1;
    for (Page& page : image.pages)
        applyOrientation(page, orientation);
    if (animated || orientation != 1)
        image.png.reset();
    image.colourTags = colourTags(file);
    return image;
}

} // namespace deltascope::core::png
