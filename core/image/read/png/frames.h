#pragma once

#include "core/image/read/png/chunks.h"

namespace deltascope::core::png {

[[nodiscard]] bool isAnimated(const File& file);

/// Plays an animated file into whole frames, and appends them. Throws DecodeError.
void addFrames(const File& file, std::vector<Page>& pages);

} // namespace deltascope::core::png
