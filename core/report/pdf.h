#pragma once

#include "core/compare/result.h"
#include "core/report/run_info.h"

namespace deltascope::core {

/// As its only argument, this makes deltascope-gui turn the JSON result on its standard input into
/// a PDF on its standard output, with no display.
inline constexpr std::string_view pdfFilterArgument = "--pdf-filter";

/// The program that draws PDFs. Throws Error if it is not installed.
[[nodiscard]] std::filesystem::path pdfProgram();

/// The PDF report, from that program. Throws Error.
[[nodiscard]] std::string pdfReport(std::span<const PairResult> results, const RunInfo& info);

} // namespace deltascope::core
