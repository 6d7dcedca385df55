#include "app/cli/choice.h"
#include "app/cli/terminal.h"
#include "core/base/process.h"
#include "core/model/input.h"
#include "core/suite/decisions.h"
#include "core/suite/saved_review.h"
#include "core/suite/stored_results.h"

#include <fmt/core.h>

namespace deltascope::cli {

namespace {

namespace fs = std::filesystem;
using core::PairResult;
using core::Verdict;

struct ApproveArguments {
    Choice choice;
    bool all = false;
    bool undo = false;
    fs::path decisions;
};

/// The folders need not hold pairs any more.
core::RunInfo runToUndo(const std::vector<fs::path>& paths)
{
    if (core::isResultFile(paths.front()))
        return core::readResult(paths.front()).info;
    if (!core::namesTwoFiles(paths))
        return {paths.front(), paths.back()};
    const auto folderOf = [&](std::size_t side) {
        return absolute(paths[paths[side].empty() ? 1 - side : side]).parent_path();
    };
    return {folderOf(0), folderOf(1)};
}

/// The paths as arguments that no command takes for options.
std::string pathsText(std::span<const fs::path> paths)
{
    std::vector<std::string> words;
    for (const fs::path& path : paths)
        words.push_back((path.string().starts_with('-') ? "./" : "") + core::sideText(path));
    return printable(core::shellLine(words));
}

int approvePairs(const Choice& choice, const core::RunInfo& run, std::span<const PairResult> pairs)
{
    if (pairs.empty()) {
        print("There is nothing to approve.\n");
        return 0;
    }
    std::set<std::string> removed;
    for (const PairResult& pair : pairs) {
        if (pair.verdict == Verdict::Missing)
            removed.insert(pair.name);
    }
    const core::Changes changes = core::approve(run, pairs);
    const int code = printChanges(changes, "APPROVED", removed);
    if (!changes.done.empty())
        print(fmt::format("Approved {}. `deltascope approve {} --undo` takes that back.\n",
                          core::countText(std::ssize(changes.done), "pair"),
                          pathsText(choice.search.paths)));
    return code;
}

/// Leaves the pairs that --all stands for, and returns the exit code so far.
int keepApprovable(core::RunResult& run, bool isSuite)
{
    // Tests that have not run leave every pair missing, which must not cost all the references.
    if (isSuite && core::lacksAllTests(run.pairs))
        throw core::Error(
            run.info.testFolder.string(),
            "it holds no test files for the references, so --all would remove them all",
            "Run the tests first, or name the pairs whose references should go");
    int code = 0;
    std::erase_if(run.pairs, [&](const PairResult& pair) {
        const bool isRejected = pair.review.decision == core::Decision::Rejected;
        if (pair.verdict == Verdict::Error) {
            printError(core::joined(pair.reasons, " "));
            code = exitError;
        } else if (isRejected || (isDoubtful(pair) && pair.verdict != Verdict::Pass)) {
            print(fmt::format("{}  {} {}; name it to approve it anyway\n",
                              highlighted("LEFT", Colour::Yellow), printable(pair.name),
                              isRejected   ? "was rejected in review"
                              : pair.flaky ? "is flaky"
                                           : "differs from retry to retry"));
        } else {
            return pair.verdict == Verdict::Pass;
        }
        return true;
    });
    return code;
}

int applyDecisions(const ApproveArguments& request, const core::RunResult& run)
{
    const core::SavedReview saved = core::readSavedReview(request.decisions, run.pairs);
    if (!saved.annotated.empty())
        core::Decisions(run.info).record(saved.annotated);
    core::Changes rejections{{}, saved.refused};
    core::Changes comments;
    for (const PairResult& pair : saved.annotated)
        (pair.review.decision == core::Decision::Rejected ? rejections : comments)
            .done.push_back(pair.name);
    const int code =
        std::max(printChanges(rejections, "REJECTED"), printChanges(comments, "COMMENT "));
    printRemainders(saved.annotated);
    return std::max(code, approvePairs(request.choice, run.info, saved.approved));
}

int runApprove(ApproveArguments& request)
{
    Choice& choice = request.choice;
    choice.takePaths();
    const int ways =
        request.all + request.undo + !choice.words.empty() + !request.decisions.empty();
    if (ways > 1 || (ways == 0 && !choice.search.isOfOnePair()))
        throw core::Error("approve", "it is not clear which pairs are meant",
                          "Give either their names, or --all, --decisions or --undo");
    if (!request.decisions.empty() && (choice.comment || choice.reviewer))
        throw core::Error("--decisions", "the file has its own comments and reviewer",
                          "Leave --comment and --reviewer out");
    core::finishWritesOnSignals();
    if (request.undo)
        return printChanges(core::undoApproval(runToUndo(choice.search.paths)), "RESTORED");
    core::RunResult run = choice.pairs();
    if (!request.decisions.empty())
        return applyDecisions(request, run);
    const int code = request.all ? keepApprovable(run, !choice.search.isOfOnePair()) : 0;
    choice.decide(run.pairs, core::Decision::Approved, run.info);
    return std::max(code, approvePairs(choice, run.info, run.pairs));
}

} // namespace

Command approveCommand()
{
    const auto request = std::make_shared<ApproveArguments>();
    Command command{
        "approve",
        "Make test files the new references, or take that back",
        "Examples:\n"
        "  deltascope approve references/ results/ login/dark.png\n"
        "  deltascope approve references/ results/ --all\n"
        "  deltascope approve result.json --all --comment 'New logo'\n"
        "  deltascope approve test-results/ --decisions decisions.json\n"
        "  deltascope approve references/ results/ --undo",
        {{"--all", "",
          "Approve every failing, new and missing pair that is neither rejected nor flaky",
          [request](const std::string&) { request->all = true; }},
         {"--decisions", "FILE", "Apply the decisions that an HTML report saved",
          intoPath("--decisions", request->decisions)},
         {"--undo", "", "Take back the last approval",
          [request](const std::string&) { request->undo = true; }}},
        [request] { return runApprove(*request); }};
    request->choice.addArguments(command);
    return command;
}

} // namespace deltascope::cli
