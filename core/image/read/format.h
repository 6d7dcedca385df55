#pragma once

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/image/image.h"

namespace deltascope::core {

/// What a module of image formats exports.
struct ImageModule : ModuleExports {
    /// `key` is a Format's, or else a file name extension. Throws DecodeError.
    Image (*decode)(Bytes bytes, std::string_view key) = nullptr;
    /// The bytes of a file of the kind that the extension names. Throws DecodeError.
    std::string (*encode)(const Image& image, std::string_view extension) = nullptr;
};

/// The module for the formats that have no reader of their own.
inline constexpr std::string_view oiioModule = "openimageio";

struct Format {
    std::string_view name;
    std::string_view module;    ///< Empty for a format that is built in.
    std::string_view key;       ///< How the module knows it. For OpenImageIO, its plug-in's name.
    bool weakSignature = false; ///< Raw samples may start like such a file by chance.
};

/// The format that the content shows, or null.
[[nodiscard]] const Format* imageFormatOf(Bytes bytes);

/// Whether imageFormatOf() knows the format with this key.
[[nodiscard]] bool isKnownBySignature(std::string_view key);

/// Whether the file's extension is that of a format that imageFormatOf() knows.
[[nodiscard]] bool isNamedAsImage(const std::filesystem::path& path);

/// The formats that imageFormatOf() knows.
[[nodiscard]] std::vector<Format> imageFormats();

} // namespace deltascope::core
