#pragma once

#include "core/io/file.h"

#include <vector>

namespace deltascope::core {

enum class Decoder {
    Png,
    Netpbm,
    Codecs,      ///< The module for JPEG, TIFF, GIF and WebP.
    OpenExr,     ///< The module for OpenEXR.
    OpenImageIo, ///< The module for everything else.
};

struct Format {
    std::string_view name;
    Decoder decoder = Decoder::OpenImageIo;
    std::string_view key; ///< How a module knows it. For OpenImageIO, its plug-in's name.
};

/// The format that the content shows, or null.
[[nodiscard]] const Format* imageFormatOf(Bytes bytes);

/// Whether imageFormatOf() knows the format with this key.
[[nodiscard]] bool isKnownBySignature(std::string_view key);

/// Whether the file's extension is that of a format that imageFormatOf() knows.
[[nodiscard]] bool isNamedAsImage(const std::filesystem::path& path);

/// The formats that imageFormatOf() knows.
[[nodiscard]] std::vector<std::string> imageFormatNames();

} // namespace deltascope::core
