#pragma once

#include "deltascope/kernels/colour_maps.h"
#include "deltascope/kernels/frame_renderer.h"
#include "kernels/render/shrink.h"

#include <array>
#include <limits>

/// A pane is a rectangle of a frame that is drawn in one way. This file says what it samples; the
/// colours that samples get are in shading.h.
namespace deltascope::kernels::render {

/// Two neighbouring pixels along one axis, and the second one's share.
struct Taps {
    Index first = 0;
    Index second = 0;
    float weight = 0;
};

/// Maps a pane's columns or rows to the image's, in fixed point so that back ends agree.
struct Axis {
    static constexpr int fractionBits = 24;
    static constexpr Index one = Index{1} << fractionBits;

    Index start = 0; ///< The image coordinate at the centre of the pane's first pixel.
    Index step = one;

    /// The pixel under pane pixel `i` in the image halved `level` times. It may lie outside.
    [[nodiscard]] constexpr Index cell(Index i, int level = 0) const
    {
        return (start + i * step) >> (fractionBits + level);
    }

    /// Always inside 0..extent. From twice the natural size on, pixels are drawn as sharp squares.
    [[nodiscard]] constexpr Taps taps(Index i, int level, Index extent) const
    {
        const Index at = step > one / 2 ? ((start + i * step) >> level) - one / 2 : cell(i) * one;
        const Index inside = std::clamp<Index>(at, 0, (extent - 1) * one);
        const Index first = inside >> fractionBits;
        const auto fraction = static_cast<std::int32_t>(inside & (one - 1));
        return {first, first + (fraction > 0 ? 1 : 0), static_cast<float>(fraction) / one};
    }
};

[[nodiscard]] constexpr bool contains(Size size, Index x, Index y)
{
    return x >= 0 && y >= 0 && x < size.width && y < size.height;
}

enum class Shading { Picture, Blend, Identifiers, Magnitude, Signed, States };

/// The size of a mark that is beyond the colour map, and of no larger one but a non-finite pairing.
inline constexpr float outlierMark = 2;

/// 24 bits of colour, none of them dark, that have nothing in common with a close identifier's.
[[nodiscard]] DELTASCOPE_HOST_DEVICE std::int32_t hashedColour(double identifier)
{
    std::uint64_t bits = 0;
    memcpy(&bits, &identifier, sizeof bits);
    for (int round = 0; round < 2; ++round)
        bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    return identifier == 0 ? 0 : static_cast<std::int32_t>(bits >> 40) | 0x404040;
}

/// Lives in the back end's memory.
struct Tables {
    static constexpr int curveSteps = 4095;

    std::array<std::int32_t, 256> sequential;
    std::array<std::int32_t, 256> diverging;
    std::array<float, curveSteps + 1> srgb;
};

/// How the nodes of a DisplayTable are laid out.
struct Cube {
    static constexpr int encodedSide = 33;
    static constexpr int lightSide = 57;
    /// Light lies at log2(1 + lightGain * light) / lightOctaves along a side.
    static constexpr float lightGain = 256;
    static constexpr float lightOctaves = 14;
    /// A node's 0 and 1023 stand for these, so that a clip between two nodes stays sharp.
    static constexpr float lowest = -0.25F;
    static constexpr float highest = 1.25F;

    const std::int32_t* nodes = nullptr; ///< In the back end's memory. Null for no table.
    bool light = false;
};

struct Style {
    Shading shading = Shading::Picture;
    std::array<int, 4> route{}; ///< As in Tone.
    float gain = 1;             ///< From a sample to 0..1.
    float offset = 0;
    float opacity = 1; ///< From an alpha sample to 0..1.
    float mix = 0;     ///< The second picture's weight in a blend.
    bool linear = false;
    int patternSize = 8;
    Colour background = 0;
    const Tables* tables = nullptr;
    float stretch = 0;    ///< As in FrameRequest.
    float perOctaves = 1; ///< 1 / log2(1 + stretch).
    bool markOutliers = false;
    Underlay underlay;
    std::array<Cube, 2> cubes{}; ///< For each of the pane's pictures.
};

/// What lies under a pane's pixel, as bits.
struct Cover {
    static constexpr std::int32_t first = 1; ///< The first picture.
    static constexpr std::int32_t second = 2;
    static constexpr std::int32_t ignored = 4;
};

template <class T, Memory M>
struct Pane {
    Style style;
    Axis columns;
    Axis rows;
    Index frameLeft = 0; ///< Where the pane starts in its frame, so that patterns line up.

