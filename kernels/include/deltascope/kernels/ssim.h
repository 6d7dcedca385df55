#pragma once

#include "deltascope/kernels/buffer.h"
#include "deltascope/kernels/context.h"

namespace deltascope::kernels {

inline constexpr int ssimWindow = 7;

/// What ssim() has summed for one channel of one pair of images. With it, a later call under
/// another mask sums again only the tiles in which the mask has changed.
template <Memory M>
struct SsimMemo {
    struct Tile {
        double deficit = 0;
        double weight = 0;
        std::uint64_t maskHash = 0;
    };
    Buffer<Tile, M> tiles;
};

/// The mean structural similarity of one channel, with scikit-image's defaults: uniform 7x7
/// windows that lie wholly inside the image, sample covariance, K1 = 0.01 and K2 = 0.03. `range` is
/// the samples' full scale. Non-finite samples count as 0. A masked pixel takes the reference's
/// value in both images, and each window weighs as much as it has unmasked pixels.
///
/// If there is a `fallback`, masked pixels take its value in place of the reference's. That is for
/// a reference which was made with the help of the test.
///
/// If there is a `map`, each pixel is raised to 1 - SSIM of the window around it, or the nearest.
///
/// Gives the same bits on every back end, and nothing if no window has an unmasked pixel. Throws
/// ShapeError unless the images, the mask and the map have one size, and the images one type.
template <Memory M>
[[nodiscard]] std::optional<double>
ssim(Context<M>& context, const std::type_identity_t<AnyView<M>>& reference,
     const std::type_identity_t<AnyView<M>>& test, int channel, double range,
     Input<std::uint8_t, M> mask = {}, std::type_identity_t<View<float, M>> map = {},
     const std::optional<std::type_identity_t<AnyView<M>>>& fallback = {},
     std::type_identity_t<SsimMemo<M>>* memo = nullptr);

} // namespace deltascope::kernels
