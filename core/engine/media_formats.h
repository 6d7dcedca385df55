#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace deltascope::core {

/// The families of files that matter in a suite although they have no reader of their own.
enum class Medium {
    RareImage, ///< OpenImageIO may read it, depending on the variant and on how it was built.
    Drawing,
    Video,
    Document,
    Signal, ///< It may hold a table of text, or the samples that Options::raw describes.
};

/// The family that a file's first bytes show, or else its extension.
[[nodiscard]] std::optional<Medium> mediumOf(std::string_view start,
                                             const std::filesystem::path& path);

} // namespace deltascope::core
