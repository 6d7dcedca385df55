#include "core/suite/approval.h"

#include "core/engine/compare_files.h"
#include "core/model/input.h"
#include "core/suite/decisions.h"
#include "core/suite/output_guard.h"
#include "core/suite/staleness.h"
#include "core/suite/undo_journal.h"

#include <functional>

namespace deltascope::core {

namespace {

namespace fs = std::filesystem;

/// Copies exactly the bytes with this hash, or with no hash removes the target.
void transfer(const fs::path& source, const std::string& hash, const fs::path& target)
{
    if (hash.empty())
        return removeFile(target);
    const Input content = Input(source).inMemory();
    if (content.hash() != hash)
        throw Error(source.string(), "it has changed since it was compared",
                    "Compare and review it again");
    replaceFile(target, asText(content.bytes()));
}

void checkTest(const PairResult& result, const RunInfo& run)
{
    if (result.verdict == Verdict::Missing)
        return requireStillMissing(result, run);
    if (result.testHash.empty() || hashOfFile(result.test) != result.testHash)
        throw Error(result.test, "it is no longer the file that was compared",
                    "Compare and review it again");
    // A sound test file may replace a damaged reference, but never the other way round.
    if (result.verdict == Verdict::Error &&
        compareFiles({{}, result.test, result.options}).verdict != Verdict::New)
        throw Error(result.test, "a file that cannot be read cannot be approved", "Write it again");
}

void checkPlace(const fs::path& baseline, const fs::path& folder)
{
    // A result file may come from anywhere, and must not choose what is written.
    const auto name = pathWithin(folder, baseline);
    if (!name)
        throw Error(baseline.string(), "it lies outside " + folder.string(), "Compare again");
    const fs::path home = realPath(absolute(baseline).parent_path());
    if (!pathWithin(realPath(folder / "."), home))
        throw Error(baseline.string(),
                    "a link leads its folder to " + home.string() + ", which others may share",
                    "Approve it with that folder as the references, or replace the link by a copy");
    if (home != (realPath(folder / ".") / *name).parent_path())
        throw Error(baseline.string(),
                    "a link leads its folder to " + home.string() +
                        ", which holds the references of other pairs",
                    "Approve the pair in that folder, or replace the link by a copy");
}

/// Checks all that can be checked.
ApprovalStep checkedStep(const RunInfo& run, const PairResult& result)
{
    const fs::path& folder = run.referenceFolder;
    checkTest(result, run);
    if (!result.baseline.empty())
        checkPlace(result.baseline, folder);
    ApprovalStep step{result.name, {findBaseline(result)}, result.referenceHash, result.testHash};
    std::error_code absent;
    step.link = read_symlink(step.files[0], absent);
    if (!step.before.empty() && !equivalent(step.files[0], result.reference, absent))
        step.files.emplace_back(result.reference);
    for (const fs::path& file : step.files) {
        const std::string now = hashOfFile(file);
        if (now == step.after && now != step.before)
            throw Error(file.string(), "it is already approved", "Compare again to see it pass");
        if (now != step.before || (now.empty() && exists(symlink_status(file, absent))))
            throw Error(file.string(), "it is no longer the reference that was compared",
                        "Compare and review the pair again");
    }
    return step;
}

/// Also keeps the old reference.
ApprovalStep prepare(const RunInfo& run, const PairResult& result)
{
    ApprovalStep step = checkedStep(run, result);
    if (!step.before.empty() && step.before != step.after)
        transfer(step.files[0], step.before, keptReference(run.referenceFolder, step.before));
    return step;
}

/// The references that more than one of these tests would replace, as candidates do.
std::set<std::string> contestedReferences(std::span<const PairResult> results)
{
    std::map<std::string, std::string> hashes;
    std::set<std::string> contested;
    for (const PairResult& result : results) {
        if (!result.reference.empty() &&
            hashes.emplace(result.reference, result.testHash).first->second != result.testHash)
            contested.insert(result.reference);
    }
    return contested;
}

/// Puts the old reference back: as the link that it was, if that still leads to the same bytes.
void restore(const ApprovalStep& step, const fs::path& kept)
{
    for (const fs::path& file : step.files) {
        if (step.before == step.after || hashOfFile(file) != step.after)
            continue;
        const bool wasLink = &file == step.files.data() && !step.link.empty();
        if (wasLink && hashOfFile(file.parent_path() / step.link) == step.before)
            replaceWithLink(file, step.link);
        else
            transfer(kept, step.before, file);
    }
}

/// For the pair as it was reviewed, and for the equal files that it becomes.
void addReviews(const ApprovalStep& step, const Review& review, std::vector<PairResult>& reviews)
{
    for (const std::string& reference : {step.before, step.after}) {
        PairResult& result = reviews.emplace_back();
        result.name = step.name;
        result.referenceHash = reference;
        result.testHash = step.after;
        result.review = review;
    }
}

/// Returns whether `work` ran to its end. What it throws becomes a refusal.
bool attempt(Changes& changes, const std::string& name, const std::function<void()>& work)
try {
    work();
    return true;
} catch (const Error& error) {
    changes.refused.push_back({name, error.what()});
    return false;
}

} // namespace

void checkApproval(const RunInfo& run, const PairResult& result)
{
    std::ignore = checkedStep(run, result);
}

Changes approve(const RunInfo& run, std::span<const PairResult> results)
{
    const fs::path& folder = run.referenceFolder;
    UndoJournal journal(folder);
    journal.prune();
    Decisions decisions(folder);
    Changes changes;
    std::vector<ApprovalStep> steps;
    std::vector<const PairResult*> sources;
    const std::set<std::string> contested = contestedReferences(results);
    for (const PairResult& result : results) {
        if (contested.contains(result.reference))
            changes.refused.push_back(
                {result.name,
                 Error(result.test, "other tests would replace " + result.reference + " too",
                       "Approve only one of them")
                     .what()});
        else if (attempt(changes, result.name, [&] { steps.push_back(prepare(run, result)); }))
            sources.push_back(&result);
    }
    if (steps.empty())
        return changes;

    // The journal comes first, so that however far the rest gets, it can be taken back.
    journal.add(steps);
    std::vector<PairResult> reviews;
    bool changed = false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        attempt(changes, steps[i].name, [&] {
            for (const fs::path& file : steps[i].files) {
                if (steps[i].before != steps[i].after)
                    transfer(sources[i]->test, steps[i].after, file);
                changed = true;
            }
            changes.done.push_back(steps[i].name);
            addReviews(steps[i], {Decision::Approved, sources[i]->review.comment}, reviews);
        });
    }
    if (!changed)
        journal.removeLatest();
    attempt(changes, "the decisions", [&] { decisions.record(reviews); });
    return changes;
}

