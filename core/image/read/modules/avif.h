#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core {

/// An AVIF file's primary picture, or the frames of its animation. Throws DecodeError.
[[nodiscard]] Image decodeAvif(Bytes bytes, bool animated);

} // namespace deltascope::core
