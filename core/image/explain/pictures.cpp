#include "core/image/explain/explain.h"

#include "core/base/machine.h"
#include "core/image/explain/drawing.h"
#include "core/image/read/png/packed_rows.h"

namespace deltascope::core {

namespace {

Index bytesOf(const Pictures& pictures)
{
    return std::ssize(pictures.reference) + std::ssize(pictures.test) +
           std::ssize(pictures.difference);
}

/// The image's own packed rows, if they are the picture that is wanted.
const png::PackedRows* ownRows(const Image& image, const Framing& framing, Packing packing)
{
    const bool whole = framing.block == 1 && framing.area == rectOf(image.pages.front().size);
    return whole && packing == Packing::Png ? image.packedRows.get() : nullptr;
}

std::string pictureOf(const Image& image, const Layer& layer, const Pixels& side,
                      const Framing& framing, Packing packing)
{
    const png::PackedRows* own = ownRows(image, framing, packing);
    return own ? own->bareFile() : sidePicture(layer, side, framing, packing);
}

/// A low estimate of the picture's size. If even that does not fit, it is not worth drawing.
Index leastBytes(const Image& image, const Framing& framing, Packing packing)
{
    // As measured on screenshots, which gain detail for each pixel when they are scaled down.
    const Index pixelsPerByte = framing.block > 1 && packing == Packing::Jpeg ? 7 : 16;
    const png::PackedRows* own = ownRows(image, framing, packing);
    return own ? std::ssize(own->compressed()) : framing.size().area() / pixelsPerByte;
}

/// The first of these that fits: PNG, JPEG, and ever smaller JPEG. `sides` are the images shown.
Pictures overviewWithin(Index bytes, Rect area, std::initializer_list<const Image*> sides,
                        const std::function<Pictures(const Framing&, Packing)>& draw)
{
    constexpr Index longestSide = 16'384;
    constexpr Index fewestPixels = 40'000;
    Framing framing{area};
    while (framing.size().area() > mostShownPixels ||
           std::max(framing.size().width, framing.size().height) > longestSide)
        ++framing.block;

    for (Packing packing = Packing::Png;; packing = Packing::Jpeg) {
        const bool isLast = packing == Packing::Jpeg && framing.size().area() < fewestPixels;
        Index needed = 0;
        for (const Image* side : sides)
            needed += leastBytes(*side, framing, packing);
        if (needed <= bytes || isLast) {
            Pictures pictures = draw(framing, packing);
            if (bytesOf(pictures) <= bytes || isLast)
                return pictures;
        }
        if (packing == Packing::Jpeg)
            framing.block += 1 + framing.block / 4;
    }
}

Pictures drawPair(const PictureSubject& subject, std::size_t page, const Layer& layer,
                  const Framing& framing, Packing packing)
{
    const Evidence& evidence = subject.evidenceOf(page);
    const AlignedPair& pair = subject.pair;
    Pictures pictures{page, framing.area, framing.size(), {}, {}, {}};
    parallelFor(3, [&](Index which) {
        if (which == 0)
            pictures.reference =
                pictureOf(pair.reference, layer, layer.reference, framing, packing);
        else if (which == 1)
            pictures.test = pictureOf(pair.test, layer, layer.test, framing, packing);
        else
            pictures.difference = differencePicture(evidence, framing, subject.maxError);
    });
    return pictures;
}

/// The first layer in which the pixel differs, since that is the one worth seeing.
const Layer& layerToShow(const AlignedPage& page, Point at)
{
    const auto differs = [&](const Layer& layer) {
        const auto bytesAt = [&](const Pixels& side) {
            const Index pixelBytes = side.bytes().width / side.size().width;
            return std::span(side.bytes().row(at.y) + at.x * pixelBytes, pixelBytes);
        };
        return !std::ranges::equal(bytesAt(layer.reference), bytesAt(layer.test));
    };
    const auto found = std::ranges::find_if(page.layers, differs);
    return found == page.layers.end() ? page.layers.front() : *found;
}

/// The surroundings of a region, or of its worst pixel if it is large.
Pictures cropOf(const PictureSubject& subject, const Region& region, Packing packing)
{
    constexpr Index margin = 16;
    constexpr Size largest{360, 240};
    const AlignedPage& page = subject.pair.pages[region.page];
    const Rect around = intersection(grown(region.box, margin), rectOf(page.overlap()));
    const Size size{std::min(around.width, largest.width), std::min(around.height, largest.height)};
    const Rect area{
        std::clamp(region.at.x - size.width / 2, around.x, around.x + around.width - size.width),
        std::clamp(region.at.y - size.height / 2, around.y, around.y + around.height - size.height),
        size.width, size.height};
    return drawPair(subject, region.page, layerToShow(page, region.at), {area}, packing);
}

} // namespace

std::vector<Pictures> picturesOf(const PictureSubject& subject, std::size_t page,
                                 std::span<const Region> regions, Index bytes,
                                 const std::stop_token& stop)
{
    constexpr std::size_t mostCrops = 6;
    std::vector<Pictures> pictures(1);
    // The crops may take half. The first stays in any case.
    Index used = 0;
    for (const Region& region : regions.first(std::min(regions.size(), mostCrops))) {
        throwIfStopped(stop);
        Pictures crop = cropOf(subject, region, Packing::Png);
        if (used + bytesOf(crop) > bytes / 2) {
            if (used > 0)
                break;
            crop = cropOf(subject, region, Packing::Jpeg);
        }
        used += bytesOf(crop);
        pictures.push_back(std::move(crop));
    }
    const AlignedPair& pair = subject.pair;
    pictures.front() = overviewWithin(
        bytes - used, pair.pages[page].extent(), {&pair.reference, &pair.test},
        [&](const Framing& framing, Packing packing) {
            throwIfStopped(stop);
            return drawPair(subject, page, pair.pages[page].layers.front(), framing, packing);
        });
    return pictures;
}

Pictures lonePicture(const AlignedPair& pair, std::string Pictures::* side, Index bytes)
{
    const Layer& layer = pair.pages.front().layers.front();
    return overviewWithin(bytes, rectOf(layer.reference.size()), {&pair.reference},
                          [&](const Framing& framing, Packing packing) {
                              Pictures pictures{0, framing.area, framing.size(), {}, {}, {}};
                              pictures.*side = pictureOf(pair.reference, layer, layer.reference,
                                                         framing, packing);
                              return pictures;
                          });
}

} // namespace deltascope::core
