#pragma once

#include "core/model/options.h"

#include <map>
#include <stop_token>

namespace deltascope::core {

/// Relative paths, each with what prevents reading it, which is mostly nothing.
using Listing = std::map<std::string, std::string>;

/// Every file in and below the folder, through links, except our own, those of version control and
/// the excluded. Throws Error if it is no readable folder, and Cancelled.
[[nodiscard]] Listing listFiles(const std::filesystem::path& folder,
                                std::span<const std::filesystem::path> excluded,
                                const std::stop_token& stop);

/// A pair as paths within its folders. A side that is absent has the path where it would be.
struct Match {
    std::string name;
    std::string reference;
    std::string test;
    bool isCopy = false; ///< The framework keeps the real reference elsewhere.
};

/// The pairs that test frameworks have left in one folder, by the names of their files.
[[nodiscard]] std::vector<Match> matchLayouts(const Listing& files);

} // namespace deltascope::core
