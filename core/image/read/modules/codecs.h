#pragma once

#include "core/image/read/decoding.h"

/// Formats that are read with their own libraries, because OpenImageIO changes their samples: it
/// multiplies WebP's alpha in, drops the colour of transparent GIF pixels, and turns CMYK into RGB.
/// Each throws DecodeError.
namespace deltascope::core {

[[nodiscard]] Image decodeJpeg(Bytes bytes);
[[nodiscard]] Image decodeGif(Bytes bytes);
[[nodiscard]] Image decodeWebp(Bytes bytes);

} // namespace deltascope::core
