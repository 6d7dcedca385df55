#pragma once

#include "core/suite/frameworks/framework.h"

namespace deltascope::core {

/// The pairs that test frameworks have left in one folder.
struct FrameworkResults {
    std::vector<Match> matches;
    bool isDisposable = false; ///< See RunInfo.
    std::vector<std::string> notices{};
};

/// Every framework that we know, for one folder of results. For one thread at a time.
class Frameworks {
public:
    explicit Frameworks(const std::filesystem::path& results);

    /// By the names of the files alone.
    [[nodiscard]] std::vector<Match> pairByName(const Listing& files) const;
    /// With all that each framework can tell.
    [[nodiscard]] FrameworkResults pair(const Listing& files);

    /// What approving this pair writes. Throws Error, which says why there is nothing.
    [[nodiscard]] Baseline baselineOf(const PairResult& result);

private:
    /// One list for each framework.
    [[nodiscard]] std::vector<std::vector<Match>> matchNames(const Listing& files) const;

    Project m_project;
    std::vector<std::unique_ptr<Framework>> m_frameworks;
};

/// For two folders, of which the second holds only what jest or Roborazzi write for a failure:
/// those files, each with its reference. The other references have passed. Empty for other folders.
[[nodiscard]] std::vector<Match> matchFailuresOnly(const Listing& references, const Listing& tests);

/// Whether this is one of the difference pictures that jest-image-snapshot leaves.
[[nodiscard]] inline bool isByProductOfFramework(std::string_view name)
{
    return name.find("__diff_output__/") != std::string_view::npos;
}

} // namespace deltascope::core
