#pragma once

#include "core/io/png/chunks.h"

#include <optional>

namespace deltascope::core::png {

/// Every frame of a PNG file. Throws DecodeError.
[[nodiscard]] Image decode(Bytes bytes);

/// Whether this is a PNG file that decodes in less time than threads take to start.
[[nodiscard]] bool isSmall(Bytes bytes);

/// The fast path, for files that are not interlaced and need no expansion. Gives nothing for any
/// other file, a faulty one included.
[[nodiscard]] std::optional<Pixels> decodePlain(const File& file);

enum class Layout { AsStored, Rgba };

/// Any file, with palettes, transparency keys and small depths expanded. Throws DecodeError.
[[nodiscard]] Pixels decodeWithLibpng(Bytes bytes, Layout layout = Layout::AsStored);

} // namespace deltascope::core::png
