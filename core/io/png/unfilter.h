#pragma once

#include "core/data/geometry.h"

namespace deltascope::core::png {

/// How far unfilter() may read past the last row.
inline constexpr Index unfilterPadding = 16;

/// Undoes PNG's row filters in place. `rows` has one channel for each byte of a pixel, 1 to 4, 6
/// or 8, and each row's filter type is the byte before it. False if a type is not valid.
[[nodiscard]] bool unfilter(kernels::HostView<std::uint8_t> rows);

} // namespace deltascope::core::png
