#pragma once

#include "core/base/geometry.h"

#include <functional>

namespace deltascope::core {

/// Calls `work` for 0 to count - 1 on the caller's oneTBB arena, and rethrows what it throws.
void parallelFor(Index count, const std::function<void(Index)>& work);

/// Calls `work` for each row, on several threads where the size repays it.
void parallelRows(Size size, const std::function<void(Index)>& work);

} // namespace deltascope::core
