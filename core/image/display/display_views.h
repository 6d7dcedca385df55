#pragma once

#include "core/image/display/colour_module.h"

namespace deltascope::core {

/// A way to turn light into what a screen shows. It never changes a figure or a verdict.
struct DisplayView {
    enum class Kind { Config, Srgb, Aces, FalseColour };

    std::string name;
    Kind kind = Kind::Srgb;
    std::string config{}; ///< The path of an OpenColorIO config.
    ConfigView inConfig{};
};

/// The views of an OpenColorIO config, or with an empty path sRGB and ACES; then false colour. The
/// first is the default. Throws Error.
[[nodiscard]] std::vector<DisplayView> displayViewsOf(const std::string& config);

/// Whether the samples can go beyond white. All others are made for a screen already, so that
/// of the views only sRGB and false colour apply to them.
[[nodiscard]] bool holdsLight(const ColourTags& tags, bool linear);

/// For an image whose samples are `linear` light, or else encoded. Null if the plain sRGB curve
/// is right. Recent tables are kept. Safe on any thread. Throws Error.
[[nodiscard]] std::shared_ptr<const kernels::DisplayTable>
displayTableFor(const Image& image, bool linear, const DisplayView& view);

/// The false colour of a luminance that is so many stops above middle grey.
[[nodiscard]] kernels::DisplayTable::Rgb falseColourAt(double stops);
/// The colours run from this many stops below middle grey to as many above.
inline constexpr double falseColourStops = 8;

} // namespace deltascope::core
