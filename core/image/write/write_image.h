#pragma once

#include "core/image/image.h"

#include <filesystem>

namespace deltascope::core {

/// Writes, atomically, the format that the extension names. Throws Error, also if that format would
/// drop a page, a channel or bits of a sample.
void writeImage(const std::filesystem::path& path, const Image& image);

} // namespace deltascope::core
