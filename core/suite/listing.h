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

/// A pair as paths within its folders. A side that is absent has the path where it would be.
struct Match {
    std::string name;
    std::string reference;
    std::string test;
    bool isCopy = false; ///< The framework keeps the real reference elsewhere.
};

/// The pairs that test frameworks have left in one folder, by the names of their files.
[[nodiscard]] std::vector<Match> matchLayouts(const Listing& files);

/// Whether this is one of the difference pictures that jest-image-snapshot leaves.
[[nodiscard]] inline bool isDifferenceOfJest(std::string_view name)
{
    return name.find("__diff_output__/") != std::string_view::npos;
}

} // namespace deltascope::core
