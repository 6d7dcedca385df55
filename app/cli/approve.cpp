#include "app/cli/command.h"
#include "app/cli/outputs.h"
#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/model/input.h"
#include "core/suite/approval.h"
#include "core/suite/decisions.h"

#include <fmt/core.h>

namespace deltascope::cli {

namespace {

namespace fs = std::filesystem;
using core::PairResult;
using core::Verdict;

struct ApproveArguments {
    std::vector<std::string> words; ///< The paths, and then the names.
    core::Search search;
    core::RunSettings settings;
    bool all = false;
    bool undo = false;
    std::optional<std::string> comment;
};

/// Moves the leading paths to the search, and leaves the names.
void takePaths(ApproveArguments& request)
{
    std::vector<std::string>& words = request.words;
    std::error_code absent;
    const bool two = words.size() > 1 && !core::isResultFile(words[0]) &&
                     (!fs::is_directory(words[0], absent) || fs::is_directory(words[1], absent));
    std::transform(words.begin(), words.begin() + (two ? 2 : 1),
                   std::back_inserter(request.search.paths), core::sideFromText);
    words.erase(words.begin(), words.begin() + (two ? 2 : 1));
}

/// Keeps the pairs that the names choose. A name may also be the path of either file.
template <class Pair>
void keepNamed(std::vector<Pair>& pairs, std::span<const std::string> names)
{
    const auto isCalled = [](const Pair& pair, const fs::path& name) {
        return std::ranges::count(std::array<fs::path, 3>{pair.name, pair.reference, pair.test},
                                  name.lexically_normal(), &fs::path::lexically_normal) > 0;
    };
    for (const std::string& name : names) {
        if (std::ranges::none_of(pairs, [&](const Pair& pair) { return isCalled(pair, name); }))
            throw core::Error(name, "there is no pair or folder of this name",
                              "Give names as `deltascope compare` prints them");
    }
    std::erase_if(pairs, [&](const Pair& pair) {
        return !names.empty() &&
               std::ranges::none_of(names, [&](auto& name) { return isCalled(pair, name); });
    });
}

core::RunResult chosenPairs(ApproveArguments& request)
{
    const fs::path& first = request.search.paths.front();
    if (core::isResultFile(first)) {
        core::RunResult run = core::readResult(first);
        keepNamed(run.pairs, request.words);
        return run;
    }
    core::Suite suite = core::discover(request.search);
    keepNamed(suite.entries, request.words);
    request.settings.extras = {};
    return runWithProgress(suite, request.settings);
}

/// `removed` names the pairs that lose their reference.
int report(const core::Changes& changes, std::string_view verb,
           const std::set<std::string>& removed = {})
{
    for (const core::Refusal& refusal : changes.refused)
        printError(refusal.message);
    std::string text;
    for (const std::string& name : changes.done)
        text += fmt::format("{}  {}\n",
                            removed.contains(name) ? highlighted("REMOVED", Colour::Yellow)
                                                   : highlighted(verb, Colour::Green),
                            printable(name));
    print(text);
    return changes.refused.empty() ? 0 : exitError;
}

int undo(const ApproveArguments& request)
{
    const std::vector<fs::path>& paths = request.search.paths;
    fs::path folder = paths.front();
    if (core::isResultFile(folder))
        folder = core::readResult(folder).info.referenceFolder;
    else if (core::namesTwoFiles(paths))
        folder = absolute(folder.empty() ? paths.back() : folder).parent_path();
    return report(core::undoApproval(folder), "RESTORED");
}

/// Tests that have not run leave every pair missing, which must not cost all the references.
void requireSomeTest(const core::RunResult& run)
{
    if (core::lacksAllTests(run.pairs))
        throw core::Error(
            run.info.testFolder.string(),
            "it holds no test files for the references, so --all would remove them all",
            "Run the tests first, or name the pairs whose references should go");
}

/// The paths as arguments that no command takes for options.
std::string pathsText(std::span<const fs::path> paths)
{
    std::vector<std::string> words;
    for (const fs::path& path : paths)
        words.push_back((path.string().starts_with('-') ? "./" : "") + core::sideText(path));
    return printable(core::shellLine(words));
}

int approve(ApproveArguments& request)
{
    core::RunResult run = chosenPairs(request);
    if (request.all && !core::namesTwoFiles(request.search.paths))
        requireSomeTest(run);
    const core::Decisions decisions(run.info.referenceFolder);
    std::vector<PairResult> wanted;
    int code = 0;
    for (PairResult& pair : run.pairs) {
        decisions.recall(pair);
        pair.review.comment = request.comment.value_or(pair.review.comment);
        if (request.all && pair.verdict == Verdict::Error) {
            printError(core::joined(pair.reasons, " "));
            code = exitError;
        } else if (request.all && pair.review.decision == core::Decision::Rejected) {
            print(fmt::format("{}  {} was rejected in review; name it to approve it anyway\n",
                              highlighted("LEFT", Colour::Yellow), printable(pair.name)));
        } else if (!request.all || pair.verdict != Verdict::Pass) {
            wanted.push_back(std::move(pair));
        }
    }
    if (wanted.empty()) {
        print("There is nothing to approve.\n");
        return code;
    }
    std::set<std::string> removed;
    for (const PairResult& pair : wanted) {
        if (pair.verdict == Verdict::Missing)
            removed.insert(pair.name);
    }
    const core::Changes changes = core::approve(run.info, wanted);
    code = std::max(code, report(changes, "APPROVED", removed));
    if (!changes.done.empty())
        print(fmt::format("Approved {}. `deltascope approve {} --undo` takes that back.\n",
                          core::countText(std::ssize(changes.done), "pair"),
                          pathsText(request.search.paths)));
    return code;
}

int runApprove(ApproveArguments& request)
{
    takePaths(request);
    const int ways = request.all + request.undo + !request.words.empty();
    if (ways > 1 || (ways == 0 && !core::namesTwoFiles(request.search.paths)))
        throw core::Error("approve", "it is not clear which pairs are meant",
                          "Give either their names, or --all, or --undo");
    core::finishWritesOnSignals();
    return request.undo ? undo(request) : approve(request);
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
        "  deltascope approve references/ results/ --undo",
        {{"PATH", "", "What `compare` takes, or a JSON result; then the names of pairs",
          [request](const std::string& text) { request->words.push_back(text); }, Count::OneOrMore},
         {"--all", "", "Approve every failing, new and missing pair that was not rejected",
          [request](const std::string&) { request->all = true; }},
         {"--undo", "", "Take back the last approval",
          [request](const std::string&) { request->undo = true; }},
         {"--comment", "TEXT", "Say why, for the reports",
          [request](const std::string& text) { request->comment = text; }}},
        [request] { return runApprove(*request); }};
    addSuiteArguments(command, request->search, request->settings);
    return command;
}

} // namespace deltascope::cli