    std::array<Size, 2> extents; ///< Of the pictures before halving. The second may be empty.
    std::array<View<const T, M>, 2> pictures;
    int pictureLevel = 0;
    MaskView<M> mask;

    /// Cells at this level are no smaller than a pane's pixel, so none of them is missed.
    int errorLevel = 0;
    Pair<const T, M> errors;
    View<const PixelState, M> states;
    View<const Peak, M> map; ///< If not empty, shown in place of the error, by the first weight.
    bool overOwnReference = false; ///< Each error is divided by its sample's |reference|.
    View<const T, M> ratio;        ///< If not empty, shown in place of the error.
    double ratioUnit = 1;
    std::array<double, 4> weights{}; ///< From a channel's error to the colour map's -1..1, or 0.

    [[nodiscard]] DELTASCOPE_HOST_DEVICE std::int32_t cover(Index column, Index row) const
    {
        const Index x = columns.cell(column);
        const Index y = rows.cell(row);
        return (contains(extents[0], x, y) ? Cover::first : 0) |
               (contains(extents[1], x, y) ? Cover::second : 0) |
               (contains(mask.size(), x, y) && mask.row(y)[x] == 0 ? Cover::ignored : 0);
    }

    /// For Shading::States the pixel's state, and for Shading::Identifiers its colour. Otherwise
    /// its worst weighted error, which is no larger than outlierMark, is 0 only if there is none,
    /// and is infinite for a non-finite pairing.
    [[nodiscard]] DELTASCOPE_HOST_DEVICE float mark(Index column, Index row) const
    {
        const Index x = columns.cell(column, errorLevel);
        const Index y = rows.cell(row, errorLevel);
        if (style.shading == Shading::States)
            return contains(states.size(), x, y) ? static_cast<int>(states.row(y)[x]) : 0;
        if (style.shading == Shading::Identifiers)
            return contains(pictures[0].size(), x, y)
                       ? static_cast<float>(hashedColour(pictures[0].pixel(x, y)[style.route[0]]))
                       : 0;
        if (contains(map.size(), x, y)) {
            const float value = map.row(y)[x].value;
            const auto size = static_cast<float>(markSize(std::abs(value) * weights[0]));
            return value > 0 ? size : value < 0 ? -size : 0;
        }
        return contains(errors.test.size(), x, y) ? worstError(x, y) : 0;
    }

private:
    [[nodiscard]] static DELTASCOPE_HOST_DEVICE double markSize(double share)
    {
        return std::clamp(share, 1e-30, double{outlierMark});
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE float worstError(Index x, Index y) const
    {

        double worst = 0;
        for (int c = 0; c < errors.test.channels; ++c) {
            const T reference = errors.reference.pixel(x, y)[c];
            const T test = errors.test.pixel(x, y)[c];
            if (reference == test || weights[c] == 0)
                continue;
            const double error = math::sampleError(reference, test);
            if (error > std::numeric_limits<double>::max())
                return std::numeric_limits<float>::infinity();
            if (error == 0)
                continue;
            const double value = ratio.empty() ? (test < reference ? -error : error)
                                               : ratio.pixel(x, y)[c] * ratioUnit - 1;
            if (value == 0)
                continue;
            const double size =
                markSize(std::abs(overOwnReference ? value / reference : value) * weights[c]);
            if (size > std::abs(worst))
                worst = value < 0 ? -size : size;
        }
        return static_cast<float>(worst);
    }
};

template <class T>
void draw(CpuContext& context, const Pane<T, Memory::Host>& pane, HostView<Colour> target);
template <class T>
void draw(CudaContext& context, const Pane<T, Memory::Device>& pane, DeviceView<Colour> target);

} // namespace deltascope::kernels::render

#define DELTASCOPE_INSTANTIATE_DRAW(T, M)                                                          \
    template void draw(Context<M>&, const Pane<T, M>&, View<Colour, M>);
