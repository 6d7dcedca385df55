#pragma once

#include "core/compare/backend.h"
#include "core/compare/result.h"

namespace deltascope::core {

/// One pair of files, and what is wanted of it.
struct Job {
    std::filesystem::path reference; ///< /dev/null for one side means new or missing.
    std::filesystem::path test;
    Options options;
    Backend backend = Backend::Auto;
    std::vector<Extra> extras;               ///< Of these a passing pair gets only Ssim.
    std::filesystem::path difference;        ///< Unless empty, where a failing pair's picture goes.
    Index pictureBytes = reportPictureBytes; ///< About how much Extra::Pictures may take.
};

/// From paths to a verdict. Whatever stands in the way gives Verdict::Error, with the message as
/// its reason, so that one bad file never stops a run. Image files with equal bytes are checked
/// but may not be decoded, which leaves ChannelResult::maxReference at 0.
[[nodiscard]] PairResult compareFiles(const Job& job);

} // namespace deltascope::core
