#include "core/image/read/png/reader.h"

#include "core/image/read/orientation.h"
#include "core/image/read/png/metadata.h"
#include "core/image/read/png/packed_rows.h"
#include "core/image/read/tags.h"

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

Image stillPicture(const File& file)
{
    Image image;
    std::optional<Pixels> pixels;
    if (std::optional<PackedRows> rows = PackedRows::of(file)) {
        pixels = rows->decode();
        if (pixels && file.header.size.area() <= mostShownPixels)
            image.packedRows = std::make_shared<const PackedRows>(std::move(*rows));
    }
    // A file that the fast path rejects goes to libpng too, which can say what is wrong with it.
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

std::optional<Header> checkedHeader(Bytes bytes)
try {
    if (!asText(bytes).starts_with(signature))
        return std::nullopt;
    const File file(bytes);
    checkSize(file);
    if (isAnimated(file) || file.find("eXIf"))
        return std::nullopt;
    const std::optional<PackedRows> rows = PackedRows::of(file);
    return rows && rows->isSound() ? std::optional(file.header) : std::nullopt;
} catch (const DecodeError&) {
    return std::nullopt;
}

Image decode(Bytes bytes)
{
    const File file(bytes);
    checkSize(file);
    const bool animated = isAnimated(file);
    Image image;
    // An animation may hold a still picture that is none of its frames.
    if (!animated || file.find("IDAT") < file.find("fcTL"))
        image = stillPicture(file);
    if (animated)
        addFrames(file, image.pages);
    image.attributes = attributesOf(file);
    const Chunk* exif = file.find("eXIf");
    const int orientation = exif ? readExif(exif->data, image.attributes) : 1;
    for (Page& page : image.pages)
        applyOrientation(page, orientation);
    if (animated || orientation != 1)
        image.packedRows.reset();
    image.colourTags = colourTags(file);
    // Some programs write a stream of pictures into one file.
    if (asText(file.trailer).find(signature) != std::string_view::npos)
        image.unproven.push_back({"PNG files with more pictures after their end", hashOf(bytes)});
    else if (!file.trailer.empty())
        image.attributes.push_back({"bytes after the end", attributeText(file.trailer)});
    return image;
}

} // namespace deltascope::core::png
