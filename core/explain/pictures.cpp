#include "core/explain/pictures.h"

#include "core/data/parallel.h"
#include "core/explain/histogram.h"
#include "core/io/png_writer.h"
#include "kernels/shapes.h"

#include <cmath>

namespace deltascope::core {

namespace {

using Picture = kernels::HostBuffer<std::uint8_t>;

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

/// An area of a page in square blocks, each of which becomes one pixel.
struct Framing {
    Rect area;
    Index block = 1;

    [[nodiscard]] Size size() const
    {
        return {(area.width + block - 1) / block, (area.height + block - 1) / block};
    }
    [[nodiscard]] Rect blockAt(Index x, Index y) const
    {
        return intersection({area.x + x * block, area.y + y * block, block, block}, area);
    }
};

/// Both sides, whatever their sizes.
Rect extentOf(const AlignedPage& page)
{
    return boundingBox(rectOf(page.referenceSize), rectOf(page.testSize));
}

/// A sample from 0 to 1. NaN gives 0.
float unit(double sample, double perWhite)
{
    return sample > 0 ? static_cast<float>(std::min(sample * perWhite, 1.0)) : 0;
}

template <class T>
std::array<float, 4> displayed(const Layer& layer, const T* pixel)
{
    const double perWhite = 1 / layer.white;
    const auto colours = std::ssize(layer.channels) - (layer.alpha > 0 ? 1 : 0);
    const auto level = [&](int c) { return unit(pixel[c < colours ? c : 0], perWhite); };
    return {level(0), level(1), level(2),
            layer.alpha > 0 ? unit(pixel[*layer.alpha], perWhite) : 1};
}

float srgbOf(float linear)
{
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

template <class T>
void drawRow(const Layer& layer, kernels::HostView<const T> source, const Framing& framing, Index y,
             std::uint8_t* to)
{
    const bool linear = !isInteger(layer.referenceType) && !isInteger(layer.testType);
    for (Index x = 0; x < framing.size().width; ++x, to += 4) {
        const Rect block = intersection(framing.blockAt(x, y), rectOf(source.size()));
        std::array<float, 4> sum{};
        for (Index row = block.y; row < block.y + block.height; ++row) {
            for (Index column = block.x; column < block.x + block.width; ++column)
                std::ranges::transform(sum, displayed(layer, source.pixel(column, row)),
                                       sum.begin(), std::plus());
        }
        for (int c = 0; c < 4 && !isEmpty(block); ++c) {
            const float mean = sum[c] / static_cast<float>(block.size().area());
            to[c] = std::lround(255 * (linear && c < 3 ? srgbOf(mean) : mean));
        }
    }
}

std::string sidePng(const Layer& layer, const Pixels& side, const Framing& framing)
{
    // Screenshots at full size are already what is to be shown.
    const auto* plain = std::get_if<kernels::HostView<const std::uint8_t>>(&side.view());
    if (plain && framing.block == 1 && plain->channels >= 3 &&
        layer.alpha == (plain->channels == 4 ? std::optional(3) : std::nullopt) &&
        intersection(framing.area, rectOf(plain->size())) == framing.area)
        return encodePng(plain->region(framing.area));

    Picture picture(framing.size(), 4);
    parallelRows({framing.area.width * framing.block, picture.size().height}, [&](Index y) {
        std::visit([&](auto view) { drawRow(layer, view, framing, y, picture.view().row(y)); },
                   side.view());
    });
    return encodePng(picture.view());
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
        const float opacity = alpha > 0 ? unit(pixel[alpha], 1 / layer.white) : 1;
        inks[x] = static_cast<std::uint8_t>((1 - unit(grey, 1 / layer.white)) * opacity *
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
            inks[at.x] = inkOf(state, unit(error, perMaxError));
        });
}

std::string differencePng(const Evidence& evidence, const Framing& framing, double maxError)
{
    maxError = hottestError(evidence, maxError);
    const Index width = extentOf(*evidence.page).width;
    Picture picture(framing.size());
    parallelRows({width * framing.block, picture.size().height}, [&](Index y) {
        std::uint8_t* to = picture.view().row(y);
        std::vector<std::uint8_t> inks(width);
        const Rect rows = framing.blockAt(0, y);
        for (Index row = rows.y; row < rows.y + rows.height; ++row) {
            inkRow(evidence, row, maxError, inks);
            const std::uint8_t* from = inks.data() + framing.area.x;
            if (framing.block == 1) {
                std::copy_n(from, framing.area.width, to);
                continue;
            }
            for (Index x = 0; x < framing.area.width; ++x)
                to[x / framing.block] = std::max(to[x / framing.block], from[x]);
        }
    });
    return encodePng(picture.view(), palette());
}

/// The first layer in which the pixel differs, since that is the one worth seeing.
const Layer& layerToShow(const AlignedPage& page, Point at)
{
    const auto differs = [&](const Layer& layer) {
        const auto bytesAt = [&](const Pixels& side) {
            const Index pixelBytes = side.bytes().width / side.size().width;
            return std::span(side.bytes().row(at.y) + at.x * pixelBytes, pixelBytes);
        };
        return !std::ranges::equal(bytesAt(layer.reference), bytesAt(layer.test));
    };
    const auto found = std::ranges::find_if(page.layers, differs);
    return found == page.layers.end() ? page.layers.front() : *found;
}

Pictures picturesOf(const Evidence& evidence, std::size_t page, const Layer& layer,
                    const Framing& framing, double maxError)
{
    Pictures pictures{page, framing.area, framing.size(), {}, {}, {}};
    parallelFor(3, [&](Index which) {
        if (which == 0)
            pictures.reference = sidePng(layer, layer.reference, framing);
        else if (which == 1)
            pictures.test = sidePng(layer, layer.test, framing);
        else
            pictures.difference = differencePng(evidence, framing, maxError);
    });
    return pictures;
}

} // namespace

Pictures overviewOf(const Evidence& evidence, std::size_t page, double maxError)
{
    constexpr Index mostPixels = 2'500'000;
    constexpr Index longestSide = 16'384;
    Framing framing{extentOf(*evidence.page), 1};
    while (framing.size().area() > mostPixels ||
           std::max(framing.size().width, framing.size().height) > longestSide)
        ++framing.block;
    return picturesOf(evidence, page, evidence.page->layers.front(), framing, maxError);
}

Pictures cropOf(const Evidence& evidence, const Region& region, double maxError)
{
    constexpr Index margin = 16;
    constexpr Size largest{360, 240};
    const Rect around = intersection(grown(region.box, margin), rectOf(evidence.size()));
    const Size size{std::min(around.width, largest.width), std::min(around.height, largest.height)};
    const Rect area{
        std::clamp(region.at.x - size.width / 2, around.x, around.x + around.width - size.width),
        std::clamp(region.at.y - size.height / 2, around.y, around.y + around.height - size.height),
        size.width, size.height};
    return picturesOf(evidence, region.page, layerToShow(*evidence.page, region.at), {area, 1},
                      maxError);
}

std::string differenceOf(const Evidence& evidence, double maxError)
{
    const double hottest = hottestError(evidence, maxError);
    return encodePng(
        extentOf(*evidence.page).size(),
        [&](Index y, std::span<std::uint8_t> inks) { inkRow(evidence, y, hottest, inks); },
        palette());
}

} // namespace deltascope::core
