#pragma once

#include "core/suite/listing.h"

namespace deltascope::core {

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
