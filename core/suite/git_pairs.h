#pragma once

#include "core/suite/listing.h"
#include "core/suite/match.h"

namespace deltascope::core {

/// Files of a checkout, each paired with a version that Git holds.
struct GitPairs {
    std::string commit;
    Listing files; ///< Those that are in the checkout now.
    std::vector<Match> matches;
};

/// The files of the folder, or only the one with this name, against a revision. Throws Error.
[[nodiscard]] GitPairs pairsSince(const std::filesystem::path& folder, const std::string& only,
                                  const std::string& revision);

/// One step of a file's history.
struct Version {
    std::string name; ///< The newest sorts first.
    std::filesystem::path before;
    std::filesystem::path after;
};

/// What is not committed yet, if anything, and then each commit that changed it. Throws Error.
[[nodiscard]] std::vector<Version> versionsOf(const std::filesystem::path& file);

} // namespace deltascope::core
