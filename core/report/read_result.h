#pragma once

#include "core/report/report.h"

namespace deltascope::core {

/// Whether the file begins as a JSON result does. Never throws.
[[nodiscard]] bool isResultFile(const std::filesystem::path& path);

/// A JSON result with its paths as they were written. Throws Error.
[[nodiscard]] RunResult parseResult(const std::filesystem::path& path);

} // namespace deltascope::core
