#pragma once

#include "core/trace/trace.h"

namespace deltascope::core {

/// A reason to fail, if the parts of the two files that were not read as samples differ.
[[nodiscard]] std::optional<std::string> unreadDifference(const Trace& reference,
                                                          const Trace& test);

} // namespace deltascope::core
