// OpenImageIO would narrow colour maps and skip subdirectories.

#include "core/image/read/format.h"
#include "core/image/read/modules/tiff_samples.h"
#include "core/image/read/modules/tiff_tags.h"
#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

#include <fmt/core.h>

#include <array>
#include <deque>
#include <set>

namespace deltascope::core {

namespace {

using Names = std::vector<std::string>;

Names colourNames(const TiffLayout& layout)
{
    switch (layout.photometric) {
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_PALETTE:
    case PHOTOMETRIC_YCBCR:
        return {"R", "G", "B"};
    case PHOTOMETRIC_SEPARATED:
        return {"C", "M", "Y", "K"};
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB:
        return {"L", "a", "b"};
    default:
        return {"Y"};
    }
}

/// Alpha is the first extra channel that the file calls alpha. Some writers omit the tag that
/// describes extra channels, and then a lone one is taken for alpha.
void nameChannels(const TiffFile& file, const TiffLayout& layout, Page& page)
{
    const auto extras = file.list<std::uint16_t, std::uint16_t>(TIFFTAG_EXTRASAMPLES);
    const Names colours = colourNames(layout);
    const bool undescribed = !storedTag(file, TIFFTAG_EXTRASAMPLES) && extras.size() <= 1;
    std::size_t index = 0;
    bool hasAlpha = false;
    for (ChannelGroup& group : page.groups) {
        for (int c = 0; c < group.pixels.channels(); ++c, ++index) {
            const std::size_t extra = index - colours.size();
            const int kind = extra < extras.size() ? extras[extra] : EXTRASAMPLE_UNSPECIFIED;
            if (index < colours.size()) {
                group.names.push_back(colours[index]);
            } else if (!hasAlpha && (undescribed || kind != EXTRASAMPLE_UNSPECIFIED)) {
                group.names.emplace_back("A");
                hasAlpha = true;
                if (!undescribed)
                    page.alphaKind = kind == EXTRASAMPLE_ASSOCALPHA ? AlphaKind::Premultiplied
                                                                    : AlphaKind::Straight;
            } else {
                group.names.push_back("channel" + std::to_string(index));
            }
        }
    }
}

using ColourMap = std::array<const std::uint16_t*, 3>;

template <class T>
Pixels lookUp(const Pixels& indices, const ColourMap& map, int shift)
{
    kernels::HostBuffer<T> colours(indices.size(), 3);
    T* to = colours.view().data;
    for (Point at; at.y < indices.size().height; ++at.y) {
        for (at.x = 0; at.x < indices.size().width; ++at.x) {
            const auto index = static_cast<std::size_t>(indices.sample(at, 0));
            for (const std::uint16_t* channel : map)
                *to++ = channel[index] >> shift;
        }
    }
    return Pixels(std::move(colours));
}

/// A colour map has 16-bit entries. Writers store an 8-bit colour in it multiplied by 257 or by
/// 256, or unchanged. Such maps give 8-bit samples.
ChannelGroup expandPalette(const TiffFile& file, const TiffLayout& layout, const Pixels& indices)
{
    ColourMap map{};
    file.check(TIFFGetField(file.handle(), TIFFTAG_COLORMAP, map.data(), &map[1], &map[2]));
    const auto all = [&](auto holds) {
        return std::ranges::all_of(map, [&](const std::uint16_t* channel) {
            return std::all_of(channel, channel + (1 << layout.bits), holds);
        });
    };
    if (all([](int entry) { return entry % 257 == 0; }) ||
        all([](int entry) { return entry % 256 == 0; }))
        return {{}, SampleType::UInt8, lookUp<std::uint8_t>(indices, map, 8)};
    if (all([](int entry) { return entry < 256; }))
        return {{}, SampleType::UInt8, lookUp<std::uint8_t>(indices, map, 0)};
    return {{}, SampleType::UInt16, lookUp<std::uint16_t>(indices, map, 0)};
}

/// YCbCr may be subsampled, so libtiff turns it into RGB, as libjpeg does for a JPEG file.
ChannelGroup readYCbCr(const TiffFile& file, const TiffLayout& layout)
{
    if (layout.channels != 3 || layout.bits != 8)
        throwUnsupported("YCbCr TIFF files with extra channels or more than 8 bits");
    std::vector<std::uint32_t> packed(layout.size.area());
    file.check(TIFFReadRGBAImageOriented(file.handle(), layout.size.width, layout.size.height,
                                         packed.data(),
                                         file.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1));
    kernels::HostBuffer<std::uint8_t> colours(layout.size, 3);
    std::uint8_t* to = colours.view().data;
    for (const std::uint32_t pixel : packed) {
        for (const std::uint32_t sample : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
            *to++ = sample;
    }
    return {{}, SampleType::UInt8, Pixels(std::move(colours))};
}

/// Call it before readYCbCr(), which has libtiff convert JPEG blocks from then on.
void addLumaChroma(const TiffFile& file, const TiffLayout& layout, LumaChroma& stored)
{
    TIFF* tiff = file.handle();
    const bool tiled = TIFFIsTiled(tiff);
    const std::uint32_t blocks = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    std::vector<std::uint8_t> block(tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
    stored.layout += fmt::format(
        "TIFF {} {} {} {} {} ", layout.size.width, tiled ? block.size() : 0,
        TIFFVStripSize64(tiff, layout.size.height), file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG),
        file.field<std::uint16_t>(TIFFTAG_ORIENTATION));
    std::uint32_t next = 0;
    stored.hash += hashOfPieces([&] {
        if (next == blocks)
            return Bytes();
        const auto read = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        const tmsize_t count = read(tiff, next++, block.data(), std::ssize(block));
        file.check(count > 0);
        return Bytes(block.data(), count);
    });
}

void readDirectory(const TiffFile& file, DecodeBudget& budget, Image& image, LumaChroma& stored)
{
    const TiffLayout layout(file);
    const Index slices = std::max<Index>(1, file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH));
    const bool luma = layout.photometric == PHOTOMETRIC_YCBCR;
    if (slices > 1 &&
        (luma || !TIFFIsTiled(file.handle()) || file.field<std::uint32_t>(TIFFTAG_TILEDEPTH) > 1))
        throwUnsupported("TIFF volumes in strips, or in tiles of several slices,");
    for (Index slice = 0; slice < slices; ++slice) {
        budget.claim(layout.size, layout.channels * (layout.hasPalette() ? 3 : 1),
                     heldBytes(layout.type));
        file.checkRoomFor(layout.size, layout.channels * layout.bits);
        if (luma)
            addLumaChroma(file, layout, stored);
        Page page{{}, layout.size, {}};
        page.groups =
            luma ? std::vector{readYCbCr(file, layout)} : readTiffSamples(file, layout, slice);
        if (layout.hasPalette())
            page.groups.front() = expandPalette(file, layout, page.groups.front().pixels);
        nameChannels(file, layout, page);
        if (slice == 0)
            page.attributes = tiffAttributes(file);
        applyOrientation(page, file.field<std::uint16_t>(TIFFTAG_ORIENTATION));
        image.pages.push_back(std::move(page));
    }
    if (const Bytes profile = file.list<std::uint32_t, std::uint8_t>(TIFFTAG_ICCPROFILE);
        !profile.empty())
        image.colourTags = profileTag(profile);
}

Image decodeTiff(Bytes bytes, std::string_view /*key*/)
{
    TiffFile file(bytes);
    DecodeBudget budget;
    Image image;
    LumaChroma stored;
    const std::vector<std::uint64_t> chain = file.directories();
    std::set<std::uint64_t> seen;
    for (std::deque pending(chain.begin(), chain.end()); !pending.empty();) {
        const std::uint64_t offset = pending.front();
        pending.pop_front();
        // A subdirectory may be both listed by its parent and chained to its sibling.
        if (!seen.insert(offset).second)
            continue;
        file.select(offset);
        auto place = pending.begin();
        for (const std::uint64_t child : file.list<std::uint16_t, std::uint64_t>(TIFFTAG_SUBIFD)) {
            for (const std::uint64_t sibling : file.directories(child))
                place = pending.insert(place, sibling) + 1;
        }
        addHiddenPictures(file, chain.size(), image);
        readDirectory(file, budget, image, stored);
    }
    file.check(!image.pages.empty());
    if (!stored.hash.empty())
        image.readLumaChroma = [stored] { return stored; };
    return image;
}

} // namespace

extern "C"
    [[gnu::visibility("default")]] const ImageModule deltascopeModule{{}, decodeTiff, nullptr};

} // namespace deltascope::core
