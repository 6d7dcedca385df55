#include "core/image/explain/drawing.h"

#include "core/image/explain/explain.h"
#include "core/image/write/write_image.h"
#include "kernels/shapes.h"

#include <cmath>

namespace deltascope::core {

namespace {

/// Palette indices, ordered so that the largest in a block is the one that matters most.
namespace ink {
constexpr int fadedLevels = 16; // From 0 for white.
constexpr int ignored = fadedLevels;
constexpr int outside = ignored + 1;
constexpr int excused = outside + 1;
constexpr int firstHeat = excused + 1;
constexpr int heatLevels = 32;
constexpr int nonFinite = firstHeat + heatLevels;
} // namespace ink

Rgb mix(Rgb from, Rgb to, double share)
{
    for (std::size_t c = 0; c < from.size(); ++c)
        from[c] = std::lround(std::lerp(from[c], to[c], share));
    return from;
}

std::vector<Rgb> palette()
{
    std::vector<Rgb> colours(ink::nonFinite + 1);
    for (int i = 0; i < ink::fadedLevels; ++i)
        colours[i] = mix({255, 255, 255}, {200, 200, 200}, i / (ink::fadedLevels - 1.0));
    colours[ink::ignored] = {176, 184, 196};
    colours[ink::outside] = {0, 158, 115};
    colours[ink::excused] = {86, 180, 233};
    for (int i = 0; i < ink::heatLevels; ++i)
        colours[ink::firstHeat + i] = mix({255, 150, 0}, {190, 0, 30}, i / (ink::heatLevels - 1.0));
    colours[ink::nonFinite] = {140, 0, 255};
    return colours;
}

/// The green of the reference over white: enough to find one's way, and cheap.
template <class T>
void fadeRow(const Layer& layer, kernels::HostView<const T> source, Index y, std::uint8_t* inks)
{
    const int channels = source.channels;
    const int alpha = layer.alpha.value_or(0);
    const T* pixel = source.row(y);
    for (Index x = 0; x < source.width; ++x, pixel += channels) {
        const T grey = pixel[channels < 3 ? 0 : 1];
        const float opacity = alpha > 0 ? shareOfWhite(pixel[alpha], 1 / layer.white) : 1;
        inks[x] = static_cast<std::uint8_t>((1 - shareOfWhite(grey, 1 / layer.white)) * opacity *
                                            (ink::fadedLevels - 1));
    }
}

/// The same for bytes, in a loop for each layout so that it can be vectorised.
template <int Channels, int Alpha = 0>
void fadeBytes(int alpha, const std::uint8_t* row, Index width, std::uint8_t* inks)
{
    if constexpr (Alpha + 1 < Channels) {
        if (alpha != Alpha)
            return fadeBytes<Channels, Alpha + 1>(alpha, row, width, inks);
    }
#pragma omp simd
    for (Index x = 0; x < width; ++x) {
        const std::uint16_t darkness = 255 - row[x * Channels + (Channels < 3 ? 0 : 1)];
        const std::uint16_t opacity = Alpha > 0 ? row[x * Channels + Alpha] : 255;
        inks[x] = static_cast<std::uint16_t>(darkness * opacity) / (0x10000 / ink::fadedLevels);
    }
}

void fadeRow(const Layer& layer, kernels::HostView<const std::uint8_t> source, Index y,
             std::uint8_t* inks)
{
    kernels::withChannels(source.channels, [&]<int Channels>(kernels::ChannelCount<Channels>) {
        fadeBytes<Channels>(layer.alpha.value_or(0), source.row(y), source.width, inks);
    });
}

int inkOf(PixelState state, float shareOfMaxError)
{
    if (state != PixelState::Differs)
        return state == PixelState::Excused ? ink::excused : ink::nonFinite;
    return ink::firstHeat + static_cast<int>(shareOfMaxError * (ink::heatLevels - 1));
}

/// The error that gets the hottest ink.
double hottestError(const Evidence& evidence, double maxError)
{
    return std::isfinite(maxError) ? maxError : largestFiniteError(evidence);
}

/// One whole row of the page's extent.
void inkRow(const Evidence& evidence, Index y, double maxError, std::span<std::uint8_t> inks)
{
    const Index width = y < evidence.size().height ? evidence.size().width : 0;
    std::ranges::fill(inks.subspan(width), ink::outside);
    if (width == 0)
        return;
    const Layer& layer = evidence.page->layers.front();
    std::visit(
        [&](auto view) { fadeRow(layer, view.region(rectOf(evidence.size())), y, inks.data()); },
        layer.reference.view());
    constexpr Index hatchPeriod = 8;
    for (Index x = 0; x < evidence.mask.width; ++x) {
        if ((x + y) % hatchPeriod < 2 && !evidence.isCompared({x, y}))
            inks[x] = ink::ignored;
    }
    evidence.forErrors(
        y, [inks, perMaxError = 1 / maxError](Point at, PixelState state, double error) {
            inks[at.x] = inkOf(state, shareOfWhite(error, perMaxError));
        });
}

/// One row of the picture.
void inkStrip(const Evidence& evidence, const Framing& framing, Index y, double maxError,
              std::span<std::uint8_t> to)
{
    const Rect strip = framing.stripAt(y);
    const Index width = evidence.page->extent().width;
    if (strip.height == 1 && std::ssize(to) == width)
        return inkRow(evidence, strip.y, maxError, to);

    std::vector<std::uint8_t> inks(width);
    std::vector<std::uint8_t> columns(strip.width);
    for (Index row = strip.y; row < strip.y + strip.height; ++row) {
        inkRow(evidence, row, maxError, inks);
        const std::uint8_t* from = &inks[strip.x];
        std::uint8_t* worst = columns.data();
#pragma omp simd
        for (Index x = 0; x < strip.width; ++x)
            worst[x] = from[x] > worst[x] ? from[x] : worst[x];
    }
    for (std::span<const std::uint8_t> rest = columns; std::uint8_t& ink : to) {
        const auto block = rest.first(std::min<std::size_t>(framing.block, rest.size()));
        ink = std::ranges::max(block);
        rest = rest.subspan(block.size());
    }
}

} // namespace

std::string differencePicture(const Evidence& evidence, const Framing& framing, double maxError)
{
    const double hottest = hottestError(evidence, maxError);
    const RowPainter paint = [&](Index y, std::span<std::uint8_t> inks) {
        inkStrip(evidence, framing, y, hottest, inks);
    };
    return encodePng(framing.size(), paint, palette());
}

} // namespace deltascope::core
