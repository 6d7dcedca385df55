#pragma once

#include "core/compare/result.h"
#include "core/report/run_info.h"

#include <stop_token>

/// Both need a QGuiApplication, and are safe on any thread. They throw core::Error and Cancelled.
namespace deltascope::ui {

/// The bytes of the sign-off document. Pictures that the results lack are made from their files.
[[nodiscard]] std::string pdfReport(std::span<const core::PairResult> results,
                                    const core::RunInfo& info, const std::stop_token& stop = {});

/// core::writeReport() for every format, except that a PDF is drawn in this process.
void writeReport(const std::filesystem::path& path, std::span<const core::PairResult> results,
                 const core::RunInfo& info = {}, const std::stop_token& stop = {});

} // namespace deltascope::ui
