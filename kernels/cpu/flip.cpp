#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/flip/pooling.h"

#include <cstring>
#include <mutex>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/flip.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/flip_tile-inl.h"

#if HWY_ONCE
namespace deltascope::kernels {

namespace {

using namespace cpu;
using namespace flipping;

constexpr Memory host = Memory::Host;

const auto tallyOf = [](Size size, const auto& votes) {
    constexpr Index bands = 16;
    constexpr Index costPerPixel = 16;
    Tally total{};
    std::mutex adding;
    parallelFor(bands, size.area() * costPerPixel, [&](Index band) {
        Tally own{};
        for (Index y = band * size.height / bands; y < (band + 1) * size.height / bands; ++y) {
            for (Index x = 0; x < size.width; ++x) {
                const Vote vote = votes(x, y);
                own.counted += vote.counted ? 1 : 0;
                own.weight += vote.weight;
                own.largest = std::max(own.largest, vote.value);
                if (vote.bin != Vote::noBin)
                    ++own.bins[vote.bin];
            }
        }
        const std::scoped_lock lock(adding);
        std::ranges::transform(total.bins, own.bins, total.bins.begin(), std::plus());
        total.counted += own.counted;
        total.weight += own.weight;
        total.largest = std::max(total.largest, own.largest);
    });
    return total;
};

/// Of the part of `area` that lies in the images.
template <class T>
bool isSameWithin(const math::Colours<T, host>& colours, Rect area)
{
    const Index left = std::max<Index>(area.x, 0);
    const Index right = std::min(area.x + area.width, colours.size().width);
    const Index bottom = std::min(area.y + area.height, colours.size().height);
    const std::size_t bytes = (right - left) * colours.test.channels * sizeof(T);
    for (Index y = std::max<Index>(area.y, 0); y < bottom; ++y) {
        if (colours.referenceTransfer == colours.testTransfer &&
            std::memcmp(colours.reference.pixel(left, y), colours.test.pixel(left, y), bytes) == 0)
            continue;
        for (Index x = left; x < right; ++x) {
            if (!colours.isSame(x, y))
                return false;
        }
    }
    return true;
}

/// Beyond the image, its nearest pixel is repeated.
template <class T>
void loadLight(const math::Colours<T, host>& colours, math::Side side, Rect area, FlipTile& tile)
{
    const auto loadRows = [&](const auto& lightAt) {
        for (Index row = 0; row < area.height; ++row) {
            const Index y = std::clamp<Index>(area.y + row, 0, colours.size().height - 1);
            const std::array planes{tile.light(side, 0, row), tile.light(side, 1, row),
                                    tile.light(side, 2, row)};
            for (Index i = 0; i < area.width; ++i) {
                const math::Rgb light =
                    lightAt(std::clamp<Index>(area.x + i, 0, colours.size().width - 1), y);
                planes[0][i] = light[0];
                planes[1][i] = light[1];
                planes[2][i] = light[2];
            }
        }
    };
    if (colours.isPlain())
        loadRows([&, image = colours.image(side)](Index x, Index y) {
            return colours.plainLight(image.pixel(x, y));
        });
    else
        loadRows([&](Index x, Index y) { return colours.at(side, x, y); });
}

template <class T>
void fillMap(const math::Colours<T, host>& colours, const Plan& plan, HostView<float> map)
{
    constexpr Index costPerPixel = 256;
    constexpr Index tilesPerTask = 5;
    static constexpr Size most = FlipTile::largest;
    const auto fillTile = DELTASCOPE_DISPATCH(fillTile);
    const Index reach = plan.filters.reach.wide;
    const Index across = (map.width + most.width - 1) / most.width;
    const Index tiles = across * ((map.height + most.height - 1) / most.height);
    parallelFor((tiles + tilesPerTask - 1) / tilesPerTask, map.size().area() * costPerPixel,
                [&](Index task) {
                    std::optional<FlipTile> tile;
                    for (Index i = task * tilesPerTask;
                         i < std::min(tiles, (task + 1) * tilesPerTask); ++i) {
                        const Point first{i % across * most.width, i / across * most.height};
                        const HostView<float> part =
                            map.region({first.x, first.y, std::min(most.width, map.width - first.x),
                                        std::min(most.height, map.height - first.y)});
                        for (Index y = 0; y < part.height; ++y)
                            std::fill_n(part.row(y), part.width, 0.0F);
                        const Rect seen{first.x - reach, first.y - reach, part.width + 2 * reach,
                                        part.height + 2 * reach};
                        if (isSameWithin(colours, seen))
                            continue;
                        if (!tile)
                            tile.emplace(reach);
                        loadLight(colours, math::Side::Reference, seen, *tile);
                        loadLight(colours, math::Side::Test, seen, *tile);
                        fillTile(plan, *tile, part);
                    }
                });
}

} // namespace

template <>
std::optional<Exposures> flipExposures(CpuContext& /*context*/, const ColourPair<host>& pair,
                                       ToneMapper toneMapper)
{
    return math::withColours(
        pair, {}, [&](const auto& colours) { return findExposures(colours, toneMapper, tallyOf); });
}

template <>
FlipFigures flip(CpuContext& /*context*/, const ColourPair<host>& pair, HostView<float> map,
                 const std::optional<Exposures>& exposures, double pixelsPerDegree)
{
    const Plan plan = planFor(exposures, pixelsPerDegree);
    math::withColours(pair, map, [&](const auto& colours) {
        if (map.size() != colours.size())
            throw ShapeError("flip: it needs a map");
        fillMap(colours, plan, map);
    });
    return figuresOf(tallyOf(map.size(), ErrorVotes<host>{map, pair.mask}));
}

} // namespace deltascope::kernels
#endif
