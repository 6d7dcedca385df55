#pragma once

#include "core/io/read_image.h"

namespace deltascope::core::png {

/// Every frame of a PNG file. Throws DecodeError.
[[nodiscard]] Image decode(Bytes bytes, Reading reading);

/// Whether this is a PNG file that decodes in less time than threads take to start.
[[nodiscard]] bool isSmall(Bytes bytes);

} // namespace deltascope::core::png
