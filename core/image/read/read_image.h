#pragma once

#include "core/image/image.h"
#include "core/model/input.h"
#include "core/model/options.h"

namespace deltascope::core {

/// Decodes every page at its stored depth, upright. The content decides the format. Throws Error
/// for a file that is absent, damaged, too large or no image. Safe on any thread.
[[nodiscard]] Image readImage(const std::filesystem::path& path);

/// The same for bytes in memory. `name` appears in messages.
[[nodiscard]] Image readImage(Bytes bytes, const std::string& name);

[[nodiscard]] std::vector<Image> readAll(std::span<const std::filesystem::path> paths);

/// Decodes both at once, or only one if their bytes are equal. They must be in memory. If both are
/// bad, the Error is the reference's.
[[nodiscard]] std::pair<Image, Image> readImages(const Input& reference, const Input& test);

/// 255 where the image's first page is neither black nor transparent, and 0 elsewhere.
[[nodiscard]] Mask readMask(const std::filesystem::path& path);

} // namespace deltascope::core
