#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/entry_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/compare.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/accumulators-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

static_assert(tileSize.width == segmentPixels, "a segment is one row of a tile");

/// The errors of one tile. The place of the largest is looked for only once, when the tile is done.
template <class T, int Channels>
class Tally {
public:
    /// Measures one segment, as accumulators-inl.h describes. `row` counts from the tile's top.
    /// Returns whether any pixel differs.
    HWY_INLINE bool add(const Segment<T>& segment, const Segment<T>& source, Index row,
                        ChannelSet interest, LaneMaxima<math::Magnitude<T>>& references,
                        Figures& tile)
    {
        if (tile.differing == 0)
            *this = Tally();
        Group largest = m_largest;
        const Index differing =
            m_meter.measure(segment, source, interest, largest, references, tile);
#pragma GCC unroll 4
        for (int k = 0; k < Used::vectors; ++k) {
            m_rows[k] = hn::IfThenElse(hn::Eq(largest[k], m_largest[k]), m_rows[k],
                                       hn::Set(Tag<E>{}, static_cast<E>(row)));
        }
        m_largest = largest;
        tile.differing += differing;
        return differing > 0;
    }

    /// Completes the figures of the tile at `origin`, whose rows `segmentOf(y)` gives.
    template <class SegmentOf>
    void finish(Point origin, Figures& tile, const SegmentOf& segmentOf) const
    {
        m_meter.finish(tile);
        const auto largest = std::bit_cast<std::array<Plane, Used::planes>>(m_largest);
        const auto rows = std::bit_cast<std::array<Plane, Used::planes>>(m_rows);
        for (int plane = 0; plane < Used::planes; ++plane) {
            const auto errors =
                folded<channelsInPlane>(largest[plane], [](E a, E b) { return a < b ? b : a; });
            Plane candidates;
            for (std::size_t i = 0; i < candidates.size(); i += channelsInPlane) {
#pragma GCC unroll 4
                for (std::size_t c = 0; c < channelsInPlane; ++c) {
                    const E row = rows[plane][i + c];
                    candidates[i + c] =
                        largest[plane][i + c] == errors[c] ? row : E{tileSize.height};
                }
            }
            const auto firstRows =
                folded<channelsInPlane>(candidates, [](E a, E b) { return b < a ? b : a; });
            for (int c = 0; c < channelsInPlane; ++c) {
                if (errors[c] == 0)
                    continue;
                const Index y = origin.y + static_cast<Index>(firstRows[c]);
                tile.channels[plane + c].maxError = errors[c];
                tile.channels[plane + c].at = {
                    origin.x + findError(segmentOf(y), plane + c, errors[c]), y};
            }
        }
    }

private:
    using E = math::Error<T>;
    using Used = Accumulator<T, Channels>;
    using Group = Used::Group;
    using Plane = std::array<E, Used::vectors * lanes<E> / Used::planes>;
    static constexpr int channelsInPlane = Channels / Used::planes;

    /// The first pixel at which a channel has this error.
    static Index findError(const Segment<T>& segment, int channel, E error)
    {
        for (Index i = 0; i < segmentPixels * Channels; i += lanes<E>) {
            const auto errors = loadErrors(segment.reference + i, segment.test + i);
            for (std::uint64_t hits = bitsOf<E>(hn::Eq(errors, hn::Set(Tag<E>{}, error)));
                 hits != 0; hits &= hits - 1) {
                if (const Index sample = i + std::countr_zero(hits); sample % Channels == channel)
                    return sample / Channels;
            }
        }
        return 0;
    }

    Used m_meter;
    Group m_largest;
    Group m_rows; ///< For each lane, the first row with its largest error.
};

constexpr Index stripTiles = 32;

