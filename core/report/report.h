#pragma once

#include "core/compare/result.h"

namespace deltascope::core {

struct ChannelStatistics;

/// The release, such as "0.1.0".
[[nodiscard]] std::string_view version();

/// The time now, in UTC, as ISO 8601 writes it.
[[nodiscard]] std::string timestamp();

/// The extras that the report with this extension shows: add them to each result beforehand.
/// Throws Error if the extension names no report, so call it before any long work.
[[nodiscard]] std::vector<Extra> extrasOfReport(const std::filesystem::path& path);

/// Writes, atomically, the report that the extension names: .html or .json. Throws Error.
void writeReport(const std::filesystem::path& path, std::span<const PairResult> results);

[[nodiscard]] std::string jsonReport(std::span<const PairResult> results);
[[nodiscard]] std::string htmlReport(std::span<const PairResult> results);

[[nodiscard]] std::string jsonStatistics(std::span<const ChannelStatistics> channels);

} // namespace deltascope::core
