#pragma once

#include "core/image/read/png/chunks.h"

namespace deltascope::core::png {

/// See Image::colourTags. Where chunks disagree, the one that the PNG standard prefers is used.
[[nodiscard]] ColourTags colourTags(const File& file);

/// The texts, and every other chunk that holds neither pixels, colour tags nor Exif.
[[nodiscard]] std::vector<Attribute> attributesOf(const File& file);

} // namespace deltascope::core::png