/// Fills the records of up to stripTiles neighbouring tiles, which cover `area`. It reads whole
/// rows of the area, not tile after tile, because memory is fastest when read in order.
template <int Channels, class T>
HWY_NOINLINE void compareStripOf(const Pair<T> pair, ChannelSet interest, Rect area, Figures* tiles)
{
    const Index count = math::tileGrid(area.size()).width;
    const Index endX = area.x + area.width;
    std::fill_n(tiles, count, Figures{});
    std::array<LaneMaxima<math::Magnitude<T>>, stripTiles> references;
    std::array<Tally<T, Channels>, stripTiles> tallies;
    SegmentStage stage;

    // After a segment that differs, the next likely does too, and skips the quick scan.
    bool differs = false;
    for (Index y = area.y; y < area.y + area.height; ++y) {
        // One stored row that stands for this one and the last, in both images, holds nothing new.
        const T* row = pair.reference.row(y);
        const bool repeats = y > area.y && pair.mask.empty() && row == pair.test.row(y) &&
                             row == pair.reference.row(y - 1);
        for (Index tile = 0; tile < count; ++tile) {
            const Index x = area.x + tile * tileSize.width;
            if (repeats) {
                tiles[tile].compared += std::min(segmentPixels, endX - x);
                continue;
            }
            const Segment<T> segment = stage.prepare(pair, {x, y}, endX);
            tiles[tile].compared += segment.compared;
            differs =
                segment.compared > 0 &&
                (differs || scanPair(segment.reference, segment.test, segmentPixels * Channels,
                                     Channels, references[tile])) &&
                tallies[tile].add(segment, {pair.reference.pixel(x, y), pair.test.pixel(x, y), 0},
                                  y - area.y, interest, references[tile], tiles[tile]);
        }
    }
    for (Index tile = 0; tile < count; ++tile) {
        const Index x = area.x + tile * tileSize.width;
        if (tiles[tile].differing > 0)
            tallies[tile].finish({x, area.y}, tiles[tile], [&](Index y) HWY_ATTR {
                return stage.prepare(pair, {x, y}, endX);
            });
        const auto maxReferences = references[tile].template byChannel<Channels>();
        for (int channel = 0; channel < Channels; ++channel) {
            ChannelFigures& figures = tiles[tile].channels[channel];
            figures.maxReference = maxReferences[channel];
            if (!interest[channel])
                figures = {};
        }
    }
}

template <class T>
void compareStrip(const Pair<T>& pair, ChannelSet interest, Rect area, Figures* tiles)
{
    withChannels(pair.reference.channels, [&]<int Channels>(ChannelCount<Channels>) {
        compareStripOf<Channels>(pair, interest, area, tiles);
    });
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels {

using namespace cpu;

template <class T>
Figures runCompare(CpuContext& /*context*/, const Pair<T>& pair, ChannelSet interest,
                   HostView<Figures> tiles)
{
    const HostView<const T> reference = pair.reference;
    constexpr Index stripTiles = HWY_STATIC_DISPATCH(stripTiles);
    const auto compareStrip = DELTASCOPE_DISPATCH(compareStrip<T>);
    const Index across = (tiles.width + stripTiles - 1) / stripTiles;
    parallelFor(across * tiles.height, reference.rowBytes() * reference.height, [&](Index strip) {
        const Point tile{strip % across * stripTiles, strip / across};
        const Point origin{tile.x * tileSize.width, tile.y * tileSize.height};
        const Rect area{origin.x, origin.y,
                        std::min(stripTiles * tileSize.width, reference.width - origin.x),
                        std::min(tileSize.height, reference.height - origin.y)};
        compareStrip(pair, interest, area, tiles.pixel(tile.x, tile.y));
    });

    Figures total;
    for (const Figures& tile : std::span(tiles.data, tiles.size().area())) {
        for (int channel = 0; channel < maxChannels; ++channel)
            math::merge(total.channels[channel], tile.channels[channel]);
        total.compared += tile.compared;
        total.differing += tile.differing;
    }
    return total;
}

DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_COMPARE, Memory::Host)

} // namespace deltascope::kernels
#endif
