#include "core/image/explain/drawing.h"

#include "core/base/machine.h"
#include "core/image/explain/heat_scale.h"
#include "core/image/layout/matcher.h"
#include "core/image/write/write_image.h"
#include "kernels/shapes.h"

#include <cmath>

namespace deltascope::core {

namespace {

/// Palette indices, ordered so that the largest in a block is the one that matters most.
namespace ink {
constexpr int fadedLevels = 16; // From 0 for white.
constexpr int firstMoved = fadedLevels;
constexpr int ignored = firstMoved + fadedLevels;
constexpr int outside = ignored + 1;
constexpr int excused = outside + 1;
constexpr int firstInserted = excused + 1;
constexpr int removed = firstInserted + fadedLevels;
constexpr int outline = removed + 1;
constexpr int firstHeat = outline + 1;
constexpr int heatLevels = 32;
constexpr int shadesOfHeat = 4; // Each level lies over this many greys of the picture.
constexpr int outlier = firstHeat + heatLevels * shadesOfHeat;
constexpr int nonFinite = outlier + 1;
} // namespace ink

/// How a page's errors are coloured.
struct Heat {
    HeatScale scale;
    bool marksOutliers = false;
    kernels::Underlay underlay;
};

Rgb rgbOf(kernels::Colour colour)
{
    return {static_cast<std::uint8_t>(colour >> 16), static_cast<std::uint8_t>(colour >> 8),
            static_cast<std::uint8_t>(colour)};
}

Rgb mix(Rgb from, Rgb to, double share)
{
    for (std::size_t c = 0; c < from.size(); ++c)
        from[c] = std::lround(std::lerp(from[c], to[c], share));
    return from;
}

std::vector<Rgb> palette(const kernels::Underlay& underlay)
{
    const auto grey = [](double darkness) {
        return mix({255, 255, 255}, {140, 140, 140}, darkness);
    };
    std::vector<Rgb> colours(ink::nonFinite + 1);
    for (int i = 0; i < ink::fadedLevels; ++i) {
        const double darkness = i / (ink::fadedLevels - 1.0);
        colours[i] = grey(darkness);
        colours[ink::firstMoved + i] = mix(colours[i], rgbOf(kernels::movedColour), 0.18);
        colours[ink::firstInserted + i] =
            mix(mix({255, 255, 255}, {0, 0, 0}, darkness), rgbOf(kernels::unpairedColour), 0.55);
    }
    colours[ink::removed] = rgbOf(kernels::removedColour);
    colours[ink::outline] = rgbOf(kernels::differingColour);
    colours[ink::ignored] = {176, 184, 196};
    colours[ink::outside] = rgbOf(kernels::unpairedColour);
    colours[ink::excused] = rgbOf(kernels::excusedColour);
    for (int i = 0; i < ink::heatLevels * ink::shadesOfHeat; ++i) {
        const int level = i / ink::shadesOfHeat;
        colours[ink::firstHeat + i] =
            mix(grey(i % ink::shadesOfHeat / (ink::shadesOfHeat - 1.0)),
                rgbOf(kernels::sequentialMap()[level * 255 / (ink::heatLevels - 1)]),
                std::lerp(underlay.faintest, underlay.strongest, level / (ink::heatLevels - 1.0)));
    }
    colours[ink::outlier] = rgbOf(kernels::outlierColour);
    colours[ink::nonFinite] = rgbOf(kernels::nonFiniteColour);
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

/// `faded` is the ink of the picture at that pixel.
int inkOf(PixelState state, double error, const Heat& heat, int faded)
{
    if (state != PixelState::Differs)
        return state == PixelState::Excused ? ink::excused : ink::nonFinite;
    if (heat.marksOutliers && error > heat.scale.range)
        return ink::outlier;
    const int level = static_cast<int>(heat.scale.placeOf(error) * (ink::heatLevels - 1));
    return ink::firstHeat + level * ink::shadesOfHeat +
           std::min(faded, ink::fadedLevels - 1) * ink::shadesOfHeat / ink::fadedLevels;
}

double largestFiniteError(const Evidence& evidence)
{
    std::vector<double> rows(evidence.size().height);
    parallelRows(evidence.size(), [&](Index y) {
        evidence.forErrors(y, [&](Point, PixelState, double error) {
            if (std::isfinite(error))
                rows[y] = std::max(rows[y], error);
        });
    });
    return std::ranges::max(rows);
}

/// From some of the rows, always the same ones, so that all pictures of a page have one scale.
Heat heatOf(const Evidence& evidence, double maxError)
{
    constexpr Index sampledRows = 48;
    constexpr Index fewestErrors = 200;
    const Size size = evidence.size();
    ErrorSpread errors;
    Index pixels = 0;
    for (Index y = 0; y < size.height; y += 1 + size.height / sampledRows, pixels += size.width) {
        evidence.forErrors(y, [&](Point, PixelState, double error) {
            if (error > 0 && std::isfinite(error))
                errors.add(error);
        });
    }
    const double largest = std::isfinite(maxError) ? maxError : largestFiniteError(evidence);
    const kernels::Underlay underlay = underlayFor(errors.total(), pixels);
    if (errors.total() < fewestErrors || std::ranges::all_of(evidence.page->layers, holdsBytes))
        return {{std::max(largest, std::numeric_limits<double>::min())}, false, underlay};
    errors.add(largest);
    return {scaleFor(errors), true, underlay};
}

/// One whole row of the page's extent.
void inkRow(const Evidence& evidence, Index y, const Heat& heat, std::span<std::uint8_t> inks)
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
    evidence.forErrors(y, [&](Point at, PixelState state, double error) {
        inks[at.x] = inkOf(state, error, heat, inks[at.x]);
    });
}

/// Draws changes over the faded test: moves quietly, and the rest loudly.
class ChangeInker {
public:
    ChangeInker(const Evidence& evidence, std::span<const Change> changes)
        : m_matcher(evidence), m_changes(changes)
    {
        const double largest = std::ranges::max(changes, {}, &Change::maxError).maxError;
        m_heat.scale.range = std::isfinite(largest) && largest > 0 ? largest : 1;
    }

