#pragma once

#include "core/suite/discovery.h"

namespace deltascope::core {

/// Whether the paths are a reference and its candidates: several, or a folder of them.
[[nodiscard]] bool namesCandidates(std::span<const std::filesystem::path> paths);

/// Pairs the first of the search's paths with each of the others, and with each file in and below
/// those that are folders. The entries share one SharedReference. Throws as discover() does.
[[nodiscard]] Suite discoverCandidates(const Search& search, const std::stop_token& stop = {});

} // namespace deltascope::core
