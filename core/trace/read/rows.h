#pragma once

#include "core/trace/read/layout.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// Parses the body on all threads, and returns one unnamed signal for each of the layout's columns.
/// Throws DecodeError for the first line that is wrong.
[[nodiscard]] std::vector<Signal> parseRows(const Layout& layout);

} // namespace deltascope::core
