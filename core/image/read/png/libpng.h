#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core::png {

enum class Layout { AsStored, Rgba };

/// Any file's still picture, with palettes, transparency keys and small depths expanded. Throws
/// DecodeError.
[[nodiscard]] Pixels decodeWithLibpng(Bytes bytes, Layout layout = Layout::AsStored);

} // namespace deltascope::core::png
