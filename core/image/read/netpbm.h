#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core {

/// Every image in a PBM, PGM, PPM, PAM or PFM file. OpenImageIO rounds their 16-bit samples.
/// Throws DecodeError.
[[nodiscard]] Image decodeNetpbm(Bytes bytes);

} // namespace deltascope::core
