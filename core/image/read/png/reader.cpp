#include "core/image/read/png/reader.h"

#include "core/base/machine.h"
#include "core/image/read/orientation.h"
#include "core/image/read/png/metadata.h"
#include "core/image/read/png/packed_rows.h"
#include "core/image/read/png/shared_rows.h"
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

/// A report embeds them as they are, which saves encoding the picture.
void keepForReports(PackedRows rows, Image& image)
{
    if (rows.header().size.area() <= mostShownPixels)
        image.packedRows = std::make_shared<const PackedRows>(std::move(rows));
}

Image stillPicture(const File& file)
{
    Image image;
    std::optional<Pixels> pixels;
    if (std::optional<PackedRows> rows = PackedRows::of(file)) {
        pixels = rows->decode();
        if (pixels)
            keepForReports(std::move(*rows), image);
    }
    // A file that the fast path rejects goes to libpng too, which can say what is wrong with it.
    image.pages.push_back(
        pageOf(pixels ? *pixels : decodeWithLibpng(file.bytes), file.header.sampleType()));
    return image;
}

/// Adds all that a file holds besides its pictures.
void addMetadata(const File& file, Image& image)
{
    image.attributes = attributesOf(file);
    const Chunk* exif = file.find("eXIf");
    const int orientation = exif ? readExif(exif->data, image.attributes) : 1;
    for (Page& page : image.pages)
        applyOrientation(page, orientation);
    if (isAnimated(file) || orientation != 1)
        image.packedRows.reset();
    image.colourTags = colourTags(file);
    // Some programs write a stream of pictures into one file.
    if (asText(file.trailer).find(signature) != std::string_view::npos)
        image.unproven.push_back(
            {"PNG files with more pictures after their end", hashOf(file.bytes)});
    else if (!file.trailer.empty())
        image.attributes.push_back({"bytes after the end", attributeText(file.trailer)});
}

/// The pixels that a PNG file claims to have. 0 for other files.
std::uint64_t claimedArea(Bytes bytes)
{
    constexpr std::size_t sizeOffset = 16;
    return asText(bytes).starts_with(signature) && bytes.size() >= sizeOffset + 8
               ? bigEndian(bytes, sizeOffset, 4) * bigEndian(bytes, sizeOffset + 4, 4)
               : 0;
}

} // namespace

bool isSmall(Bytes bytes)
{
    constexpr std::size_t mostBytes = 1 << 16;
    constexpr std::uint64_t mostPixels = 1 << 18;
    return claimedArea(bytes) > 0 && claimedArea(bytes) <= mostPixels && bytes.size() <= mostBytes;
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
    addMetadata(file, image);
    return image;
}

std::optional<std::array<Image, 2>> decodeLargePair(Bytes reference, Bytes test)
try {
    // Smaller pictures take so little memory that it is faster to inflate them whole.
    constexpr std::uint64_t fewestPixels = 1'500'000;
    if (std::min(claimedArea(reference), claimedArea(test)) < fewestPixels ||
        !canShareRows(headerOf(reference), headerOf(test)))
        return std::nullopt;
    std::array<std::optional<PackedRows>, 2> rows;
    std::array<std::unique_ptr<File>, 2> files;
    onTwoCores([&](Index side) {
        files[side] = std::make_unique<File>(side == 0 ? reference : test);
        checkSize(*files[side]);
        if (!isAnimated(*files[side]))
            rows[side] = PackedRows::of(*files[side]);
    });
    const auto& [first, second] = rows;
    const auto pixels = first && second ? decodeSharingRows(*first, *second) : std::nullopt;
    if (!pixels)
        return std::nullopt;
    std::array<Image, 2> images;
    for (const std::size_t side : {0, 1}) {
        images[side].pages.push_back(pageOf((*pixels)[side], SampleType::UInt8));
        keepForReports(std::move(*rows[side]), images[side]);
        addMetadata(*files[side], images[side]);
    }
    return images;
} catch (const DecodeError&) {
    return std::nullopt;
} catch (const std::bad_alloc&) {
    return std::nullopt;
}

} // namespace deltascope::core::png
