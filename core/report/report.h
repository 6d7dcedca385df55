#pragma once

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/model/result.h"

namespace deltascope::core {

/// Every `count`th pair of a suite.
struct Shard {
    Index index = 1; ///< From 1.
    Index count = 1;
    std::string suite;     ///< A hash of all the suite's names, which its shards share.
    std::string options{}; ///< A hash of all its pairs' options. Empty in older results.
};

/// What reports say of a run as a whole.
struct RunInfo {
    /// For two files, the folders that hold them.
    std::filesystem::path referenceFolder;
    std::filesystem::path testFolder{};
    Index skipped = 0;
    std::string time = timestamp(); ///< Of the comparison.
    std::optional<Shard> shard{};
    std::filesystem::path directory = currentFolder(); ///< Where relative paths start.
    /// The skipped files that differ, or that only one side has.
    std::vector<std::string> skippedDiffering{};
    /// The one folder holds a test framework's results, and its next run may empty it.
    bool disposable = false;
    std::string since{}; ///< The commit that holds the references, if one does.
};

/// A whole result, as the JSON report holds it.
struct RunResult {
    RunInfo info;
    std::vector<PairResult> pairs;
};

/// A report is a pure function of the results: it reads no file, no clock and no environment.
using RenderReport = std::string(std::span<const PairResult> results, const RunInfo& info);
RenderReport jsonReport, htmlReport, junitReport, markdownReport, csvReport;

struct ReportFormat {
    std::string extension;
    std::string title;
    std::set<Extra> extras; ///< What it shows of a failing pair.
    RenderReport* render;   ///< Null for PDF, which needs Qt.
    std::string_view mark;  ///< Text that every such report has near its start.
};

[[nodiscard]] std::span<const ReportFormat> reportFormats();
/// Throws Error if the extension names no report, so call it before any long work.
[[nodiscard]] const ReportFormat& reportFormatOf(const std::filesystem::path& path);

struct ChannelStatistics;
[[nodiscard]] std::string jsonStatistics(std::span<const ChannelStatistics> channels);

/// Whether a file with this name and these first bytes is a report of ours.
[[nodiscard]] bool isReport(const std::filesystem::path& path, std::string start);

/// Whether the file begins as a JSON result does. Never throws.
[[nodiscard]] bool isResultFile(const std::filesystem::path& path);

/// A JSON result with its paths as they were written. Throws Error.
[[nodiscard]] RunResult parseResult(const std::filesystem::path& path);

} // namespace deltascope::core
