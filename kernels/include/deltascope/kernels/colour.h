#pragma once

#include "deltascope/kernels/compare.h"

namespace deltascope::kernels {

/// How samples stand for light. The primaries are always sRGB's.
enum class Transfer { Srgb, Linear };

/// Two images of one size and sample type, read as colours.
template <Memory M>
struct ColourPair {
    AnyView<M> reference;
    AnyView<M> test;
    double white = 255; ///< Full scale, which for unsigned integers is their largest value.
    Transfer referenceTransfer = Transfer::Srgb;
    Transfer testTransfer = Transfer::Srgb;
    std::array<int, 3> rgb{0, 1, 2}; ///< The channels of red, green and blue. Grey repeats one.

    // Where the mask or `compared` leaves a sample out, both images count as holding the
    // reference's, or that of `fallback`: for a reference that was made with the help of the test.
    MaskView<M> mask{};
    ChannelSet compared = allChannels;
    std::optional<AnyView<M>> fallback{};
};

/// The largest CIEDE2000 of any pixel, under D65. Light beyond white is not clipped, and a change
/// to or from NaN or Inf gives Inf. If there is a `map`, each pixel is raised to its own finite
/// figure. Back ends agree within 1e-4. Throws ShapeError unless all views fit together.
template <Memory M>
[[nodiscard]] double largestDeltaE(Context<M>& context, const ColourPair<M>& pair,
                                   std::type_identity_t<View<float, M>> map = {});

/// Sums over a square of pixels in linear light, from which noise can be told from bias. Pixels
/// that are masked or not finite add nothing.
struct NoiseCell {
    static constexpr int side = 8;
    /// Luminance, red, green and blue.
    using Sums = std::array<double, 4>;

    Sums reference{};  ///< Of the magnitudes.
    Sums difference{}; ///< Of test - reference.
    /// Half the squared step from a pixel's difference to a neighbour's, averaged over its four
    /// neighbours. If pixels have independent noise, this is the variance of `difference`.
    Sums roughness{};
    // The same for each image's own luminance.
    double referenceRoughness = 0;
    double testRoughness = 0;
    double pixels = 0;
    double unequal = 0;
};

/// The cells start at the top left, and those at the right and bottom edges may be smaller. Throws
/// ShapeError unless all views fit together.
template <Memory M>
[[nodiscard]] HostBuffer<NoiseCell> noiseCells(Context<M>& context, const ColourPair<M>& pair);

} // namespace deltascope::kernels
