#pragma once

#include "core/suite/decisions.h"

#include <chrono>
#include <span>
#include <vector>

namespace deltascope::core {

/// One pair's approval. The hashes are of its reference, and empty where there is none.
struct ApprovalStep {
    std::string name;
    std::vector<std::filesystem::path> files; ///< The baseline, then a framework's copy of it.
    std::string before;
    std::string after;
    std::filesystem::path link{}; ///< If the baseline was a symbolic link, what it said.
};

/// The approvals that can be taken back in one folder of references: a numbered file for each,
/// beside the references that they replaced. While it lives, others wait their turn. All but
/// prune() throw Error.
class UndoJournal {
public:
    static constexpr std::chrono::days lifetime{30};

    explicit UndoJournal(const std::filesystem::path& references);

    /// The steps of the latest approval, or none.
    [[nodiscard]] std::vector<ApprovalStep> latest() const;
    void add(std::span<const ApprovalStep> steps);
    void removeLatest();

    /// Forgets the approvals that have outlived `lifetime`, and the references that only they need.
    void prune();

private:
    [[nodiscard]] std::vector<ApprovalStep> read(const std::filesystem::path& file) const;

    std::filesystem::path m_references;
    FolderLock m_lock;
};

} // namespace deltascope::core
