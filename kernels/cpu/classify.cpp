#include "kernels/cpu/parallel.h"
#include "kernels/cpu/shift_search.h"
#include "kernels/math/pixel_rules.h"
#include "kernels/shapes.h"

#include <cstring>
#include <vector>

namespace deltascope::kernels {

namespace {

constexpr Memory host = Memory::Host;

/// One row of tiles. Only one thread at a time works on it.
struct TileBand {
    HostView<PixelState> states;
    MaskView<host> mask;
    Index tileRow = 0;
    StateCounts counts;

    [[nodiscard]] Index top() const { return tileRow * tileSize.height; }
    [[nodiscard]] Index bottom() const { return std::min(states.height, top() + tileSize.height); }
};

/// Whether every channel is compared, and no rule on values or colour can excuse a pixel.
template <class T>
bool isExact(const ComparedLayer<T, host>& layer)
{
    const PixelRules& rules = layer.rules;
    for (int c = 0; c < layer.test.channels; ++c) {
        if (!rules.compared[c] || rules.limits[c] != 0)
            return false;
    }
    return layer.nearest.empty() && rules.relative == 0 && !rules.ignoreHidden &&
           !rules.perceptual && rules.deltaE < 0;
}

/// Gives the pixels of one layer their states. Equal pixels, and those that plainly differ, are
/// settled without the slower rules.
template <class T, int Channels>
class Classifier {
public:
    Classifier(const ComparedLayer<T, host>& layer, TileBand& band)
        : m_layer(layer), m_band(band), m_exact(isExact(layer))
    {
    }

    /// Skips equal runs, which make up most of even a tile that differs.
    void classifyTile(Index tile)
    {
        constexpr Index runPixels = 16;
        const Index end = std::min(m_band.states.width, (tile + 1) * tileSize.width);
        for (Index y = m_band.top(); y < m_band.bottom(); ++y) {
            const T* reference = m_layer.reference.row(y);
            const T* test = m_layer.test.row(y);
            if (reference == test)
                continue;
            for (Index x = tile * tileSize.width; x < end; x += runPixels) {
                const Index right = std::min(end, x + runPixels);
                if (!areEqual(reference + x * Channels, test + x * Channels, right - x))
                    classifyRun(y, x, right);
            }
        }
    }

private:
    static bool areEqual(const T* a, const T* b, Index pixels = 1)
    {
        return std::memcmp(a, b, pixels * Channels * sizeof(T)) == 0;
    }

    void classifyRun(Index y, Index left, Index right)
    {
        const T* reference = m_layer.reference.pixel(left, y);
        const T* test = m_layer.test.pixel(left, y);
        const std::uint8_t* mask = m_band.mask.empty() ? nullptr : m_band.mask.row(y);
        PixelState* states = m_band.states.row(y);
        StateCounts counts = m_band.counts;
        if (std::is_integral_v<T> && m_exact && !mask && !m_layer.rules.ignoreAntialiasing &&
            counts.excused + counts.nonFinite == 0) {
            // The usual case, without a branch: every state so far is Same or Differs.
            for (Index x = left; x < right; ++x, reference += Channels, test += Channels) {
                const bool isNew = !areEqual(reference, test) & (states[x] == PixelState::Same);
                counts.differs += isNew ? 1 : 0;
                states[x] = isNew ? PixelState::Differs : states[x];
            }
            m_band.counts = counts;
            return;
        }
        for (Index x = left; x < right; ++x, reference += Channels, test += Channels) {
            if ((mask && mask[x] == 0) || areEqual(reference, test))
                continue;
            PixelState state = stateOf({x, y}, reference, test);
            if (state == PixelState::Differs && m_layer.rules.ignoreAntialiasing)
                state = stateByEdge({x, y});
            if (state > states[x])
                math::change(states[x], state, counts);
        }
        m_band.counts = counts;
    }

    /// Unequal bytes may still be a NaN, an Inf or the two zeros, which are left to the rules.
    static bool differPlainly(const T* a, const T* b)
    {
        if constexpr (std::is_integral_v<T>)
            return true;
        T distance = 0;
#pragma GCC unroll 4
        for (int c = 0; c < Channels; ++c)
            distance += std::abs(a[c] - b[c]);
        return distance > 0 && std::isfinite(distance);
    }

