#pragma once

#include "core/report/read_result.h"

namespace deltascope::core {

/// Reads a JSON result, and points its paths at where its files are now: near the result, as a CI
/// job's artifacts are, near the current folder, or in their old place. Paths that still hold, and
/// those of files that are nowhere, stay as they were written. Throws Error.
[[nodiscard]] RunResult readResult(const std::filesystem::path& path);

} // namespace deltascope::core
