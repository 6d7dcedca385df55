#pragma once

#include "core/image/image.h"

#include <ImfForward.h>

namespace deltascope::core {

/// The attributes of an OpenEXR part. Its views and the place of its display window say what the
/// samples mean.
[[nodiscard]] std::vector<Attribute> exrAttributes(const Imf::Header& header);

/// See Image::colourTags.
[[nodiscard]] ColourTags exrColourTags(const Imf::Header& header);

} // namespace deltascope::core
