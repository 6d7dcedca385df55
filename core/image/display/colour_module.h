#pragma once

#include "core/base/bytes.h"
#include "core/base/process.h"
#include "core/image/image.h"
#include "deltascope/kernels/display_table.h"

namespace deltascope::core {

/// Colours that a transform changes in place.
using Colours = std::span<kernels::DisplayTable::Rgb>;

/// A display of an OpenColorIO config, and one of its views.
struct ConfigView {
    std::string display;
    std::string view;
};

/// What the module with Little CMS and OpenColorIO exports. "Light" is linear, with the primaries
/// of sRGB. All throw DecodeError.
struct ColourModule : ModuleExports {
    void (*profileToLight)(Bytes profile, Colours colours) = nullptr;
    /// From linear colours with these primaries.
    void (*primariesToLight)(const ColourTags::Chromaticities& primaries,
                             Colours colours) = nullptr;
    /// From light to an sRGB display, by the ACES output transform.
    void (*showByAces)(Colours colours) = nullptr;
    /// Those of a config, with its default first.
    std::vector<ConfigView> (*viewsOf)(const std::string& config) = nullptr;
    /// From the config's role scene_linear.
    void (*showByView)(const std::string& config, const ConfigView& view,
                       Colours colours) = nullptr;
};

inline constexpr std::string_view colourModule = "colour";

} // namespace deltascope::core
