#pragma once

#include "core/trace/trace.h"

namespace deltascope::core {

/// Writes real signals without loss, as the extension says: .csv, .tsv, .txt or .npy. Throws Error.
void writeTrace(const std::filesystem::path& path, const Trace& trace);

} // namespace deltascope::core
