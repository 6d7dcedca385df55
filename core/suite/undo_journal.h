#pragma once

#include "core/report/report.h"

#include <chrono>
#include <map>

namespace deltascope::core {

/// One file that an approval writes. A hash is empty where there is no file.
struct Replacement {
    std::filesystem::path file;
    std::string before;
    std::string after;
    std::filesystem::path link{};   ///< If it was a symbolic link, what that said.
    std::filesystem::path source{}; ///< Of the new bytes. The journal does not keep it.
};

/// One pair's approval.
struct ApprovalStep {
    std::string name;
    std::string referenceHash; ///< Of the pair as it was reviewed.
    std::string testHash;
    std::vector<Replacement> files; ///< The baseline, then a framework's copies of it.
};

/// The approvals that can be taken back in one folder of references: a numbered file for each,
/// beside the files that they replaced. While it lives, others wait their turn. All but prune()
/// throw Error.
class UndoJournal {
public:
    static constexpr std::chrono::days lifetime{30};

    explicit UndoJournal(const RunInfo& run);

    /// The steps of the latest approval, or none.
    [[nodiscard]] std::vector<ApprovalStep> latest() const;
    /// Those of all approvals, the oldest first.
    [[nodiscard]] std::vector<ApprovalStep> all() const;
    void add(std::span<const ApprovalStep> steps);
    void removeLatest();

    /// Where the replaced file with this hash is kept.
    [[nodiscard]] std::filesystem::path kept(const std::string& hash) const
    {
        return m_folder / hash;
    }

    /// Forgets the approvals that have outlived `lifetime`, and the files that only they need.
    void prune();

private:
    [[nodiscard]] std::vector<ApprovalStep> read(const std::filesystem::path& file) const;

    std::filesystem::path m_references;
    std::filesystem::path m_folder;
    FolderLock m_lock;
};

/// Holds the journal, and each replaced file under its hash. It need not exist.
[[nodiscard]] std::filesystem::path findUndoFolder(const RunInfo& run);

[[nodiscard]] bool canUndo(const RunInfo& run);

/// By the name of the pair, the baselines that no longer hold what an approval wrote both to them
/// and to a framework's copy, as after `git checkout`. The copy then says nothing of its baseline.
[[nodiscard]] std::map<std::string, std::filesystem::path> revertedBaselines(const RunInfo& run);

/// Adds the approvals of one state folder to those of another, as the latest. Throws
/// std::runtime_error.
void copyApprovals(const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace deltascope::core