    /// For pixels whose bytes are unequal. A changed area of one colour asks the rules only once.
    PixelState stateOf(Point at, const T* reference, const T* test)
    {
        if (m_exact && differPlainly(reference, test))
            return PixelState::Differs;
        if (!m_last.test || !m_layer.nearest.empty() || !areEqual(reference, m_last.reference) ||
            !areEqual(test, m_last.test))
            m_last = {reference, test, math::stateOf<true>(m_layer, at)};
        return m_last.state;
    }

    [[nodiscard]] PixelState stateByEdge(Point at) const
    {
        const Size overlap = m_band.states.size();
        const bool inside =
            at.x > 0 && at.y > 0 && at.x + 1 < overlap.width && at.y + 1 < overlap.height;
        if (std::is_integral_v<T> && inside && isFlat(m_layer.reference, at) &&
            isFlat(m_layer.test, at))
            return PixelState::Differs;
        return math::stateByEdge(m_layer, overlap, at);
    }

    /// A pixel with more than two neighbours of its own colour is never anti-aliased.
    static bool isFlat(HostView<const T> image, Point at)
    {
        const T* centre = image.pixel(at.x, at.y);
        int equal = -1; // The centre is counted too.
#pragma GCC unroll 3
        for (Index y = at.y - 1; y <= at.y + 1; ++y) {
            const T* middle = image.pixel(at.x, y);
            equal += areEqual(middle - Channels, centre) + areEqual(middle, centre) +
                     areEqual(middle + Channels, centre);
        }
        return equal > 2;
    }

    struct Judged {
        const T* reference = nullptr;
        const T* test = nullptr;
        PixelState state = PixelState::Same;
    };

    const ComparedLayer<T, host>& m_layer;
    TileBand& m_band;
    bool m_exact;
    Judged m_last;
};

template <class T>
void classifyBand(const ComparedLayer<T, host>& layer, TileBand& band)
{
    withChannels(layer.test.channels, [&]<int Channels>(ChannelCount<Channels>) {
        Classifier<T, Channels> classifier(layer, band);
        for (Index tile = 0; tile < layer.tiles.width; ++tile) {
            if (layer.tiles.pixel(tile, band.tileRow)->differing > 0)
                classifier.classifyTile(tile);
        }
    });
}

void excuseShifted(std::span<const AnyComparedLayer<host>> layers, int shift, TileBand& band,
                   const std::stop_token& stop)
{
    cpu::ShiftSearch inTest(layers, shift, true);
    cpu::ShiftSearch inReference(layers, shift, false);
    for (Index y = band.top(); y < band.bottom() && !stop.stop_requested(); ++y) {
        for (Index x = 0; x < band.states.width; ++x) {
            PixelState& state = *band.states.pixel(x, y);
            if (state == PixelState::Differs && inTest.finds({x, y}) && inReference.finds({x, y}))
                math::change(state, PixelState::Excused, band.counts);
        }
    }
}

} // namespace

template <>
StateCounts classify(CpuContext& /*context*/, std::span<const AnyComparedLayer<host>> layers,
                     MaskView<host> mask, int shift, HostView<PixelState> states,
                     const std::stop_token& stop)
{
    constexpr Index costPerPixel = 8;
    std::vector<StateCounts> counts((states.height + tileSize.height - 1) / tileSize.height);
    cpu::parallelFor(std::ssize(counts), states.size().area() * costPerPixel, [&](Index tileRow) {
        if (stop.stop_requested())
            return;
        TileBand band{states, mask, tileRow, {}};
        for (const AnyComparedLayer<host>& layer : layers)
            std::visit([&](const auto& typed) { classifyBand(typed, band); }, layer);
        if (shift > 0 && band.counts.differs > 0)
            excuseShifted(layers, shift, band, stop);
        counts[tileRow] = band.counts;
    });

    StateCounts total;
    for (const StateCounts& part : counts) {
        total.excused += part.excused;
        total.differs += part.differs;
        total.nonFinite += part.nonFinite;
    }
    return total;
}

} // namespace deltascope::kernels
