#pragma once

#include "core/compare/result.h"
#include "core/report/run_info.h"

namespace deltascope::core {

/// A whole result, as the JSON report holds it.
struct Run {
    RunInfo info;
    std::vector<PairResult> pairs;
};

/// Whether the file begins as a JSON result does. Never throws.
[[nodiscard]] bool isResultFile(const std::filesystem::path& path);

/// Reads a JSON result. Where it has moved together with its folders, as a CI job's artifacts do,
/// the paths lead to where the files are now. Throws Error.
[[nodiscard]] Run readResult(const std::filesystem::path& path);

} // namespace deltascope::core
