#pragma once

#include "core/report/report.h"

#include <map>

namespace deltascope::core {

/// A review, and the pair that it is of.
struct DecisionKey {
    std::string referenceHash;
    std::string testHash;
    std::string name; ///< As JSON keeps it, so with U+FFFD for what is not UTF-8.

    friend auto operator<=>(const DecisionKey&, const DecisionKey&) = default;
};
using Reviews = std::map<DecisionKey, Review>;

[[nodiscard]] DecisionKey decisionKeyOf(const PairResult& result);

/// Our own list of decisions, or one that an HTML report saved. Throws Error.
[[nodiscard]] Reviews readReviews(const std::filesystem::path& file);

/// The reviews of one folder of references. Each is tied to a pair's name and to the hashes of both
/// files, so a pair whose files have changed is undecided again. Any number of processes and
/// objects may share the folder; one object is for one thread at a time.
class Decisions {
public:
    /// Reads what has been decided. Throws Error.
    explicit Decisions(RunInfo run);

    /// Sets PairResult::review, if anything is stored for the pair.
    void recall(PairResult& result) const;

    /// Stores each result's `review`, on disk before it returns. Throws Error.
    void record(std::span<const PairResult> results);

private:
    RunInfo m_run;
    Reviews m_reviews;
};

[[nodiscard]] inline std::filesystem::path decisionsFile(const std::filesystem::path& stateFolder)
{
    return stateFolder / "decisions.json";
}

/// Adds the decisions of one state folder to those of another, which prevail. Throws Error.
void copyDecisions(const std::filesystem::path& from, const std::filesystem::path& to);

/// Git's user.name in this folder, or else the name of the account.
[[nodiscard]] std::string usualReviewer(const std::filesystem::path& folder);

/// A decision that is made now.
[[nodiscard]] Review decidedNow(Decision decision, std::string comment, std::string reviewer);

} // namespace deltascope::core
