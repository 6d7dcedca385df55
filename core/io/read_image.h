#pragma once

#include "core/data/image.h"
#include "core/io/file.h"

namespace deltascope::core {

enum class Reading {
    Samples,
    /// The file is checked as fully, but its samples may be left as zeros. That is enough for a
    /// file that is only compared with itself.
    Shape,
};

/// Decodes every page at its stored depth, upright. The content decides the format. Throws Error
/// for a file that is absent, damaged, too large or no image. Safe on any thread.
[[nodiscard]] Image readImage(const std::filesystem::path& path);

/// The same for bytes in memory. `name` appears in messages.
[[nodiscard]] Image readImage(Bytes bytes, const std::string& name,
                              Reading reading = Reading::Samples);

[[nodiscard]] std::vector<Image> readAll(std::span<const std::filesystem::path> paths);

/// Reads both files at once. If their bytes are equal only one is read, as `ifEqual` says. If both
/// are bad, the Error is the reference's.
[[nodiscard]] std::pair<Image, Image> readImages(const std::filesystem::path& reference,
                                                 const std::filesystem::path& test,
                                                 Reading ifEqual = Reading::Samples);

/// 255 where the image's first page is neither black nor transparent, and 0 elsewhere.
[[nodiscard]] Mask readMask(const std::filesystem::path& path);

} // namespace deltascope::core
