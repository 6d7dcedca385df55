#pragma once

#include "core/image/read/decoding.h"
#include "core/image/read/png/chunks.h"

#include <optional>

namespace deltascope::core::png {

/// Every frame of a PNG file. Throws DecodeError.
[[nodiscard]] Image decode(Bytes bytes);

/// Decodes two large still pictures so that they share their equal rows. Nothing if they do not
/// suit that, or if either is damaged: decode() then reads them, or says what is wrong.
[[nodiscard]] std::optional<std::array<Image, 2>> decodeLargePair(Bytes reference, Bytes test);

/// Checks a file for damage in about half the time of decode(), and returns its header. Returns
/// nothing if it is damaged, or if it is animated, has Exif or is otherwise beyond the fast path.
[[nodiscard]] std::optional<Header> checkedHeader(Bytes bytes);

/// Whether this is a PNG file that decodes in less time than threads take to start.
[[nodiscard]] bool isSmall(Bytes bytes);

[[nodiscard]] bool isAnimated(const File& file);

/// Plays an animated file into whole frames, and appends them. Throws DecodeError.
void addFrames(const File& file, std::vector<Page>& pages);

enum class Layout { AsStored, Rgba };

/// Any file's still picture, with palettes, transparency keys and small depths expanded. Throws
/// DecodeError.
[[nodiscard]] Pixels decodeWithLibpng(Bytes bytes, Layout layout = Layout::AsStored);

} // namespace deltascope::core::png
