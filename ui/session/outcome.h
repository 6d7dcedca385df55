#pragma once

#include "core/model/result.h"

namespace deltascope::ui {

/// A comparison as far as it has come. The verdict arrives first and the costly parts follow.
struct Outcome {
    enum class Stage { Figures, Regions, Complete };

    core::PairResult result;
    std::optional<core::PairResult>
        unmasked; ///< For its verdict and count, where something is masked.
    Stage stage = Stage::Complete;
    double milliseconds = 0; ///< How long the figures took.
};

/// The outcome of a pair that could not be compared.
[[nodiscard]] inline Outcome failedOutcome(std::string reason)
{
    Outcome outcome;
    outcome.result.reasons.push_back(std::move(reason));
    return outcome;
}

} // namespace deltascope::ui
