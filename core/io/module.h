#pragma once

#include "core/io/decoding.h"
#include "core/io/format.h"

namespace deltascope::core {

/// Decoders that would slow every start live in modules, which are opened on first need. Each
/// exports one of these under the name deltascopeModule.
struct Module {
    /// `key` is a Format's, or else a file name extension. Throws DecodeError.
    Image (*decode)(Bytes bytes, std::string_view key) = nullptr;
    /// The bytes of a file of the kind that the extension names. Throws DecodeError.
    std::string (*encode)(const Image& image, std::string_view extension) = nullptr;
};

/// Where the module of a decoder is, relative to the program.
[[nodiscard]] std::filesystem::path modulePath(Decoder decoder);

/// Throws DecodeError if the module cannot be opened. It is never closed.
[[nodiscard]] const Module& openModule(Decoder decoder);

} // namespace deltascope::core
