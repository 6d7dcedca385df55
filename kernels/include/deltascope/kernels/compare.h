#pragma once

#include "deltascope/kernels/buffer.h"

#include <array>
#include <bitset>

namespace deltascope::kernels {

/// The channels of interest; bit 0 is the first channel.
using ChannelSet = std::bitset<maxChannels>;
inline constexpr ChannelSet allChannels{0b1111};

/// One channel's errors over the compared pixels. All zero for a channel that is not of interest.
struct ChannelFigures {
    double maxError = 0;     ///< Infinite where NaN or Inf meets anything but itself.
    Point at;                ///< First position of maxError in row order; (0, 0) with no error.
    double maxReference = 0; ///< Largest finite |reference|.
    double sumErrors = 0;
    double sumSquaredErrors = 0;
};

struct Figures {
    std::array<ChannelFigures, maxChannels> channels;
    Index compared = 0;  ///< Pixels that the mask lets through.
    Index differing = 0; ///< Those of them with any error at all in a channel of interest.
};

/// Tiles start at the top left; those at the right and bottom edges may be smaller.
inline constexpr Size tileSize{256, 32};

/// One record a tile, laid out as the tiles are. Positions are in the image's coordinates.
template <Memory M>
using TileFigures = Buffer<Figures, M>;

/// Reads both images once and leaves a record for each tile in `tiles`, which is reshaped to fit:
/// pass the same one again and nothing is allocated. Maxima, positions and counts are the same bits
/// on every back end. Throws ShapeError unless the images and the mask have one size.
template <ImageSample T, Memory M>
[[nodiscard]] Figures compare(Context<M>& context, View<const T, M> reference, Input<T, M> test,
                              TileFigures<M>& tiles, ChannelSet channels = allChannels,
                              Input<std::uint8_t, M> mask = {});

} // namespace deltascope::kernels
