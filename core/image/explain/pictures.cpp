#include "core/image/explain/explain.h"

#include "core/base/machine.h"
#include "core/image/explain/drawing.h"
#include "core/image/explain/layer_look.h"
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

/// The reference's picture is taken from where the content lay before it moved by `shift`.
Pictures drawPair(const PictureSubject& subject, std::size_t page, const Layer& layer,
                  const Framing& framing, Packing packing, Point shift = {})
{
    const Evidence& evidence = subject.evidenceOf(page);
    const AlignedPair& pair = subject.pair;
    Pictures pictures{page, framing.area, framing.size(), {}, {}, {}};
    pictures.layer = pair.pages[page].layers.size() > 1 ? layer.name : "";
    pictures.toneMapped = gainForHighRange(layer).has_value();
    pictures.shift = shift;
    const Framing before{moved(framing.area, opposite(shift)), framing.block};
    parallelFor(3, [&](Index which) {
        if (which == 0)
            pictures.reference = pictureOf(pair.reference, layer, layer.reference, before, packing);
        else if (which == 1)
            pictures.test = pictureOf(pair.test, layer, layer.test, framing, packing);
        else
            pictures.difference = differencePicture(evidence, framing, subject.maxError,
                                                    changesOn(page, subject.changes));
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

/// What a crop shows.
struct CropSubject {
    std::size_t number = 0; ///< See Pictures::number.
    std::size_t page = 0;
    Rect box;      ///< In the test.
    Point shift{}; ///< From the reference's place.
    const Layer* layer = nullptr;
};

/// Edits come before insertions and removals, which the overview shows well enough. Then come
/// moves, and last what is faint or merely follows from the others.
std::vector<CropSubject> cropSubjects(const PictureSubject& subject,
                                      std::span<const Region> regions)
{
    std::vector<CropSubject> crops;
    if (!changesLayout(subject.changes)) {
        for (const Region& region : regions)
            crops.push_back({crops.size() + 1,
                             region.page,
                             region.box,
                             {},
                             &layerToShow(subject.pair.pages[region.page], region.at)});
        return crops;
    }
    const std::vector<Change> listed = withMovesJoined(subject.changes);
    const bool pushesPage = std::ranges::any_of(listed, &Change::pushed);
    for (std::size_t number = 0; const Change& change : listed) {
        const Rect box{change.test.x, change.test.y, change.box().width, change.box().height};
        ++number;
        if (change.kind != Change::Kind::Moved || !pushesPage)
            crops.push_back({number, change.page, box,
                             change.kind == Change::Kind::Moved ? Point() : change.shift(),
                             &subject.pair.pages[change.page].layers.front()});
        if (change.kind == Change::Kind::Moved && !pushesPage)
            crops.back().box = boundingBox(box, change.reference);
    }
    std::ranges::stable_sort(crops, {}, [&](const CropSubject& crop) {
        const Change& change = listed[crop.number - 1];
        return std::tuple(change.faint || change.pushed, change.kind == Change::Kind::Moved,
                          change.kind != Change::Kind::Changed, -change.differing);
    });
    return crops;
}

/// All of the box, with a word or two around it, and reduced to `mostPixels` if need be.
Pictures cropOf(const PictureSubject& subject, const CropSubject& crop, Packing packing,
                Index mostPixels)
{
    constexpr Size margin{64, 24};
    const Rect extent = subject.pair.pages[crop.page].extent();
    const Rect around{crop.box.x - margin.width, crop.box.y - margin.height,
                      crop.box.width + 2 * margin.width, crop.box.height + 2 * margin.height};
    // The reference's picture may end early, but cannot start before the page does.
    Framing framing{intersection(intersection(around, extent),
                                 moved({0, 0, 2 * extent.width, 2 * extent.height}, crop.shift))};
    if (isEmpty(framing.area))
        framing.area = extent;
    while (framing.size().area() > mostPixels)
        ++framing.block;
    Pictures pictures = drawPair(subject, crop.page, *crop.layer, framing, packing,
                                 framing.area == extent ? Point() : crop.shift);
    pictures.number = crop.number;
    return pictures;
}

/// Whether the crop shows most of the overview's picture, and no better.
bool repeats(const Pictures& crop, const Pictures& overview)
{
    const bool isFiner =
        crop.size.width * overview.area.width > overview.size.width * crop.area.width ||
        (isJpeg(overview.test) && !isJpeg(crop.test));
    return coversMost(crop, overview) && !isFiner;
}

} // namespace

std::vector<Pictures> picturesOf(const PictureSubject& subject, std::size_t page,
                                 std::span<const Region> regions, Index bytes,
                                 const std::stop_token& stop)
{
    // Where the overview is reduced, the crops are all that keeps the changes sharp.
    const bool isLarge = subject.pair.pages[page].extent().size().area() > mostShownPixels;
    const std::size_t mostCrops = isLarge ? maxRegionsPerPage : listedCrops;
    constexpr Index screen = 1'000'000;
    std::vector<Pictures> pictures(1);
    // The crops may take half. The first stays in any case.
    Index used = 0;
    const std::vector<CropSubject> crops = cropSubjects(subject, regions);
    for (const CropSubject& wanted : std::span(crops).first(std::min(crops.size(), mostCrops))) {
        throwIfStopped(stop);
        const Index room = bytes / 2 - used;
        const Index sharpest = isLarge ? std::max(screen, 2 * room) : screen;
        Pictures crop = cropOf(subject, wanted, Packing::Png, sharpest);
        if (bytesOf(crop) > room && crop.size.area() > screen)
            crop = cropOf(subject, wanted, Packing::Png, screen);
        if (bytesOf(crop) > room && used > 0)
            break;
        for (Index pixels = screen; bytesOf(crop) > room && pixels > screen / 100;
             pixels = std::min(pixels, crop.size.area()) / 2)
            crop = cropOf(subject, wanted, Packing::Jpeg, pixels);
        used += bytesOf(crop);
        pictures.push_back(std::move(crop));
    }
    const AlignedPair& pair = subject.pair;
    const auto worst = std::ranges::find(crops, page, &CropSubject::page);
    const Layer& layer = worst == crops.end() ? pair.pages[page].layers.front() : *worst->layer;
    pictures.front() =
        overviewWithin(bytes - used, pair.pages[page].extent(), {&pair.reference, &pair.test},
                       [&](const Framing& framing, Packing packing) {
                           throwIfStopped(stop);
                           return drawPair(subject, page, layer, framing, packing);
                       });
    pictures.erase(
        std::remove_if(pictures.begin() + 1, pictures.end(),
                       [&](const Pictures& crop) { return repeats(crop, pictures.front()); }),
        pictures.end());
    return pictures;
}

Pictures lonePicture(const AlignedPair& pair, std::string Pictures::* side, Index bytes)
{
    const Layer& layer = pair.pages.front().layers.front();
    return overviewWithin(bytes, rectOf(layer.reference.size()), {&pair.reference},
                          [&](const Framing& framing, Packing packing) {
                              Pictures pictures{0, framing.area, framing.size(), {}, {}, {}};
                              pictures.toneMapped = gainForHighRange(layer).has_value();
                              pictures.*side = pictureOf(pair.reference, layer, layer.reference,
                                                         framing, packing);
                              return pictures;
                          });
}

} // namespace deltascope::core
