#pragma once

#include "core/base/geometry.h"

#include <optional>

namespace deltascope::core::png {

/// How far unfilter() may read past the last row.
inline constexpr Index unfilterPadding = 16;

/// `rows` has one channel for each byte of a pixel, 1 to 4, 6 or 8, and each row's filter type is
/// the byte before it.
[[nodiscard]] bool hasValidFilters(kernels::HostView<const std::uint8_t> rows);

/// Undoes PNG's row filters in place, and returns the Adler-32 of the rows as they were, filter
/// types included. The checksum is taken here because each row is in the cache anyway. Returns
/// nothing unless hasValidFilters().
[[nodiscard]] std::optional<std::uint32_t> unfilter(kernels::HostView<std::uint8_t> rows);

} // namespace deltascope::core::png
