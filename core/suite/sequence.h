#pragma once

#include "core/suite/discovery.h"

namespace deltascope::core {

/// The indices of the entries whose names differ from this one's only in the last number before
/// the extension, by that number. Empty if the name has none. The entries are sorted by name.
[[nodiscard]] std::vector<std::size_t> sequenceOf(std::span<const Entry> entries,
                                                  std::size_t index);

} // namespace deltascope::core
