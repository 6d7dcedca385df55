#pragma once

#include "core/io/descriptor.h"

#include <filesystem>

namespace deltascope::core {

/// While it lives, other threads and processes wait for their own lock on the folder.
class FolderLock {
public:
    /// Throws Error.
    explicit FolderLock(const std::filesystem::path& folder);

private:
    Descriptor m_folder;
};

/// Creates, if need be, the folder for decisions and undoing beside the references. Throws Error.
[[nodiscard]] std::filesystem::path makeStateFolder(const std::filesystem::path& references);

/// A file that is absent is no fault. Throws Error.
void removeFile(const std::filesystem::path& path);

} // namespace deltascope::core
