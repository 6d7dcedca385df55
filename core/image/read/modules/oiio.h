#pragma once

#include "core/base/file.h"
#include "core/image/read/decoding.h"

namespace deltascope::core {

/// See ImageModule.
[[nodiscard]] Image decodeWithOiio(Bytes bytes, std::string_view key);
[[nodiscard]] std::string encodeWithOiio(const Image& image, std::string_view extension);
} // namespace deltascope::core
