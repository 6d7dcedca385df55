#pragma once

#include "core/image/image.h"

#include <optional>
#include <span>

namespace deltascope::core {

/// Channels that several pages have in common, converted to one type.
struct PairedChannels {
    std::vector<std::string> names;
    bool colour = false;                 ///< They are the pages' Y, YA, RGB or RGBA.
    std::vector<SampleType> storedTypes; ///< For each page.
    SampleType type = SampleType::UInt8; ///< What they all are now.
    std::vector<Pixels> pixels;          ///< For each page, in its own size.
};

struct Pairing {
    std::vector<PairedChannels> groups;
    /// For each page, the channels that another has and it has not.
    std::vector<std::vector<std::string>> lacking;
};

/// Pairs channels by name. Grey stands in for R, G and B, and a missing alpha is opaque. Where
/// types differ, samples are scaled so that white stays white, and no two values merge.
[[nodiscard]] Pairing pairChannels(std::span<const Page* const> pages);

} // namespace deltascope::core
