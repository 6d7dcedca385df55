#pragma once

#include "core/suite/approval.h"

#include <QString>

namespace deltascope::ui {

/// Makes decisions on disk, and takes them back in the opposite order. Beyond those made through
/// this object, it takes back the approvals that the folder still remembers. For one thread at a
/// time. Every call may throw core::Error.
class DecisionHistory {
public:
    explicit DecisionHistory(core::RunInfo run) : m_run(std::move(run)) {}

    /// Now, and by the usual reviewer.
    [[nodiscard]] core::Changes approve(std::vector<core::PairResult> pairs);

    /// Carries out a file of decisions, as up to two steps. `pairs` are all of the run.
    [[nodiscard]] core::Changes apply(const std::filesystem::path& file,
                                      std::span<const core::PairResult> pairs);

    /// `noun` names the change, as in "the rejection of".
    void annotate(std::vector<core::PairResult> pairs, const QString& noun,
                  const std::function<void(core::Review&)>& edit);

    [[nodiscard]] core::Changes undo();

    /// What undo() would take back, such as "the rejection of a.png". Empty if nothing.
    [[nodiscard]] QString next() const;

private:
    /// With no pairs it is an approval, whose record is on disk.
    struct Step {
        QString noun;
        std::vector<core::PairResult> before;
    };

    [[nodiscard]] core::Changes approveAsReviewed(std::span<const core::PairResult> pairs);

    core::RunInfo m_run;
    std::vector<Step> m_steps;
};

/// The name of one pair, or the count of several.
[[nodiscard]] QString pairsText(const std::string& firstName, std::size_t count);

} // namespace deltascope::ui
