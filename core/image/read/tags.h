#pragma once

#include "core/base/bytes.h"
#include "core/image/image.h"

/// Turns what headers state into text, in the same words for every format.
namespace deltascope::core {

/// The tags for an ICC profile. Empty for no bytes.
[[nodiscard]] ColourTags profileTag(Bytes profile);

/// The same for the code points of ITU-T H.273, which PNG's cICP, AVIF, HEIF and JPEG XL share.
[[nodiscard]] ColourTags codePointTag(int primaries, int transfer);

/// The same for the x and y of red, green, blue and white. Empty for those of sRGB.
[[nodiscard]] ColourTags chromaticityTag(const ColourTags::Chromaticities& coordinates);

/// A value for an Attribute: the bytes if they are a short text, and else their count and hash.
[[nodiscard]] std::string attributeText(Bytes value);

/// A number that says what samples mean, such as their scale.
[[nodiscard]] Attribute meaningOf(std::string name, double value);

/// Accounts for the bytes after a file's end. They are unproven if they hold the `signature` of
/// another picture, and else an attribute.
void addTrailer(Bytes trailer, std::string_view signature, std::string_view format, Image& image);

} // namespace deltascope::core
