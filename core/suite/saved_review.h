#pragma once

#include "core/suite/approval.h"

namespace deltascope::core {

/// What a file of decisions from an HTML report means for a run.
struct SavedReview {
    // The pairs, each with the review that the file gives it.
    std::vector<PairResult> approved;
    std::vector<PairResult> annotated; ///< Rejected, or only commented on.
    std::vector<Refusal> refused;
};

/// Whether the file begins as a list of decisions does. Never throws.
[[nodiscard]] bool isDecisionsFile(const std::filesystem::path& file);

/// The file may come from anyone. It only chooses among `pairs`, which are all of the run, and only
/// those whose files are still the ones that were reviewed. Changes nothing. Throws Error.
[[nodiscard]] SavedReview readSavedReview(const std::filesystem::path& file,
                                          std::span<const PairResult> pairs);

} // namespace deltascope::core