    void inkRow(Index y, std::span<std::uint8_t> inks) const
    {
        std::ranges::fill(inks, 0);
        const Layer& layer = m_matcher.evidence().page->layers.front();
        const Rect row{0, y, std::ssize(inks), 1};
        if (meet(row, m_matcher.test().bounds()))
            std::visit([&](auto view) { fadeRow(layer, view, y, inks.data()); }, layer.test.view());
        const auto along = [&](Rect box) {
            const Rect part = intersection(box, row);
            return inks.subspan(part.x, part.width);
        };
        for (const Change& change : m_changes) {
            const int first = change.kind == Change::Kind::Moved      ? ink::firstMoved
                              : change.kind == Change::Kind::Inserted ? ink::firstInserted
                                                                      : 0;
            for (std::uint8_t& ink : along(change.test))
                ink += ink < ink::fadedLevels ? first : 0;
        }
        for (const Change& change : m_changes) {
            if (change.kind == Change::Kind::Removed)
                std::ranges::fill(along(grown(change.test, 2)), ink::removed);
            if (change.kind != Change::Kind::Changed)
                continue;
            // An outline makes even one pixel easy to find.
            const Rect inside = grown(change.test, 3);
            for (const layout::Edge edge : layout::allEdges) {
                if (!change.faint)
                    std::ranges::fill(along(beyond(extended(grown(inside, 2), edge, -2), edge, 2)),
                                      ink::outline);
            }
            if (meet(row, change.test))
                m_matcher.forMismatches(
                    {intersection(row, change.test), change.shift()}, [&](Rect stretch) {
                        for (Index x = stretch.x; x < rightOf(stretch); ++x) {
                            const double error =
                                m_matcher.evidence().largestError({x, y, 1, 1}, change.shift());
                            inks[x] = inkOf(std::isfinite(error) ? PixelState::Differs
                                                                 : PixelState::NonFinite,
                                            error, m_heat, inks[x] % ink::fadedLevels);
                        }
                    });
        }
    }

private:
    layout::Matcher m_matcher;
    std::span<const Change> m_changes;
    Heat m_heat;
};

/// One row of the picture. `drawRow` draws a whole row of a page that is `width` wide.
void inkStrip(const RowPainter& drawRow, Index width, const Framing& framing, Index y,
              std::span<std::uint8_t> to)
{
    const Rect strip = framing.stripAt(y);
    if (strip.height == 1 && std::ssize(to) == width)
        return drawRow(strip.y, to);

    std::vector<std::uint8_t> inks(width);
    std::vector<std::uint8_t> columns(strip.width);
    for (Index row = strip.y; row < strip.y + strip.height; ++row) {
        drawRow(row, inks);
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

std::string differencePicture(const Evidence& evidence, const Framing& framing, double maxError,
                              std::span<const Change> changes)
{
    const auto encoded = [&](const RowPainter& drawRow, const kernels::Underlay& underlay) {
        const RowPainter paint = [&](Index y, std::span<std::uint8_t> inks) {
            inkStrip(drawRow, evidence.page->extent().width, framing, y, inks);
        };
        return encodePng(framing.size(), paint, palette(underlay));
    };
    if (hasMoves(changes))
        return encoded(std::bind_front(&ChangeInker::inkRow, ChangeInker(evidence, changes)), {});
    const Heat heat = heatOf(evidence, maxError);
    return encoded([&](Index y, std::span<std::uint8_t> inks) { inkRow(evidence, y, heat, inks); },
                   heat.underlay);
}

} // namespace deltascope::core
