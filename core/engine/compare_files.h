#pragma once

#include "core/model/backend.h"
#include "core/model/result.h"

namespace deltascope::core {

/// A PNG text chunk, with its length and checksum, that every difference picture has before its
/// last chunk. By it a later run knows the pictures that it may replace.
inline constexpr std::string_view differenceMark{"\0\0\0\x1e"
                                                 "tEXtSoftware\0Deltascope difference"
                                                 "\x07\x28\x36\x29",
                                                 42};

class SharedReference;

/// One pair of files, and what is wanted of it.
struct CompareRequest {
    std::filesystem::path reference; ///< Empty for a new pair.
    std::filesystem::path test;      ///< Empty for a missing one.
    Options options{};
    Backend backend = Backend::Auto;
    Extras extras{}; ///< Of these a passing pair gets only the metrics.
    bool hashes = false;
    std::filesystem::path difference{}; ///< Unless empty, where a failing pair's picture goes.
    std::shared_ptr<SharedReference> shared{}; ///< Unless null, it stands for `reference`.
    Index pairsInRun = 1;                      ///< They share the cost of starting CUDA.
};

/// From paths to a verdict. Whatever stands in the way gives Verdict::Error, with the message as
/// its reason, so that one bad file never stops a run.
[[nodiscard]] PairResult compareFiles(const CompareRequest& request);

/// The result of a pair that cannot be compared.
[[nodiscard]] PairResult errorResult(const CompareRequest& request, std::string reason);

} // namespace deltascope::core
