#pragma once

#include "core/base/file.h"

#include <filesystem>

namespace deltascope::core {

/// Creates, if need be, the folder for decisions and undoing beside the references. Throws Error.
[[nodiscard]] std::filesystem::path makeStateFolder(const std::filesystem::path& references);

/// A file that is absent is no fault. Throws Error.
void removeFile(const std::filesystem::path& path);

} // namespace deltascope::core
