#pragma once

#include "app/cli/command.h"
#include "core/base/process.h"
#include "core/suite/output_guard.h"
#include "core/suite/runner.h"
#include "core/suite/stored_results.h"

namespace deltascope::cli {

/// What --json and --report ask for.
struct Outputs {
    std::filesystem::path json;
    std::vector<std::filesystem::path> reports;

    [[nodiscard]] Argument reportArgument();
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// What they show of a failing pair. Throws core::Error for a report that cannot be made, so
    /// call it before any long work.
    [[nodiscard]] std::set<core::Extra> extras() const;

    /// Throws core::Error if one of them would replace an input.
    void check(const core::OutputGuard& guard) const;

    /// Adds the stored decisions to the run, and writes all that can be written. Returns the exit
    /// code of the whole command.
    [[nodiscard]] int write(core::RunResult& run, const core::RunSettings& limits = {}) const;
};

} // namespace deltascope::cli
