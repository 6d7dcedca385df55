#pragma once

#include "core/engine/compare_files.h"

namespace deltascope::core {

/// Like compareFiles(), for files that no reader takes: they pass only if they are identical. No
/// option applies, and the result has no figures.
[[nodiscard]] PairResult compareBytes(const CompareRequest& request);

/// Whether both are regular files that can be read, and identical.
[[nodiscard]] bool haveSameBytes(const std::filesystem::path& first,
                                 const std::filesystem::path& second);

} // namespace deltascope::core
