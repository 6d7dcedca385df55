#include "core/image/explain/explain.h"

#include "core/base/machine.h"

namespace deltascope::core {

namespace {

using Regions = std::vector<Region>;

void absorb(Region& region, const Region& part)
{
    const bool earlier = std::tie(part.at.y, part.at.x) < std::tie(region.at.y, region.at.x);
    if (region.differing == 0 || part.maxError > region.maxError ||
        (part.maxError == region.maxError && earlier)) {
        region.maxError = part.maxError;
        region.at = part.at;
    }
    region.box = boundingBox(region.box, part.box);
    region.differing += part.differing;
}

Size gridOf(Size image, Index cell)
{
    return {(image.width + cell - 1) / cell, (image.height + cell - 1) / cell};
}

/// The differing pixels of a run, which may be none.
Region regionOf(const Evidence& evidence, const Evidence::PixelRun& run)
{
    const auto differs = [](PixelState state) { return state >= PixelState::Differs; };
    const Index left = std::ranges::find_if(run.states, differs) - run.states.begin();
    if (left == std::ssize(run.states))
        return {};
    const std::array errors = evidence.errorsOf(run);
    Index count = 0;
    Index right = left;
    Index worst = left;
    for (Index i = left; i < std::ssize(run.states); ++i) {
        if (!differs(run.states[i]))
            continue;
        ++count;
        right = i;
        worst = errors[i] > errors[worst] ? i : worst;
    }
    const auto [x, y] = run.first;
    return {{x + left, y, right - left + 1, 1}, 0, count, errors[worst], {x + worst, y}};
}

/// A region for each cell of a grid that has a differing pixel. Cells hold whole runs.
Regions occupiedCells(const Evidence& evidence, Index cell)
{
    const Size grid = gridOf(evidence.size(), cell);
    std::vector<Regions> rows(grid.height);
    parallelRows({evidence.size().width * cell, grid.height}, [&](Index row) {
        Regions cells;
        for (Index y = row * cell; y < std::min(evidence.size().height, (row + 1) * cell); ++y) {
            evidence.forUnequalRuns(y, [&](const Evidence::PixelRun& run) {
                cells.resize(grid.width);
                if (const Region part = regionOf(evidence, run); part.differing > 0)
                    absorb(cells[run.first.x / cell], part);
            });
        }
        std::ranges::copy_if(cells, std::back_inserter(rows[row]), &Region::differing);
    });
    Regions occupied;
    for (const Regions& row : rows)
        occupied.insert(occupied.end(), row.begin(), row.end());
    return occupied;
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

Index regionCell(Size image)
{
    constexpr Index largeImage = 4'000'000;
    return Evidence::runPixels * (image.area() > largeImage ? 2 : 1);
}

Regions joinCells(const Regions& parts, Size image)
{
    Index cell = regionCell(image);
    Regions found = joinNeighbours(parts, image, cell);
    while (found.size() > maxRegionsPerPage)
        found = joinNeighbours(parts, image, cell *= 2);
    return joinOverlapping(found);
}

void addRegions(const Evidence& evidence, std::size_t page, std::vector<Region>& regions)
{
    const Size size = evidence.size();
    for (Region region : joinCells(occupiedCells(evidence, regionCell(size)), size)) {
        region.page = page;
        const auto isWorse = [](const Region& a, const Region& b) {
            return std::tie(a.maxError, a.differing) > std::tie(b.maxError, b.differing);
        };
        regions.insert(std::ranges::upper_bound(regions, region, isWorse), region);
    }
}

} // namespace deltascope::core
