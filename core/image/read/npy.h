#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core {

/// Whether a file that starts so is an NPY array of height x width x channels.
[[nodiscard]] bool isNpyImage(std::string_view start);

/// One to four channels have their usual names, and more are numbered from 1. Throws DecodeError.
[[nodiscard]] Image decodeNpyImage(Bytes bytes);

} // namespace deltascope::core
