#pragma once

#include "core/image/read/decoding.h"

/// Windows bitmaps, alone and in icons. Both functions throw DecodeError.
namespace deltascope::core {

[[nodiscard]] Image decodeBmp(Bytes bytes);

/// Each of the icon's pictures is a page.
[[nodiscard]] Image decodeIco(Bytes bytes);

} // namespace deltascope::core
