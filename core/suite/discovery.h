#pragma once

#include "core/report/report.h"
#include "core/suite/config.h"
#include "core/suite/match.h"

#include <stop_token>

namespace deltascope::core {

class SharedReference;

/// One pair to compare.
struct Entry {
    std::string name;
    std::filesystem::path reference; ///< Empty for a new file.
    std::filesystem::path test;      ///< Empty for a missing one.
    /// What an approval writes: the reference, or the place for a new one. Empty where the
    /// reference is a framework's copy, whose original Frameworks::baselineOf() looks for.
    std::filesystem::path baseline;
    PairKind kind = PairKind::Image; ///< By the look of the file. Reading it has the last word.
    std::string problem;             ///< Unless empty, why it cannot be compared.

    Options options;              ///< The config's, then the overrides.
    std::filesystem::path config; ///< The one that applies, or else where a new one belongs.
    std::string ruleName;         ///< The pair's name in that config.

    bool bytesIfUnreadable = false;            ///< See ApparentKind::isGuess.
    std::shared_ptr<SharedReference> shared{}; ///< Set for one of several candidates.
    Origin origin{};
    std::filesystem::path awaited{}; ///< Where a new pair has its reference once it is approved.
};

/// The pair that this result is of, with no config.
[[nodiscard]] inline Entry entryOf(const PairResult& result)
{
    Entry entry{result.name,
                result.reference,
                result.test,
                result.baseline,
                result.kind,
                {},
                result.options,
                {},
                {}};
    entry.origin = {result.label, result.flaky};
    entry.awaited = result.baseline;
    return entry;
}

struct Search {
    /// Two folders; one folder in a test framework's layout; two files, one of which may be empty;
    /// or a reference and its candidates.
    std::vector<std::filesystem::path> paths;
    std::filesystem::path config{}; ///< Empty for the nearest to each reference.
    bool ignoreConfigs = false;
    std::vector<Setting> overrides{};             ///< From the command line; see settingsOf().
    std::vector<std::filesystem::path> outputs{}; ///< What earlier runs wrote here is no input.
    bool allFiles = false; ///< Files that would be skipped are compared by their bytes.
    /// A Git revision. With one, the only path is compared with its own state then.
    std::string since{};
    /// The only path is a file, and each commit that changed it gives a pair, the newest first.
    bool history = false;

    /// Whether it gives a single pair rather than a suite.
    [[nodiscard]] bool isOfOnePair() const;
};

struct Suite {
    std::vector<Entry> entries; ///< By name. Empty only for a shard and a green Playwright run.
    RunInfo info;
    std::vector<std::string> skipped;           ///< The files that are part of no pair.
    std::vector<std::filesystem::path> configs; ///< Those that were read.
    std::vector<std::string> notices{};         ///< What the search has changed on the disk.

    [[nodiscard]] bool isOfCandidates() const { return !entries.empty() && entries.front().shared; }
};

/// Whether the paths are a single pair rather than folders.
[[nodiscard]] bool namesTwoFiles(std::span<const std::filesystem::path> paths);

/// Finds the pairs and their options. Throws Error for an absent folder, a bad config or no pairs,
/// and Cancelled. Safe on any thread.
[[nodiscard]] Suite discover(const Search& search, const std::stop_token& stop = {});

} // namespace deltascope::core
