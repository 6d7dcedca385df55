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

/// Works on the high and low bytes of 16-bit lanes, whose products over a segment fit 32 bits.
template <std::integral E>
class Sums<E> {
public:
    HWY_INLINE void add(Vector<E> errors)
    {
        const Tag<std::uint16_t> words;
        const Tag<std::int16_t> d;
        const auto low = hn::BitCast(d, hn::And(hn::BitCast(words, errors), hn::Set(words, 255)));
        const auto high = hn::BitCast(d, hn::ShiftRight<8>(hn::BitCast(words, errors)));
        accumulate(m_lowSquares, low, low);
        if constexpr (sizeof(E) == 1) {
            accumulate(m_lowSquares, high, high);
            accumulate(m_errors, hn::Add(low, high), hn::Set(d, 1));
        } else {
            accumulate(m_highSquares, high, high);
            accumulate(m_products, high, low);
            accumulate(m_errors, low, hn::Set(d, 1));
            accumulate(m_errors, high, hn::Set(d, 256));
        }
    }

    HWY_INLINE void addTo(ChannelFigures& figures) const
    {
        figures.sumErrors += total(m_errors);
        figures.sumSquaredErrors += total(m_lowSquares);
        if constexpr (sizeof(E) == 2)
            figures.sumSquaredErrors += 65536 * total(m_highSquares) + 512 * total(m_products);
    }

    HWY_INLINE Sums()
        : m_errors(hn::Zero(Wide{})), m_lowSquares(m_errors), m_highSquares(m_errors),
          m_products(m_errors)
    {
    }

private:
    using Wide = Tag<std::int32_t>;
    using Sum = Vector<std::int32_t>;

    static HWY_INLINE void accumulate(Sum& sum, Vector<std::int16_t> a, Vector<std::int16_t> b)
    {
        Sum rest = hn::Zero(Wide{});
        sum = hn::ReorderWidenMulAccumulate(Wide{}, a, b, sum, rest);
        sum = hn::Add(sum, rest);
    }

    static HWY_INLINE double total(Sum sum) { return hn::GetLane(hn::SumOfLanes(Wide{}, sum)); }

    Sum m_errors;
    Sum m_lowSquares;
    Sum m_highSquares;
    Sum m_products;
};

/// Measures a segment that has differences. E is the type of the errors.
template <class E>
class Tally {
public:
    template <class T>
    void measure(Segment<T> segment, int channels, ChannelSet interest, Point origin, Figures& tile)
    {
        const Tag<E> d;
        E* errors = channels == 1 ? m_planes[0].data() : m_interleaved.data();
        for (Index i = 0; i < segmentPixels * channels; i += lanes<E>)
            hn::Store(loadErrors(segment.reference + i, segment.test + i), d, errors + i);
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
#pragma GCC unroll 4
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
    Tally<math::Error<T>> tally;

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
