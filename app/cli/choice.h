#pragma once

#include "app/cli/command.h"
#include "core/suite/approval.h"

#include <set>

namespace deltascope::cli {

/// The operands that approve and reject share: a run, and the names of some of its pairs.
struct Choice {
    std::vector<std::string> words; ///< The paths and then the names, until takePaths().
    core::Search search;
    core::RunSettings settings;
    std::optional<std::string> comment;
    std::optional<std::string> reviewer;

    /// Adds the arguments that fill this, which must outlive the command.
    void addArguments(Command& command);

    /// Moves the leading paths to the search, and leaves the names.
    void takePaths();

    /// The named pairs, or with no names all, each with its stored review. Throws core::Error.
    [[nodiscard]] core::RunResult pairs();

    /// Gives each pair this decision, with the comment and the reviewer.
    void decide(std::span<core::PairResult> chosen, core::Decision decision,
                const core::RunInfo& run) const;
};

/// Prints what became of each pair, and returns the exit code. `removed` names the pairs that lose
/// their reference.
[[nodiscard]] int printChanges(const core::Changes& changes, std::string_view verb,
                               const std::set<std::string>& removed = {});

/// The notes of rejected new pairs, which say if a framework has already written their baselines.
void printRemainders(std::span<const core::PairResult> pairs);

} // namespace deltascope::cli
