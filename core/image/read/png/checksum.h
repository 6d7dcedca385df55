#pragma once

#include "core/base/bytes.h"

namespace deltascope::core::png {

/// Continues an Adler-32, which starts at 1. It skips over zeros, which most filtered rows are.
[[nodiscard]] std::uint32_t adler32(std::uint32_t checksum, Bytes bytes);

} // namespace deltascope::core::png
