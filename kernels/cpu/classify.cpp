#include "kernels/cpu/parallel.h"
#include "kernels/math/pixel_rules.h"

#include <cstring>
#include <vector>

namespace deltascope::kernels {

namespace {

constexpr Memory host = Memory::Host;

/// One row of tiles. Only one thread at a time works on it.
struct Band {
    HostView<PixelState> states;
    MaskView<host> mask;
    Index tileRow = 0;
    StateCounts counts;

    [[nodiscard]] Index top() const { return tileRow * tileSize.height; }
    [[nodiscard]] Index bottom() const { return std::min(states.height, top() + tileSize.height); }
};

template <class T>
void classifyRun(const ComparedLayer<T, host>& layer, Band& band, Index y, Index left, Index right)
{
    for (Index x = left; x < right; ++x) {
        if (!band.mask.empty() && *band.mask.pixel(x, y) == 0)
            continue;
        PixelState state = math::stateOf<true>(layer, {x, y});
        if (state == PixelState::Differs && layer.rules.ignoreAntialiasing)
            state = math::stateByEdge(layer, band.states.size(), {x, y});
        if (state != PixelState::Same && state > *band.states.pixel(x, y))
            math::change(*band.states.pixel(x, y), state, band.counts);
    }
}

/// Most of a tile that differs is still equal, and equal bytes need no rule.
template <class T>
void classifyBand(const ComparedLayer<T, host>& layer, Band& band)
{
    constexpr Index runPixels = 16;
    const Index pixelBytes = layer.test.channels * Index{sizeof(T)};
    for (Index tile = 0; tile < layer.tiles.width; ++tile) {
        if (layer.tiles.pixel(tile, band.tileRow)->differing == 0)
            continue;
        const Index end = std::min(band.states.width, (tile + 1) * tileSize.width);
        for (Index y = band.top(); y < band.bottom(); ++y) {
            for (Index x = tile * tileSize.width; x < end; x += runPixels) {
                const Index right = std::min(end, x + runPixels);
                if (std::memcmp(layer.reference.pixel(x, y), layer.test.pixel(x, y),
                                (right - x) * pixelBytes) != 0)
                    classifyRun(layer, band, y, x, right);
            }
        }
    }
}

void excuseShifted(std::span<const AnyComparedLayer<host>> layers, int shift, Band& band,
                   const std::stop_token& stop)
{
    for (Index y = band.top(); y < band.bottom() && !stop.stop_requested(); ++y) {
        for (Index x = 0; x < band.states.width; ++x) {
            PixelState& state = *band.states.pixel(x, y);
            if (state == PixelState::Differs && math::isShifted<host>(layers, {x, y}, shift))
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
        Band band{states, mask, tileRow, {}};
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