Changes undoApproval(const fs::path& folder)
{
    if (!canUndo(folder))
        throw Error(folder.string(), "there is no approval to undo",
                    "Name the folders that were approved");
    UndoJournal journal(folder);
    Decisions decisions(folder);
    Changes changes;
    std::vector<PairResult> reviews;
    bool finished = true;
    // Links come last, because they may lead to other references that are restored.
    std::vector<ApprovalStep> steps = journal.latest();
    std::ranges::stable_partition(steps,
                                  [](const ApprovalStep& step) { return step.link.empty(); });
    for (const ApprovalStep& step : steps) {
        const fs::path kept = keptReference(folder, step.before);
        const auto changed = std::ranges::find_if(step.files, [&](const fs::path& file) {
            const std::string now = hashOfFile(file);
            // A framework deletes its copies whenever it runs.
            return now != step.before && now != step.after && &file == step.files.data();
        });
        if (changed != step.files.end()) {
            const Error error(changed->string(), "it has changed since the approval, and stays",
                              step.before.empty() ? "Remove it yourself if it is unwanted"
                                                  : "The old reference is " + kept.string());
            changes.refused.push_back({step.name, error.what()});
            continue;
        }
        if (!attempt(changes, step.name, [&] { restore(step, kept); })) {
            finished = false;
            continue;
        }
        changes.done.push_back(step.name);
        addReviews(step, {}, reviews);
        PairResult& reviewed = reviews.end()[-2];
        decisions.recall(reviewed);
        reviewed.review.decision = Decision::Undecided;
    }
    // After a failed write the journal stays, for another try.
    if (finished)
        journal.removeLatest();
    attempt(changes, "the decisions", [&] { decisions.record(reviews); });
    return changes;
}

} // namespace deltascope::core
