#include "core/report/illustrate.h"

#include "core/compare/compare_files.h"
#include "core/explain/pictures.h"
#include "core/io/hash.h"
#include "core/suite/approval.h"
#include "core/suite/ranking.h"
#include "core/suite/runner.h"

namespace deltascope::core {

namespace {

constexpr std::size_t mostIllustrated = 150;

bool lacksPictures(const PairResult& result)
{
    return result.pictures.empty() && result.plots.empty();
}

/// After an approval, the reference that was compared is the one kept for undoing.
Entry entryOf(const PairResult& result, const RunInfo& info)
{
    Entry entry;
    entry.name = result.name;
    entry.reference = result.reference;
    entry.test = result.test;
    entry.kind = result.kind;
    entry.options = result.options;
    const std::filesystem::path kept = keptReference(info.referenceFolder, result.referenceHash);
    if (std::error_code absent; is_regular_file(kept, absent))
        entry.reference = kept;
    return entry;
}

/// A new or missing image on its own.
void addLonePicture(const Entry& entry, Index bytes, PairResult& result)
try {
    const bool isNew = result.verdict == Verdict::New;
    const std::filesystem::path& file = isNew ? entry.test : entry.reference;
    Pictures& pictures =
        result.pictures.emplace_back(referencePicture(loadPair(file, file), bytes));
    if (isNew)
        std::swap(pictures.reference, pictures.test);
} catch (const Error& error) {
    result.notes.emplace_back(error.what());
}

void addPictures(const Entry& entry, Index bytes, PairResult& result)
{
    const bool known = !result.referenceHash.empty() || !result.testHash.empty();
    const bool onePipe = result.verdict == Verdict::Fail &&
                         (result.referenceHash.empty() || result.testHash.empty());
    if (!known || onePipe)
        return;
    if (hashOfFile(entry.reference) != result.referenceHash ||
        hashOfFile(entry.test) != result.testHash) {
        result.notes.emplace_back("No pictures are shown, because the files that were compared "
                                  "have changed or are not here.");
        return;
    }
    if (result.verdict != Verdict::Fail)
        return addLonePicture(entry, bytes, result);
    PairResult again = compareFiles({entry.reference,
                                     entry.test,
                                     entry.options,
                                     Backend::Cpu,
                                     {Extra::Regions, Extra::Diagnosis, Extra::Pictures},
                                     {},
                                     bytes});
    if (again.verdict != result.verdict || again.differing != result.differing) {
        result.notes.emplace_back("No pictures are shown, because a mask or an accepted file has "
                                  "changed or is not here.");
        return;
    }
    result.regions = std::move(again.regions);
    result.diagnosis = std::move(again.diagnosis);
    result.pictures = std::move(again.pictures);
    result.plots = std::move(again.plots);
}

/// The worst plot stays in any case.
void fitPlots(std::vector<Plot>& plots, Index bytes)
{
    for (std::size_t i = 0; i < plots.size(); ++i) {
        bytes -= std::ssize(plots[i].svg);
        if (bytes < 0 && i > 0)
            plots.resize(i);
    }
}

} // namespace

void illustrate(std::span<PairResult> results, const RunInfo& info, const std::stop_token& stop)
{
    std::vector<PairResult*> chosen;
    std::vector<Entry> entries;
    for (const PairResult* ranked : worstFirst(results)) {
        PairResult& result = results[ranked - results.data()];
        const bool lone = result.verdict == Verdict::New || result.verdict == Verdict::Missing;
        if (result.verdict != Verdict::Fail && (!lone || result.kind != PairKind::Image) &&
            lacksPictures(result))
            continue;
        if (chosen.size() < mostIllustrated) {
            chosen.push_back(&result);
            entries.push_back(entryOf(result, info));
        } else if (lacksPictures(result)) {
            result.notes.push_back("Only the worst " + std::to_string(mostIllustrated) +
                                   " pairs have pictures.");
        }
    }
    const auto work = [&](std::size_t index) {
        PairResult& result = *chosen[index];
        const Index bytes = reportPictureBytes / std::ssize(chosen);
        if (lacksPictures(result))
            addPictures(entries[index], bytes, result);
        fitPlots(result.plots, bytes);
    };
    forEachEntry(entries, {.jobs = info.jobs, .maxMemory = info.maxMemory}, work, stop);
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace deltascope::core
