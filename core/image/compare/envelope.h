#pragma once

#include "core/image/image.h"

#include <span>

namespace deltascope::core {

/// For each test sample in `overlap`, the closest value between the least and the greatest of the
/// accepted samples. NaN and Inf span no range: they accept only themselves. All pixels have one
/// type and channel count.
[[nodiscard]] Pixels nearestInEnvelope(const Pixels& test, std::span<const Pixels> accepted,
                                       Size overlap);

} // namespace deltascope::core
