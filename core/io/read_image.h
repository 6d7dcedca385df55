#pragma once

#include "core/data/image.h"
#include "core/io/file.h"

namespace deltascope::core {

/// Decodes every page at its stored depth, upright. The content decides the format. Throws Error
/// for a file that is absent, damaged, too large or no image. Safe on any thread.
[[nodiscard]] Image readImage(const std::filesystem::path& path);

/// The same for bytes in memory. `name` appears in messages.
[[nodiscard]] Image readImage(Bytes bytes, const std::string& name);

/// Reads both files at once, and decodes only one if their bytes are equal. If both are bad, the
/// Error is the reference's.
[[nodiscard]] std::pair<Image, Image> readImages(const std::filesystem::path& reference,
                                                 const std::filesystem::path& test);

/// 255 where the image's first page is neither black nor transparent, and 0 elsewhere.
[[nodiscard]] Mask readMask(const std::filesystem::path& path);

} // namespace deltascope::core
