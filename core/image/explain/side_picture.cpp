#include "core/image/explain/drawing.h"

#include "core/base/machine.h"
#include "core/image/explain/layer_look.h"
#include "core/image/write/write_image.h"
#include "deltascope/kernels/colour_maps.h"
#include "kernels/shapes.h"

#include <cmath>
#include <cstring>

namespace deltascope::core {

namespace {

using ByteView = kernels::HostView<const std::uint8_t>;

using Quad = float __attribute__((vector_size(16)));
using WholeQuad = std::int32_t __attribute__((vector_size(16)));

/// The sum of each column of samples, where white is 1.
template <class T>
std::vector<float> columnSums(kernels::HostView<const T> strip, const LayerLook& look)
{
    std::vector<float> sums(strip.rowSamples());
    float* to = sums.data();
    const double black = look.black;
    const double perWhite = 1 / (look.white - black);
    for (Index y = 0; y < strip.height; ++y) {
        const T* row = strip.row(y);
#pragma omp simd
        for (std::size_t i = 0; i < sums.size(); ++i) {
            if constexpr (std::is_unsigned_v<T>)
                to[i] +=
                    std::clamp((row[i] - static_cast<float>(black)) * static_cast<float>(perWhite),
                               0.0F, 1.0F);
            else
                to[i] += shareOfWhite(row[i] - black, perWhite);
        }
    }
    return sums;
}

/// The same for light beyond white. Above a knee it is compressed, so that highlights keep detail.
template <class T>
std::vector<float> toneMappedSums(kernels::HostView<const T> strip, std::optional<int> alpha,
                                  double gain)
{
    constexpr double knee = 0.6;
    std::vector<float> sums(strip.rowSamples());
    for (Index y = 0; y < strip.height; ++y) {
        for (Index i = 0; i < strip.rowSamples(); ++i) {
            const double light = strip.row(y)[i] * gain;
            const double shown =
                light > knee ? 1 - (1 - knee) * (1 - knee) / (light + 1 - 2 * knee) : light;
            sums[i] += shareOfWhite(i % strip.channels == alpha ? strip.row(y)[i] : shown, 1);
        }
    }
    return sums;
}

/// The layer's first channels as colour, and its alpha or else 1.
Quad asRgba(const Layer& layer, const LayerLook& look, Quad samples)
{
    const int alpha = layer.alpha.value_or(0);
    const auto colours = std::ssize(layer.channels) - (alpha > 0 ? 1 : 0);
    const bool linear = look.kind == LayerLook::Kind::Colour && !isInteger(layer.referenceType) &&
                        !isInteger(layer.testType);
    const auto colour = [&](int c) {
        const float share = samples[look.channel.value_or(c < colours ? c : 0)];
        return linear ? static_cast<float>(kernels::encodeSrgb(share)) : share;
    };
    return Quad{colour(0), colour(1), colour(2), alpha > 0 ? samples[alpha] : 1};
}

/// One row of the picture, from a strip of the layer.
template <int Channels, class T>
void drawStrip(const Layer& layer, const LayerLook& look, std::optional<double> gain,
               kernels::HostView<const T> strip, Index block, std::uint8_t* to)
{
    const bool isRgba = std::is_unsigned_v<T> && Channels == 4 && layer.alpha == 3;
    const std::vector<float> sums =
        gain ? toneMappedSums(strip, layer.alpha, *gain) : columnSums(strip, look);
    for (Index left = 0; left < strip.width; left += block, to += 4) {
        const Index width = std::min(block, strip.width - left);
        Quad mean{};
        for (Index x = left; x < left + width; ++x) {
            Quad column{};
            std::memcpy(&column, &sums[x * Channels], Channels * sizeof(float));
            mean += column;
        }
        mean /= static_cast<float>(width * strip.height);
        const Quad levels = (isRgba ? mean : asRgba(layer, look, mean)) * 255 + 0.5F;
        const auto whole = __builtin_convertvector(levels, WholeQuad);
#pragma GCC unroll 4
        for (int c = 0; c < 4; ++c)
            to[c] = whole[c];
    }
}

/// Where the side does not reach, the picture is transparent.
template <class T>
kernels::HostBuffer<std::uint8_t> drawn(const Layer& layer, kernels::HostView<const T> side,
                                        const Framing& framing)
{
    kernels::HostBuffer<std::uint8_t> picture(framing.size(), 4);
    const LayerLook look = lookOf(layer, framing.area);
    const std::optional<double> gain = gainForHighRange(layer);
    parallelRows({framing.area.width * framing.block, picture.size().height}, [&](Index y) {
        const Rect strip = intersection(framing.stripAt(y), rectOf(side.size()));
        if (isEmpty(strip))
            return;
        kernels::withChannels(side.channels, [&]<int Channels>(kernels::ChannelCount<Channels>) {
            drawStrip<Channels>(layer, look, gain, side.region(strip), framing.block,
                                picture.view().row(y));
        });
    });
    return picture;
}

} // namespace

std::string sidePicture(const Layer& layer, const Pixels& side, const Framing& framing,
                        Packing packing)
{
    const auto packed = [&](ByteView picture) {
        return packing == Packing::Png ? encodePng(picture) : encodeJpeg(picture);
    };
    // Screenshots at full size are already what is to be shown.
    const auto* plain = std::get_if<ByteView>(&side.view());
    if (plain && framing.block == 1 && plain->channels >= 3 &&
        layer.alpha == (plain->channels == 4 ? std::optional(3) : std::nullopt) &&
        intersection(framing.area, rectOf(plain->size())) == framing.area)
        return packed(plain->region(framing.area));
    return packed(
        std::visit([&](auto view) { return drawn(layer, view, framing); }, side.view()).view());
}

} // namespace deltascope::core
