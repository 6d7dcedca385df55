#pragma once

#include "core/data/geometry.h"

#include <filesystem>
#include <optional>
#include <string>

namespace deltascope::core {

/// Every `count`th pair of a suite.
struct Shard {
    Index index = 1; ///< From 1.
    Index count = 1;
    std::string suite; ///< A hash of all the suite's names, which its shards share.
};

/// What reports say of a run as a whole.
struct RunInfo {
    /// For two files, the folders that hold them. Decisions and undo are kept in the first.
    std::filesystem::path referenceFolder;
    std::filesystem::path testFolder;
    Index skipped = 0;
    std::string time; ///< Of the comparison, as timestamp() gives it. Empty for now.
    std::optional<Shard> shard;

    // As in RunSettings, for the making of pictures. No report records them.
    int jobs = 0;
    Index maxMemory = 0;
};

} // namespace deltascope::core
