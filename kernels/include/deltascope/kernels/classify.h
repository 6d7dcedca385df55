#pragma once

#include "deltascope/kernels/colour.h"
#include "deltascope/kernels/pixel_state.h"

#include <stop_token>

namespace deltascope::kernels {

/// What excuses an unequal pixel of one layer. The defaults excuse nothing.
struct PixelRules {
    std::array<bool, maxChannels> compared{true, true, true, true};
    /// A sample may be off by its channel's limit, or by `relative` times |reference|.
    std::array<double, maxChannels> limits{};
    double relative = 0;

    // The rest is for a layer of Y, YA, RGB or RGBA only.
    bool ignoreHidden = false; ///< Excuses colour where both alphas are 0.
    bool perceptual = false;   ///< Excuses what pixelmatch 5.3 does at `threshold`.
    bool ignoreAntialiasing = false;
    double threshold = 0;
    double white = 1; ///< Full scale, which for bytes is always 255 and for floats 1.
    /// Unless negative, colour is excused up to this CIEDE2000. It excuses no change of alpha.
    double deltaE = -1;
    Transfer referenceTransfer = Transfer::Srgb;
    Transfer testTransfer = Transfer::Srgb;
};

/// Reference and test may differ in size: they meet at the top left.
template <ImageSample T, Memory M>
struct ComparedLayer {
    View<const T, M> reference;
    View<const T, M> test;
    View<const T, M> nearest; ///< Unless empty, errors are measured from it.
    /// From compare() on reference and test, with the same mask. Any layer but the first may leave
    /// it empty: that layer then gives no pixel a state, but a shifted pixel must match in it.
    View<const Figures, M> tiles;
    PixelRules rules;
};

template <Memory M>
using AnyComparedLayer =
    std::variant<ComparedLayer<std::uint8_t, M>, ComparedLayer<std::uint16_t, M>,
                 ComparedLayer<std::int16_t, M>, ComparedLayer<float, M>, ComparedLayer<double, M>>;

struct StateCounts {
    Index excused = 0;
    Index differs = 0;
    Index nonFinite = 0;
    friend bool operator==(const StateCounts&, const StateCounts&) = default;
};

/// Gives each pixel the gravest state that any layer gives it, visiting only tiles that differ.
/// Then excuses a differing pixel if, both ways round, the other image has a pixel within `shift`
/// that matches it in all layers. `states` has the size of the overlap and must be all Same.
/// The result is the same on every back end, unless a CIEDE2000 is within 1e-4 of its limit. It
/// means nothing once `stop` is requested.
template <Memory M>
[[nodiscard]] StateCounts
classify(Context<M>& context, std::type_identity_t<std::span<const AnyComparedLayer<M>>> layers,
         Input<std::uint8_t, M> mask, int shift, View<PixelState, M> states,
         const std::stop_token& stop = {});

} // namespace deltascope::kernels
