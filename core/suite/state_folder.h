#pragma once

#include "core/report/report.h"

namespace deltascope::core {

inline constexpr std::string_view stateFolderName = ".deltascope";

/// Where a run's decisions and what undoing needs are kept: among the references, or at the top of
/// the project if a test framework empties their folder. What an earlier release has left in such a
/// folder is first moved out of it. The folder need not exist.
[[nodiscard]] std::filesystem::path findStateFolder(const RunInfo& run);

/// The same, created if need be. Throws Error.
[[nodiscard]] std::filesystem::path makeStateFolder(const RunInfo& run);

/// A file that is absent is no fault. Throws Error.
void removeFile(const std::filesystem::path& path);

} // namespace deltascope::core
