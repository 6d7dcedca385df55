#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core {

/// Every array layer, cube face, mipmap level and slice of a DDS file as a page, in the file's
/// order. Throws DecodeError.
[[nodiscard]] Image decodeDds(Bytes bytes);

} // namespace deltascope::core
