#pragma once

#include "core/io/decoding.h"
#include "core/io/descriptor.h"

#include <sys/mman.h>

namespace deltascope::core {

/// See Module.
[[nodiscard]] Image decodeWithOiio(Bytes bytes, std::string_view key);
[[nodiscard]] std::string encodeWithOiio(const Image& image, std::string_view extension);

/// A file in memory that has a path, since not all of OpenImageIO's plug-ins take bytes.
struct MemoryFile {
    Descriptor descriptor{memfd_create("image", MFD_CLOEXEC)};
    std::string path = "/proc/self/fd/" + std::to_string(descriptor.number());
};

} // namespace deltascope::core
