#include "kernels/cpu/parallel.h"
#include "kernels/cpu/pixel_judge.h"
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

/// Whether nothing can excuse a pixel.
template <class T>
bool isExact(const ComparedLayer<T, host>& layer)
{
    const PixelRules& rules = layer.rules;
    return layer.nearest.empty() && !math::excusesSomething(rules) && !rules.ignoreAntialiasing;
}

template <int Channels, class T>
bool areEqual(const T* a, const T* b, Index pixels = 1)
{
    return std::memcmp(a, b, pixels * Channels * sizeof(T)) == 0;
}

/// The rules of one layer, compiled for its number of channels.
template <class T, int Channels>
class Judge {
public:
    Judge(const ComparedLayer<T, host>& layer, Size overlap) : m_layer(layer), m_overlap(overlap) {}

    PixelState operator()(Point at)
    {
        return stateOf(at, m_layer.reference.pixel(at.x, at.y), m_layer.test.pixel(at.x, at.y));
    }

    /// A changed area of one colour asks the rules on values and colour only once.
    PixelState stateOf(Point at, const T* reference, const T* test)
    {
        if (!m_last.test || !m_layer.nearest.empty() ||
            !areEqual<Channels>(reference, m_last.reference) ||
            !areEqual<Channels>(test, m_last.test))
            m_last = {reference, test, stateByColour(at, reference, test)};
        return m_last.state == PixelState::Differs && m_layer.rules.ignoreAntialiasing
                   ? stateByEdge(at)
                   : m_last.state;
    }

private:
    [[nodiscard, gnu::flatten]] PixelState stateByColour(Point at, const T* reference,
                                                         const T* test) const
    {
        const T* nearest = m_layer.nearest.empty() ? reference : m_layer.nearest.pixel(at.x, at.y);
        return math::stateOfSamples<true>(m_layer.rules, Channels, reference, nearest, test);
    }

    [[nodiscard, gnu::flatten]] PixelState stateByEdge(Point at) const
    {
        const bool inside =
            at.x > 0 && at.y > 0 && at.x + 1 < m_overlap.width && at.y + 1 < m_overlap.height;
        const Rect area{0, 0, m_overlap.width, m_overlap.height};
        const auto isSmoothed = [&](HostView<const T> image, HostView<const T> other) {
            image.channels = other.channels = Channels; // Now the compiler knows it.
            return !(std::is_integral_v<T> && inside && isFlat(image, at)) &&
                   math::isAntialiased(image.region(area), other.region(area), at,
                                       m_layer.rules.white);
        };
        return isSmoothed(m_layer.reference, m_layer.test) ||
                       isSmoothed(m_layer.test, m_layer.reference)
                   ? PixelState::Excused
                   : PixelState::Differs;
    }

    /// A pixel with more than two neighbours of its own colour is never anti-aliased.
    static bool isFlat(HostView<const T> image, Point at)
    {
        const T* centre = image.pixel(at.x, at.y);
        int equal = -1; // The centre is counted too.
#pragma GCC unroll 3
        for (Index y = at.y - 1; y <= at.y + 1; ++y) {
            const T* middle = image.pixel(at.x, y);
            equal += areEqual<Channels>(middle - Channels, centre) +
                     areEqual<Channels>(middle, centre) +
                     areEqual<Channels>(middle + Channels, centre);
        }
        return equal > 2;
    }

    struct Judged {
        const T* reference = nullptr;
        const T* test = nullptr;
        PixelState state = PixelState::Same;
    };

    ComparedLayer<T, host> m_layer;
    Size m_overlap;
    Judged m_last;
};

/// Gives the pixels of one layer their states. Equal pixels, and those that plainly differ, are
/// settled without the slower rules.
template <class T, int Channels>
class Classifier {
public:
    Classifier(const ComparedLayer<T, host>& layer, TileBand& band)
        : m_layer(layer), m_band(band), m_judge(layer, band.states.size()),
          m_exact(isExact(layer) && band.mask.empty())
    {
        std::copy_n(layer.rules.compared.begin(), Channels, m_weights.begin());
    }

