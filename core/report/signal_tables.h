#pragma once

#include "core/report/wording.h"

namespace deltascope::core {

/// The limit, the largest error and the verdict of each of the `most` worst signals.
[[nodiscard]] Table signalTableOf(const PairResult& result, std::size_t most);

} // namespace deltascope::core
