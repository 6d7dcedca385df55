#pragma once

#include "core/compare/result.h"
#include "core/report/run_info.h"

#include <stop_token>

namespace deltascope::core {

struct ChannelStatistics;

/// The release, such as "0.1.0".
[[nodiscard]] std::string_view version();

/// The time now, or else SOURCE_DATE_EPOCH, in UTC as ISO 8601 writes it.
[[nodiscard]] std::string timestamp();

/// The extras that the report with this extension shows. Throws Error if the extension names no
/// report, so call it before any long work.
[[nodiscard]] std::vector<Extra> extrasOfReport(const std::filesystem::path& path);

/// Writes, atomically, the report that the extension names: .html, .pdf, .xml, .md, .csv or .json.
/// Pictures that the results lack are made from their files. A PDF is drawn by deltascope-gui,
/// which itself calls ui::writeReport() instead. Throws Error and Cancelled.
void writeReport(const std::filesystem::path& path, std::span<const PairResult> results,
                 const RunInfo& info = {}, const std::stop_token& stop = {});

// These show the results as they are.
[[nodiscard]] std::string jsonReport(std::span<const PairResult> results, const RunInfo& info = {});
[[nodiscard]] std::string htmlReport(std::span<const PairResult> results, const RunInfo& info = {});
[[nodiscard]] std::string junitReport(std::span<const PairResult> results, const RunInfo& info);
[[nodiscard]] std::string markdownReport(std::span<const PairResult> results, const RunInfo& info);
[[nodiscard]] std::string csvReport(std::span<const PairResult> results, const RunInfo& info);

[[nodiscard]] std::string jsonStatistics(std::span<const ChannelStatistics> channels);

} // namespace deltascope::core
