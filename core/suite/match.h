#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace deltascope::core {

/// What a test framework, or Git, knows of a pair beyond its two files.
struct Origin {
    std::string label{}; ///< See PairResult.
    bool flaky = false;
    bool tied = false;
    std::vector<std::filesystem::path> retries{}; ///< Other attempts' files, if unlike the test.
    std::vector<std::string> notes{};
};

/// A pair as paths within its folders. A side that is absent has the path where it would be.
struct Match {
    std::string name;
    std::string reference;
    std::string test;
    /// Approving does not simply write `reference`: that is a copy, or its place is not known.
    bool isCopy = false;
    std::filesystem::path elsewhere{}; ///< If set, the reference, which is outside its folder.
    bool isWanted = false;             ///< It is compared even if it is of no known kind.
    Origin origin{};
    std::vector<std::string> absorbed{}; ///< Other files that the pair stands for.
};

} // namespace deltascope::core