    /// Skips equal runs, which make up most of even a tile that differs.
    void classifyRow(Index y, Index left, Index end)
    {
        const T* reference = m_layer.reference.pixel(left, y);
        const T* test = m_layer.test.pixel(left, y);
        for (Index x = left; x < end && reference != test;
             x += runPixels, reference += runPixels * Channels, test += runPixels * Channels) {
            const Index count = std::min(runPixels, end - x);
            if (!areEqual<Channels>(reference, test, count) &&
                !(m_exact && count == runPixels &&
                  markPlainly(reference, test, m_band.states.pixel(x, y))))
                classifyRun({x, y}, count, reference, test);
        }
    }

private:
    static constexpr Index runPixels = 16;
    using Distance = std::conditional_t<std::is_integral_v<T>, int, T>;

    /// Marks a whole run's unequal pixels as differing. Declines if one has a state already, or a
    /// sample is not finite.
    bool markPlainly(const T* reference, const T* test, PixelState* states)
    {
        std::array<PixelState, runPixels> found{};
        if (std::memcmp(states, found.data(), runPixels) != 0)
            return false;

        std::array<Distance, runPixels> distances;
#pragma GCC unroll 1
        for (Index x = 0; x < runPixels; ++x) {
            Distance distance = 0;
            for (int c = 0; c < Channels; ++c)
                distance +=
                    m_weights[c] * std::abs(reference[x * Channels + c] - test[x * Channels + c]);
            distances[x] = distance;
        }
        int differing = 0;
        int notFinite = 0;
#pragma GCC unroll 1
        for (Index x = 0; x < runPixels; ++x) {
            found[x] = distances[x] > 0 ? PixelState::Differs : PixelState::Same;
            differing += distances[x] > 0 ? 1 : 0;
            notFinite += distances[x] <= std::numeric_limits<Distance>::max() ? 0 : 1;
        }
        if (notFinite > 0)
            return false;
        std::ranges::copy(found, states);
        m_band.counts.differs += differing;
        return true;
    }

    void classifyRun(Point first, Index count, const T* reference, const T* test)
    {
        const std::uint8_t* mask = m_band.mask.empty() ? nullptr : m_band.mask.row(first.y);
        PixelState* states = m_band.states.row(first.y);
        StateCounts counts = m_band.counts;
        for (Index x = first.x; x < first.x + count; ++x, reference += Channels, test += Channels) {
            if ((mask && mask[x] == 0) || areEqual<Channels>(reference, test))
                continue;
            if (const PixelState state = m_judge.stateOf({x, first.y}, reference, test);
                state > states[x])
                math::change(states[x], state, counts);
        }
        m_band.counts = counts;
    }

    const ComparedLayer<T, host>& m_layer;
    TileBand& m_band;
    Judge<T, Channels> m_judge;
    bool m_exact;
    std::array<Distance, Channels> m_weights{}; ///< 1 for a compared channel, and else 0.
};

template <class T>
void classifyBand(const ComparedLayer<T, host>& layer, TileBand& band)
{
    withChannels(layer.test.channels, [&]<int Channels>(ChannelCount<Channels>) {
        Classifier<T, Channels> classifier(layer, band);
        // Row after row, because memory is fastest when read in order.
        for (Index y = band.top(); y < band.bottom(); ++y) {
            for (Index tile = 0; tile < layer.tiles.width; ++tile) {
                if (layer.tiles.pixel(tile, band.tileRow)->differing > 0)
                    classifier.classifyRow(
                        y, tile * tileSize.width,
                        std::min(band.states.width, (tile + 1) * tileSize.width));
            }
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

cpu::PixelJudge cpu::judgeOf(const AnyComparedLayer<host>& layer)
{
    PixelJudge judge;
    std::visit(
        [&]<class T>(const ComparedLayer<T, host>& typed) {
            withChannels(typed.test.channels, [&]<int Channels>(ChannelCount<Channels>) {
                judge = Judge<T, Channels>(typed, typed.test.size());
            });
        },
        layer);
    return judge;
}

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
