#include "core/suite/write_report.h"

#include "core/base/process.h"
#include "core/engine/compare_files.h"
#include "core/model/input.h"
#include "core/report/wording.h"
#include "core/suite/output_guard.h"
#include "core/suite/undo_journal.h"

namespace deltascope::core {

namespace {

constexpr std::size_t mostIllustrated = 150;

bool lacksPictures(const PairResult& result)
{
    return result.image().pictures.empty() && result.trace().plots.empty();
}

/// After an approval, the reference that was compared is the one kept for undoing.
Entry asCompared(const PairResult& result, const std::filesystem::path& undoFolder)
{
    Entry entry = entryOf(result);
    if (isApprovedChange(result))
        entry.reference =
            result.review.replaced->empty() ? "" : undoFolder / *result.review.replaced;
    else if (isStoredFile(undoFolder / result.referenceHash))
        entry.reference = undoFolder / result.referenceHash;
    return entry;
}

PairResult comparedForPictures(const Entry& entry, const Options& options, Index bytes)
{
    return compareFiles({entry.reference,
                         entry.test,
                         options,
                         Backend::Cpu,
                         {{Extra::Regions, Extra::Diagnosis, Extra::Pictures}, {}, bytes},
                         true});
}

/// The files are equal now, so the figures and pictures become those of what was approved.
void showApprovedChange(const Entry& entry, Index bytes, PairResult& result)
{
    Options options = entry.options;
    options.allowFlaky = false;
    PairResult change = comparedForPictures(entry, options, bytes);
    if (change.referenceHash != result.review.replaced || change.testHash != result.testHash) {
        result.notes.emplace_back("No pictures are shown, because the reference that it replaced "
                                  "is no longer kept, or is not here.");
        return;
    }
    std::tie(change.name, change.label, change.reference, change.referenceHash, change.review,
             change.verdict) = std::tie(result.name, result.label, result.reference,
                                        result.referenceHash, result.review, result.verdict);
    change.reasons.clear();
    change.notes.clear();
    result = std::move(change);
}

void addPictures(const Entry& entry, Index bytes, PairResult& result)
{
    const bool known = !result.referenceHash.empty() || !result.testHash.empty();
    const bool onePipe = result.verdict == Verdict::Fail &&
                         (result.referenceHash.empty() || result.testHash.empty());
    if (!known || onePipe)
        return;
    PairResult again = comparedForPictures(entry, entry.options, bytes);
    if (again.referenceHash != result.referenceHash || again.testHash != result.testHash) {
        result.notes.emplace_back("No pictures are shown, because the files that were compared "
                                  "have changed or are not here.");
        return;
    }
    if (again.verdict != result.verdict || again.differing != result.differing) {
        result.notes.emplace_back("No pictures are shown, because a mask or an accepted file has "
                                  "changed or is not here.");
        return;
    }
    result.diagnosis = std::move(again.diagnosis);
    result.details = std::move(again.details);
}

/// Drops the plots that do not fit into `bytes`, but never the first.
void fitPlots(std::vector<Plot>& plots, Index bytes)
{
    for (std::size_t i = 0; i < plots.size(); ++i) {
        bytes -= std::ssize(plots[i].svg);
        if (bytes < 0 && i > 0)
            plots.resize(i);
    }
}

std::string pdfFromProgram(std::span<const PairResult> results, const RunInfo& info)
try {
    if (auto pdf =
            runFilter(pdfProgram(), std::string(pdfFilterArgument), jsonReport(results, info)))
        return std::move(*pdf);
    throw Error(pdfProgram().string(), "it could not draw the PDF",
                "See its message above, or write an .html report");
} catch (const std::system_error& error) {
    throw Error(pdfProgram().string(), "cannot be run: " + error.code().message(),
                "Check the installation, or write an .html report");
}

} // namespace

std::filesystem::path pdfProgram()
{
    std::filesystem::path program = installedFolder() / "deltascope-gui";
    if (std::error_code absent; !exists(program, absent))
        throw Error(program.string(), "a PDF report needs this program, which is not there",
                    "Install the window, or write an .html report");
    return program;
}

std::vector<PairResult> illustrated(std::span<const PairResult> given, const RunInfo& info,
                                    const RunSettings& limits)
{
    std::vector<PairResult> results(given.begin(), given.end());
    std::vector<PairResult*> chosen;
    std::vector<Entry> entries;
    const std::filesystem::path undoFolder = findUndoFolder(info);
    for (const PairResult* ranked : worstFirst(results)) {
        PairResult& result = results[ranked - results.data()];
        const bool lone = result.verdict == Verdict::New || result.verdict == Verdict::Missing;
        if (result.kind == PairKind::FileBytes)
            continue;
        if (result.verdict != Verdict::Fail && (!lone || result.kind != PairKind::Image) &&
            lacksPictures(result) && !isApprovedChange(result))
            continue;
        if (chosen.size() < mostIllustrated) {
            chosen.push_back(&result);
            entries.push_back(asCompared(result, undoFolder));
        } else if (lacksPictures(result)) {
            result.notes.push_back("Only the worst " + std::to_string(mostIllustrated) +
                                   " pairs have pictures.");
        }
    }
    const auto work = [&](std::size_t index) {
        PairResult& result = *chosen[index];
        const Index bytes = reportPictureBytes / std::ssize(chosen);
        if (isApprovedChange(result))
            showApprovedChange(entries[index], bytes, result);
        else if (lacksPictures(result))
            addPictures(entries[index], bytes, result);
        if (auto* details = std::get_if<TraceDetails>(&result.details))
            fitPlots(details->plots, bytes);
    };
    forEachEntry(entries, limits, work);
    return results;
}

void writeReport(const std::filesystem::path& path, std::span<const PairResult> results,
                 const RunInfo& info, const RunSettings& limits, RenderReport* drawPdf)
{
    const ReportFormat& format = reportFormatOf(path);
    if (std::error_code absent; exists(path, absent)) {
        OutputGuard guard;
        guard.add(results, info);
        guard.check(path);
    }
    RenderReport* const render = format.render ? format.render : drawPdf;
    if (!render)
        writeFile(path, pdfFromProgram(results, info));
    else if (format.extras.contains(Extra::Pictures))
        writeFile(path, render(illustrated(results, info, limits), info));
    else
        writeFile(path, render(results, info));
}

} // namespace deltascope::core
