#pragma once

#include "app/cli/command.h"
#include "core/suite/runner.h"

namespace deltascope::cli {

/// Adds what decides a suite's verdicts and how it is run: the config, the tolerances, the back end
/// and the limits. The targets must outlive the command.
void addSuiteArguments(Command& command, core::Search& search, core::RunSettings& settings);

} // namespace deltascope::cli
