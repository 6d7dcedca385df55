#include "core/suite/approval.h"

#include "core/engine/compare_files.h"
#include "core/model/git.h"
#include "core/model/input.h"
#include "core/suite/decisions.h"
#include "core/suite/frameworks/frameworks.h"
#include "core/suite/output_guard.h"
#include "core/suite/staleness.h"
#include "core/suite/state_folder.h"
#include "core/suite/undo_journal.h"

#include <functional>
#include <ranges>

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

void requireUnchanged(const Replacement& change)
{
    const std::string now = hashOfFile(change.file);
    if (now == change.after && now != change.before)
        throw Error(change.file.string(), "it is already approved", "Compare again to see it pass");
    if (std::error_code absent;
        now != change.before || (now.empty() && exists(symlink_status(change.file, absent))))
        throw Error(change.file.string(), "it is no longer the reference that was compared",
                    "Compare and review the pair again");
}

/// Checks all that can be checked.
ApprovalStep checkedStep(const RunInfo& run, const PairResult& result, Frameworks& frameworks)
{
    if (gitFileOf(result.reference) || !run.since.empty())
        throw Error(result.name, "it is compared with its past in Git",
                    "Accept the change by committing it");
    checkTest(result, run);
    if (!result.baseline.empty())
        checkPlace(result.baseline, run.referenceFolder);
    const Baseline baseline = frameworks.baselineOf(result);
    const fs::path source = baseline.source.empty() ? fs::path(result.test) : baseline.source;
    const std::string after = baseline.source.empty() ? result.testHash : hashOfFile(source);
    std::error_code absent;
    ApprovalStep step{
        result.name,
        result.referenceHash,
        result.testHash,
        {{baseline.file, baseline.hash, after, read_symlink(baseline.file, absent), source}}};
    if (!baseline.copy.empty() && !equivalent(baseline.file, baseline.copy, absent))
        step.files.push_back({baseline.copy, hashOfFile(baseline.copy), after, {}, source});
    if (!result.referenceHash.empty() && !equivalent(baseline.file, result.reference, absent))
        step.files.push_back({result.reference, result.referenceHash, result.testHash,
                              read_symlink(fs::path(result.reference), absent), result.test});
    std::ranges::for_each(step.files, requireUnchanged);
    return step;
}

/// Removes the steps that would write one baseline differently, as candidates do.
void refuseContested(std::vector<std::pair<ApprovalStep, Review>>& steps, Changes& changes)
{
    const auto placeOf = [](const ApprovalStep& step) {
        return absolute(step.files.front().file).lexically_normal();
    };
    std::map<fs::path, std::set<std::string>> contents;
    for (const auto& [step, review] : steps)
        contents[placeOf(step)].insert(step.files.front().after);
    std::erase_if(steps, [&](const auto& each) {
        const Replacement& baseline = each.first.files.front();
        if (contents.at(placeOf(each.first)).size() == 1)
            return false;
        const Error error(baseline.source.string(),
                          "other tests would replace " + baseline.file.string() + " too",
                          "Approve only one of them");
        changes.refused.push_back({each.first.name, error.what()});
        return true;
    });
}

/// Puts the old files back: a link as the link that it was, if that still leads to the same bytes.
/// A framework's copies are gone after its next run, and stay so.
void restore(const ApprovalStep& step, const UndoJournal& journal)
{
    for (const Replacement& each : step.files) {
        if (each.before == each.after || hashOfFile(each.file) != each.after)
            continue;
        if (!each.link.empty() && hashOfFile(each.file.parent_path() / each.link) == each.before)
            replaceWithLink(each.file, each.link);
        else
            transfer(journal.kept(each.before), each.before, each.file);
    }
}

/// For the pair as it was reviewed, and for the equal files that it becomes.
void addReviews(const ApprovalStep& step, const Review& review, std::vector<PairResult>& reviews)
{
    for (const std::string& reference : {step.referenceHash, step.testHash}) {
        PairResult& result = reviews.emplace_back();
        result.name = step.name;
        result.referenceHash = reference;
        result.testHash = step.testHash;
        result.review = review;
    }
    if (step.referenceHash != step.testHash)
        reviews.back().review.replaced = step.referenceHash;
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
    Frameworks frameworks(run.testFolder);
    std::ignore = checkedStep(run, result, frameworks);
}

Changes approve(const RunInfo& run, std::span<const PairResult> results)
{
    Decisions decisions(run);
    UndoJournal journal(run);
    journal.prune();
    Frameworks frameworks(run.testFolder);
    Changes changes;
    std::vector<std::pair<ApprovalStep, Review>> approvals;
    for (const PairResult& result : results) {
        attempt(changes, result.name, [&] {
            ApprovalStep step = checkedStep(run, result, frameworks);
            for (const Replacement& each : step.files) {
                if (!each.before.empty() && each.before != each.after &&
                    hashOfFile(journal.kept(each.before)) != each.before)
                    transfer(each.file, each.before, journal.kept(each.before));
            }
            approvals.emplace_back(std::move(step), result.review);
        });
    }
    refuseContested(approvals, changes);
    if (approvals.empty())
        return changes;

    // The journal comes first, so that however far the rest gets, it can be taken back.
    const auto steps = std::views::keys(approvals);
    journal.add(std::vector(steps.begin(), steps.end()));
    std::vector<PairResult> reviews;
    bool changed = false;
    for (const auto& approval : approvals) {
        const ApprovalStep& step = approval.first;
        attempt(changes, step.name, [&] {
            for (const Replacement& each : step.files) {
                if (each.before != each.after)
                    transfer(each.source, each.after, each.file);
                changed = true;
            }
            changes.done.push_back(step.name);
            addReviews(step, approval.second, reviews);
        });
    }
    if (!changed)
        journal.removeLatest();
    attempt(changes, "the decisions", [&] { decisions.record(reviews); });
    return changes;
}

Changes undoApproval(const RunInfo& run)
{
    if (!canUndo(run))
        throw Error(run.referenceFolder.string(), "there is no approval to undo",
                    "Name the folders that were approved");
    Decisions decisions(run);
    UndoJournal journal(run);
    Changes changes;
    std::vector<PairResult> reviews;
    bool finished = true;
    // Links come last, because they may lead to other references that are restored.
    std::vector<ApprovalStep> steps = journal.latest();
    std::ranges::stable_partition(
        steps, [](const ApprovalStep& step) { return step.files.front().link.empty(); });
    for (const ApprovalStep& step : steps) {
        const Replacement& baseline = step.files.front();
        if (const std::string now = hashOfFile(baseline.file);
            now != baseline.before && now != baseline.after) {
            const Error error(baseline.file.string(),
                              "it has changed since the approval, and stays",
                              baseline.before.empty() ? "Remove it yourself if it is unwanted"
                                                      : "The old reference is " +
                                                            journal.kept(baseline.before).string());
            changes.refused.push_back({step.name, error.what()});
            continue;
        }
        if (!attempt(changes, step.name, [&] { restore(step, journal); })) {
            finished = false;
            continue;
        }
        changes.done.push_back(step.name);
        addReviews(step, {}, reviews);
        PairResult& reviewed = reviews.end()[-2];
        decisions.recall(reviewed);
        reviewed.review = {Decision::Undecided, reviewed.review.comment};
    }
    // After a failed write the journal stays, for another try.
    if (finished)
        journal.removeLatest();
    attempt(changes, "the decisions", [&] { decisions.record(reviews); });
    return changes;
}

} // namespace deltascope::core
