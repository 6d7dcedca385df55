#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/image/compare/same_bytes.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// Two files, read and ready to be compared under any options. Copies share the samples.
struct LoadedPair {
    /// A file without a partner is paired with itself, so that it can be looked at.
    std::variant<AlignedPair, SameBytes, TracePair> content;
    std::string reference{}; ///< Empty for a new pair.
    std::string test{};      ///< Empty for a missing one.
    std::string referenceHash{};
    std::string testHash{};
    bool flaky = false; ///< Only a test framework can tell.

    [[nodiscard]] PairKind kind() const { return traces() ? PairKind::Trace : PairKind::Image; }
    // Null for other content.
    [[nodiscard]] const AlignedPair* images() const { return std::get_if<AlignedPair>(&content); }
    [[nodiscard]] const TracePair* traces() const { return std::get_if<TracePair>(&content); }

    /// The verdict New or Missing if one side has no file.
    [[nodiscard]] std::optional<PairResult> newOrMissing(const Options& options) const;
    /// The same content, with a file that has no partner named on both sides.
    [[nodiscard]] LoadedPair withBothSides() const;
    /// The same with the envelope of these files, which are read now if it is another. Throws
    /// Error.
    [[nodiscard]] LoadedPair withAccepted(const std::vector<std::filesystem::path>& accepted) const;
};

/// Sets the verdict and the reason of a result that lacks one of its files.
void markNewOrMissing(PairResult& result);

/// The test's image with the reference's names for its channels. Throws Error if two get one name.
[[nodiscard]] Image withMappedChannels(Image test, std::span<const NameMap> maps);

struct LoadSettings {
    bool hashes = true;
    /// The pair is compared once and never shown. Equal PNG files then stay undecoded, and binary
    /// traces stay in their files.
    bool onlyOnce = false;
};

/// Reads the files of Options::alsoAccept too, if they are images. Throws Error.
[[nodiscard]] LoadedPair loadPair(Input reference, Input test, const Options& options,
                                  LoadSettings settings = {});

} // namespace deltascope::core
