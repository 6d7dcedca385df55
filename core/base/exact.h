#pragma once

#include <limits>

namespace deltascope::core {

/// Holds every 64-bit integer and every double exactly. Linux gives it 64 bits of mantissa on
/// x86-64 and 113 on ARM64, so nothing may depend on how it rounds or on its bytes.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64, "this platform needs another type here");

} // namespace deltascope::core
