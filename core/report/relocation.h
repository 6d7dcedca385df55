#pragma once

#include "core/report/read_result.h"

namespace deltascope::core {

/// Points the paths of a run that was made in `directory` at where its files are now: near the
/// result `file`, near the current folder, or in their old place. Paths that still hold, and those
/// of files that are nowhere, stay as they were written.
void relocate(Run& run, const std::filesystem::path& directory, const std::filesystem::path& file);

} // namespace deltascope::core
