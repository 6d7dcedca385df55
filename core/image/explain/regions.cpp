#include "core/image/explain/explain.h"

#include "core/base/machine.h"

namespace deltascope::core {

namespace {

using Regions = std::vector<Region>;

void absorb(Region& region, const Region& part)
{
    region.maxError = std::max(region.maxError, part.maxError);
    region.box = boundingBox(region.box, part.box);
    region.differing += part.differing;
}

Size gridOf(Size image, Index cell)
{
    return {(image.width + cell - 1) / cell, (image.height + cell - 1) / cell};
}

/// A region for each cell of a grid in which `find` gives pixels. The band is within a row of
/// cells.
Regions occupiedCells(Rect band, Index cell,
                      const std::function<void(Rect, const StretchTaker&)>& find)
{
    Regions cells;
    const Index first = band.x / cell;
    find(band, [&](Rect stretch, double error) {
        cells.resize(band.width / cell + 2);
        for (Index column = stretch.x / cell; column * cell < rightOf(stretch); ++column) {
            const Rect part = intersection(stretch, {column * cell, stretch.y, cell, 1});
            Region& region = cells[column - first];
            region.box = boundingBox(region.box, part);
            region.differing += part.width;
            region.maxError = std::max(region.maxError, error);
        }
    });
    Regions occupied;
    std::ranges::copy_if(cells, std::back_inserter(occupied), &Region::differing);
    return occupied;
}

/// Sets the largest error of a region's differing pixels, and its first place. Most lines and
/// stretches cannot beat those before them, which one quick pass shows.
void findWorst(const Evidence& evidence, Region& region)
{
    constexpr Index bandRows = 32;
    const Rect box = region.box;
    Regions bands((box.height + bandRows - 1) / bandRows, {{}, 0, 0, -1, {}});
    parallelRows({box.width * bandRows, std::ssize(bands)}, [&](Index band) {
        Region& worst = bands[band];
        const auto search = [&](Rect stretch) {
            const double error = evidence.largestError(stretch);
            if (error > worst.maxError)
                worst = {stretch, 0, 0, error, {}};
        };
        for (Index y = band * bandRows; y < std::min(box.height, (band + 1) * bandRows); ++y) {
            const Rect line{box.x, box.y + y, box.width, 1};
            if (evidence.largestError(line) > worst.maxError)
                evidence.forDiffering(line, search);
        }
    });
    const Region& worst = *std::ranges::max_element(bands, {}, &Region::maxError);
    region.maxError = worst.maxError;
    region.at = {worst.box.x, worst.box.y};
    while (evidence.largestError({region.at.x, region.at.y, 1, 1}) < worst.maxError)
        ++region.at.x;
}

/// Joins the parts that lie in the same or in touching cells. No part may span two cells.
Regions joinNeighbours(const Regions& parts, Size image, Index cell)
{
    constexpr std::int32_t vacant = 0;
    constexpr std::int32_t unlabelled = -1;
    // A vacant border spares the search its bounds checks.
    const Size grid = gridOf(image, cell);
    const Index step = grid.width + 2;
    std::vector<std::int32_t> labels(step * (grid.height + 2), vacant);
    const auto cellOf = [&](const Region& part) {
        return (part.box.y / cell + 1) * step + part.box.x / cell + 1;
    };
    for (const Region& part : parts)
        labels[cellOf(part)] = unlabelled;

    Regions regions;
    std::vector<Index> open;
    const auto reach = [&](Index place) {
        if (labels[place] == unlabelled) {
            labels[place] = static_cast<std::int32_t>(regions.size());
            open.push_back(place);
        }
    };
    for (const Region& part : parts) {
        if (labels[cellOf(part)] == unlabelled)
            regions.emplace_back();
        for (reach(cellOf(part)); !open.empty();) {
            const Index place = open.back();
            open.pop_back();
            for (const Index row : {place - step, place, place + step}) {
                for (const Index neighbour : {row - 1, row, row + 1})
                    reach(neighbour);
            }
        }
        absorb(regions[labels[cellOf(part)] - 1], part);
    }
    return regions;
}

Regions joinOverlapping(const Regions& regions)
{
    Regions disjoint;
    for (Region region : regions) {
        const auto overlaps = [&](const Region& other) { return meet(region.box, other.box); };
        for (auto other = std::ranges::find_if(disjoint, overlaps); other != disjoint.end();
             other = std::ranges::find_if(disjoint, overlaps)) {
            absorb(region, *other);
            disjoint.erase(other);
        }
        disjoint.push_back(region);
    }
    return disjoint;
}

} // namespace

Regions gatherRegions(std::span<const Rect> area, Size image,
                      const std::function<void(Rect, const StretchTaker&)>& find)
{
    constexpr Index largeImage = 4'000'000;
    Index cell = image.area() > largeImage ? 16 : 8;
    std::vector<Rect> bands;
    Index pixels = 0;
    for (const Rect box : area) {
        for (Index top = box.y / cell * cell; top < bottomOf(box); top += cell)
            bands.push_back(intersection(box, {box.x, top, box.width, cell}));
        pixels += box.size().area();
    }
    if (bands.empty())
        return {};
    std::vector<Regions> ofBands(bands.size());
    parallelRows({pixels / std::ssize(bands), std::ssize(bands)},
                 [&](Index band) { ofBands[band] = occupiedCells(bands[band], cell, find); });
    Regions parts;
    for (const Regions& cells : ofBands)
        parts.insert(parts.end(), cells.begin(), cells.end());
    if (parts.empty())
        return {};
    Regions found = joinNeighbours(parts, image, cell);
    while (found.size() > maxRegionsPerPage)
        found = joinNeighbours(parts, image, cell *= 2);
    return joinOverlapping(found);
}

void sortWorstFirst(Regions& regions)
{
    std::ranges::stable_sort(regions, std::greater(), [](const Region& region) {
        return std::pair(region.maxError, region.differing);
    });
}

Regions regionsOn(const Evidence& evidence, std::size_t page)
{
    Regions regions =
        gatherRegions(std::array{rectOf(evidence.size())}, evidence.size(),
                      [&](Rect band, const StretchTaker& take) {
                          for (Index y = band.y; y < bottomOf(band); ++y)
                              evidence.forDiffering({band.x, y, band.width, 1},
                                                    [&](Rect stretch) { take(stretch, 0); });
                      });
    parallelFor(std::ssize(regions), [&](Index i) {
        regions[i].page = page;
        findWorst(evidence, regions[i]);
    });
    sortWorstFirst(regions);
    return regions;
}

} // namespace deltascope::core
