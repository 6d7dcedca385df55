#pragma once

#include "core/model/result.h"
#include "core/report/report.h"
#include "core/suite/runner.h"

namespace deltascope::cli {

/// In capitals, and on a terminal in colour.
[[nodiscard]] std::string verdictLabel(core::Verdict verdict);

/// One pair's verdict, reasons, channels and worst regions, for a terminal.
[[nodiscard]] std::string describe(const core::PairResult& result);

/// Runs the suite, and tells standard error how far it is: with a bar on a terminal, and elsewhere
/// with a line every ten seconds.
[[nodiscard]] core::RunResult runWithProgress(const core::Suite& suite,
                                              const core::RunSettings& settings);

/// Which configs apply, and which files are skipped.
[[nodiscard]] std::string describeInputs(const core::Suite& suite);

/// The pairs that did not pass, worst first; the notes on the others; the skipped files that
/// differ; a table, if one is given; and then the counts.
[[nodiscard]] std::string summarise(const core::RunResult& run, const std::string& figures = {});

/// Each pair that could not be compared, on standard error.
void printErrors(const core::RunResult& run);

} // namespace deltascope::cli
