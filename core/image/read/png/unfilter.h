#pragma once

#include "core/base/geometry.h"

#include <optional>
#include <span>

namespace deltascope::core::png {

enum class Filter : std::uint8_t { None, Sub, Up, Average, Paeth };

/// How far past the end of a row unfiltering may read.
inline constexpr Index unfilterPadding = 16;

/// Undoes a valid filter in place, for pixels of 1 to 4, 6 or 8 bytes.
void unfilterRow(Filter filter, std::span<std::uint8_t> row, const std::uint8_t* above,
                 int pixelBytes);

/// `rows` has one channel for each byte of a pixel, 1 to 4, 6 or 8, and each row's filter type is
/// the byte before it.
[[nodiscard]] bool hasValidFilters(kernels::HostView<const std::uint8_t> rows);

/// Undoes PNG's row filters in place, and returns the Adler-32 of the rows as they were, filter
/// types included. The checksum is taken here because each row is in the cache anyway. Returns
/// nothing unless hasValidFilters().
[[nodiscard]] std::optional<std::uint32_t> unfilter(kernels::HostView<std::uint8_t> rows);

} // namespace deltascope::core::png
