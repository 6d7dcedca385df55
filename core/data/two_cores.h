#pragma once

#include "core/data/geometry.h"

#include <functional>

namespace deltascope::core {

/// parallelFor(2, work), for two tasks so short that they must start on two cores at once.
void onTwoCores(const std::function<void(Index)>& work);

} // namespace deltascope::core
