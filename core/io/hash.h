#pragma once

#include "core/io/file.h"

namespace deltascope::core {

/// The 128-bit XXH3 in hexadecimal, as `xxh128sum` prints it.
[[nodiscard]] std::string hashOf(Bytes bytes);

/// The same for a file. Empty unless it is a regular file that can be read.
[[nodiscard]] std::string hashOfFile(const std::filesystem::path& path);

} // namespace deltascope::core
