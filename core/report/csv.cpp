#include "core/base/text.h"
#include "core/model/input.h"
#include "core/report/report.h"
#include "core/report/wording.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// An apostrophe keeps a spreadsheet from running what looks like a formula.
std::string cellOf(std::string_view text)
{
    std::string cell = readable(text);
    if (const auto first = cell.find_first_not_of(" \n");
        first != std::string::npos &&
        std::string_view("=+-@").find(cell[first]) != std::string::npos)
        cell.insert(0, "'");
    if (cell.find_first_of("\",;\n") == std::string::npos)
        return cell;
    std::string quoted = "\"";
    for (const char letter : cell)
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

/// The first metric had its column in the first release. Later ones go at the end, so that no
/// column moves.
std::span<const Metric> laterMetrics()
{
    return allMetrics().subspan(1);
}

std::string csvRow(const PairResult& result, const std::string& skippedDiffering)
{
    constexpr std::size_t mostMetadata = 40;
    const auto figure = [&](auto value) {
        return result.pages.empty() ? "" : fmt::format("{}", value);
    };
    const auto metricCell = [&](const Metric& metric) {
        const auto found = result.metrics.find(metric.name);
        return found == result.metrics.end() ? "" : figure(found->second);
    };
    std::vector cells{cellOf(result.name),
                      cellOf(nameOf(result.verdict)),
                      cellOf(nameOf(result.kind)),
                      figure(result.compared),
                      figure(result.differing),
                      figure(result.excused),
                      figure(result.nonFinite),
                      figure(result.maxError),
                      figure(result.relativeInfNorm),
                      metricCell(allMetrics().front()),
                      cellOf(joined(result.reasons, " ")),
                      cellOf(whatChangedText(result)),
                      cellOf(nameOf(result.review.decision)),
                      cellOf(result.review.comment),
                      cellOf(optionsText(result.options)),
                      cellOf(sideText(result.reference)),
                      cellOf(sideText(result.test)),
                      result.referenceHash,
                      result.testHash,
                      cellOf(joined(result.notes, " ")),
                      cellOf(joined(metadataLines(result, mostMetadata), " ")),
                      cellOf(skippedDiffering)};
    std::ranges::transform(laterMetrics(), std::back_inserter(cells), metricCell);
    cells.insert(cells.end(), {cellOf(result.label), result.flaky ? "true" : "false",
                               cellOf(result.review.reviewer), cellOf(result.review.time)});
    return joined(cells, ",") + "\r\n";
}

} // namespace

std::string csvReport(std::span<const PairResult> results, const RunInfo& info)
{
    std::string text = "name,verdict,kind,compared,differing,excused,non_finite,max_error,"
                       "relative_inf_norm,ssim,reasons,diagnosis,decision,comment,options,"
                       "reference,test,reference_hash,test_hash,notes,metadata,skipped_differing";
    for (const Metric& metric : laterMetrics())
        text += fmt::format(",{}", metric.name);
    text += ",label,flaky,reviewer,decided\r\n";
    // Every row is a pair, so what concerns the whole run goes into the first.
    for (const PairResult& result : results)
        text += csvRow(result, &result == results.data() ? joined(info.skippedDiffering) : "");
    return text;
}

} // namespace deltascope::core
