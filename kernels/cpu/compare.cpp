#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/entry_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/compare.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/segment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

static_assert(tileSize.width == segmentPixels, "a segment is one row of a tile");

/// Adds up the errors of one channel of a segment.
template <class E>
class Sums {
public:
    HWY_INLINE void add(Vector<double> errors)
    {
        m_errors = hn::Add(m_errors, errors);
        m_squares = hn::Add(m_squares, hn::Mul(errors, errors));
    }

    HWY_INLINE void addTo(ChannelFigures& figures) const
    {
        figures.sumErrors += hn::GetLane(hn::SumOfLanes(Tag<double>{}, m_errors));
        figures.sumSquaredErrors += hn::GetLane(hn::SumOfLanes(Tag<double>{}, m_squares));
    }

    HWY_INLINE Sums() : m_errors(hn::Zero(Tag<double>{})), m_squares(m_errors) {}

private:
    Vector<double> m_errors;
    Vector<double> m_squares;
};

template <>
class Sums<std::uint8_t> {
public:
    HWY_INLINE void add(Vector<std::uint8_t> errors)
    {
        const Tag<std::uint16_t> pairs;
        const Tag<std::int16_t> d;
        const auto even = hn::BitCast(d, hn::And(hn::BitCast(pairs, errors), hn::Set(pairs, 255)));
        const auto odd = hn::BitCast(d, hn::ShiftRight<8>(hn::BitCast(pairs, errors)));
        m_errors = hn::Add(m_errors, hn::SumsOf8(errors));
        m_squares = hn::ReorderWidenMulAccumulate(Wide{}, even, even, m_squares, m_moreSquares);
        m_squares = hn::ReorderWidenMulAccumulate(Wide{}, odd, odd, m_squares, m_moreSquares);
    }

    HWY_INLINE void addTo(ChannelFigures& figures) const
    {
        figures.sumErrors +=
            static_cast<std::int32_t>(hn::GetLane(hn::SumOfLanes(Tag<std::uint64_t>{}, m_errors)));
        figures.sumSquaredErrors +=
            hn::GetLane(hn::SumOfLanes(Wide{}, hn::Add(m_squares, m_moreSquares)));
    }

    HWY_INLINE Sums()
        : m_errors(hn::Zero(Tag<std::uint64_t>{})), m_squares(hn::Zero(Wide{})),
          m_moreSquares(m_squares)
    {
    }

private:
    using Wide = Tag<std::int32_t>;

    Vector<std::uint64_t> m_errors;
    Vector<std::int32_t> m_squares;
    Vector<std::int32_t> m_moreSquares;
};

/// Measures a segment that has differences. Errors are held as bytes for bytes, else as doubles.
template <class E>
class Tally {
public:
    template <class T>
    void measure(Segment<T> segment, int channels, ChannelSet interest, Point origin, Figures& tile)
    {
        const Tag<E> d;
        E* errors = channels == 1 ? m_planes[0].data() : m_interleaved.data();
        for (Index i = 0; i < segmentPixels * channels; i += lanes<E>) {
            if constexpr (std::is_same_v<E, double>)
                hn::Store(loadErrorsAsDoubles(segment.reference + i, segment.test + i), d,
                          errors + i);
            else
                hn::Store(loadErrors(segment.reference + i, segment.test + i), d, errors + i);
        }
        measurePlanes(channels, interest, origin, tile);
    }

private:
    using Plane = std::array<E, segmentPixels>;

    HWY_NOINLINE void measurePlanes(int channels, ChannelSet interest, Point origin, Figures& tile)
    {
        if (channels == 2)
            separate<2>();
        else if (channels == 3)
            separate<3>();
        else if (channels == 4)
            separate<4>();

        // A channel that is not of interest is stood in for by one that is.
        PerChannel<const E*> counted{};
        for (int channel = 0; channel < channels; ++channel) {
            if (!interest[channel])
                continue;
            measurePlane(m_planes[channel].data(), origin, tile.channels[channel]);
            std::fill(counted.begin() + (counted[0] ? channel : 0), counted.end(),
                      m_planes[channel].data());
        }
        if (counted[0])
            tile.differing += countDiffering(counted);
    }

