#pragma once

#include "core/image/read/png/packed_rows.h"

#include <array>

namespace deltascope::core::png {

/// Whether both have 8 bits, one width and one colour type.
[[nodiscard]] bool canShareRows(const Header& first, const Header& second);

/// Decodes two such pictures together, in bands that fit the cache.
/// A row that repeats the one above it, or the reference's, is stored once. Of a pair of long
/// screenshots about a third remains. Nothing for other pictures, or if either is faulty.
[[nodiscard]] std::optional<std::array<Pixels, 2>> decodeSharingRows(const PackedRows& reference,
                                                                     const PackedRows& test);

} // namespace deltascope::core::png
