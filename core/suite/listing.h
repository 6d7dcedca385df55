#pragma once

#include "core/model/options.h"

#include <map>
#include <stop_token>

namespace deltascope::core {

/// Relative paths, each with what prevents reading it, which is mostly nothing.
using Listing = std::map<std::string, std::string>;

/// Every file in and below the folder, through links, except our own, those of version control and
/// the excluded. Of `outputs`, which are files or folders, only what an earlier run wrote is left
/// out. Throws Error if it is no readable folder, and Cancelled.
[[nodiscard]] Listing listFiles(const std::filesystem::path& folder,
                                std::span<const std::filesystem::path> excluded,
                                std::span<const std::filesystem::path> outputs,
                                const std::stop_token& stop);

/// The folder above this name that could not be listed, with the cause. Null if there is none.
[[nodiscard]] const Listing::value_type* unlistedFolderOf(const Listing& files,
                                                          const std::string& name);

/// Whether no suite holds a file or folder of this name: ours, and those of version control.
[[nodiscard]] bool isUnlisted(const std::string& name);

} // namespace deltascope::core
