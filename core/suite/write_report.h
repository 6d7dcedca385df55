#pragma once

#include "core/suite/runner.h"

namespace deltascope::core {

/// As its only argument, this makes deltascope-gui turn the JSON result on its standard input into
/// a PDF on its standard output, with no display.
inline constexpr std::string_view pdfFilterArgument = "--pdf-filter";

/// The program that draws PDFs. Throws Error if it is not installed.
[[nodiscard]] std::filesystem::path pdfProgram();

/// The results, where the worst pairs that did not pass have the pictures and plots that they
/// lacked, made from their files. A pair whose files have changed since gets a note instead. Of
/// `limits`, only the jobs and the memory count.
[[nodiscard]] std::vector<PairResult> illustrated(std::span<const PairResult> results,
                                                  const RunInfo& info,
                                                  const RunSettings& limits = {});

/// Writes, atomically, the report that the extension names, illustrated if it shows pictures.
/// Without `drawPdf`, a PDF comes from pdfProgram(). Throws Error, also if the path is that of a
/// file that was compared.
void writeReport(const std::filesystem::path& path, std::span<const PairResult> results,
                 const RunInfo& info = {}, const RunSettings& limits = {},
                 RenderReport* drawPdf = nullptr);

} // namespace deltascope::core