    template <int Channels>
    void separate()
    {
        const Tag<E> d;
        for (Index x = 0; x < segmentPixels; x += lanes<E>) {
            const E* pixels = &m_interleaved[x * Channels];
            Vector<E> planes[Channels];
            if constexpr (Channels == 2)
                hn::LoadInterleaved2(d, pixels, planes[0], planes[1]);
            else if constexpr (Channels == 3)
                hn::LoadInterleaved3(d, pixels, planes[0], planes[1], planes[2]);
            else
                hn::LoadInterleaved4(d, pixels, planes[0], planes[1], planes[2], planes[3]);
#pragma GCC unroll 4
            for (int channel = 0; channel < Channels; ++channel)
                hn::Store(planes[channel], d, &m_planes[channel][x]);
        }
    }

    static void measurePlane(const E* errors, Point origin, ChannelFigures& figures)
    {
        const Tag<E> d;
        const auto known = hn::Set(d, static_cast<E>(figures.maxError));
        auto largest = known;
        Sums<E> sums;
        for (Index x = 0; x < segmentPixels; x += lanes<E>) {
            largest = hn::Max(largest, hn::Load(d, errors + x));
            sums.add(hn::Load(d, errors + x));
        }
        sums.addTo(figures);
        if (hn::AllTrue(d, hn::Eq(largest, known)))
            return;
        std::array<E, lanes<E>> candidates;
        hn::StoreU(largest, d, candidates.data());
        const E error = std::ranges::max(candidates);
        figures.maxError = error;
        figures.at = {origin.x + findFirst(errors, 0, segmentPixels, error), origin.y};
    }

    static Index countDiffering(const PerChannel<const E*>& planes)
    {
        const Tag<E> d;
        Index differing = segmentPixels;
        for (Index x = 0; x < segmentPixels; x += lanes<E>) {
            const auto any = hn::Or(hn::Or(hn::Load(d, planes[0] + x), hn::Load(d, planes[1] + x)),
                                    hn::Or(hn::Load(d, planes[2] + x), hn::Load(d, planes[3] + x)));
            differing -= static_cast<Index>(hn::CountTrue(d, hn::Eq(any, hn::Zero(d))));
        }
        return differing;
    }

    alignas(64) std::array<E, segmentPixels * maxChannels> m_interleaved;
    alignas(64) PerChannel<Plane> m_planes;
};

constexpr Index stripTiles = 32;

/// Fills the records of up to stripTiles neighbouring tiles, which cover `area`. It reads whole
/// rows of the area, not tile after tile, because memory is fastest when read in order.
template <class T>
void compareStrip(const Pair<T> pair, ChannelSet interest, Rect area, Figures* tiles)
{
    const int channels = pair.reference.channels;
    const Index count = math::tileGrid(area.size()).width;
    std::fill_n(tiles, count, Figures{});
    std::array<LaneMaxima<math::Magnitude<T>>, stripTiles> references;
    SegmentStage stage;
    Tally<std::conditional_t<sizeof(T) == 1, std::uint8_t, double>> tally;

    for (Index y = area.y; y < area.y + area.height; ++y) {
        for (Index tile = 0; tile < count; ++tile) {
            const Index x = area.x + tile * tileSize.width;
            const Segment<T> segment = stage.prepare(pair, {x, y}, area.x + area.width);
            tiles[tile].compared += segment.compared;
            if (segment.compared > 0 &&
                scanPair(segment.reference, segment.test, segmentPixels * channels, channels,
                         references[tile]))
                tally.measure(segment, channels, interest, {x, y}, tiles[tile]);
        }
    }
    for (Index tile = 0; tile < count; ++tile) {
        for (int channel = 0; channel < channels; ++channel) {
            if (interest[channel])
                tiles[tile].channels[channel].maxReference =
                    references[tile].ofChannel(channel, channels);
        }
    }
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
