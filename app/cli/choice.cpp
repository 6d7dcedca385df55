#include "app/cli/choice.h"

#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/model/input.h"
#include "core/suite/decisions.h"
#include "core/suite/frameworks/playwright_run.h"
#include "core/suite/stored_results.h"

#include <fmt/core.h>

namespace deltascope::cli {

namespace {

/// Keeps the pairs that the names choose. A name may also be the path of either file, or that of
/// one of Playwright's retries.
template <class Pair>
void keepNamed(std::vector<Pair>& pairs, std::span<const std::string> names)
{
    using std::filesystem::path;
    std::multimap<path, const Pair*> called;
    for (const Pair& pair : pairs) {
        for (const path& name : std::array<path, 3>{pair.name, pair.reference, pair.test})
            called.emplace(name.lexically_normal(), &pair);
    }
    std::set<std::string> chosen;
    for (const path name : names) {
        const path normal = name.lexically_normal();
        const auto [first, last] =
            called.equal_range(called.contains(normal) ? normal : path(core::withoutRetry(normal)));
        if (first == last || name.empty())
            throw core::Error(name.string(), "there is no pair or folder of this name",
                              "Give names as `deltascope compare` prints them");
        std::for_each(first, last, [&](const auto& entry) { chosen.insert(entry.second->name); });
    }
    std::erase_if(pairs,
                  [&](const Pair& pair) { return !names.empty() && !chosen.contains(pair.name); });
}

} // namespace

void Choice::addArguments(Command& command)
{
    command.arguments.insert(
        command.arguments.begin(),
        {{"PATH", "", "What `compare` takes, or a JSON result; then the names of pairs",
          [this](const std::string& text) { words.push_back(text); }, Count::OneOrMore},
         {"--comment", "TEXT", "Say why, for the reports",
          [this](const std::string& text) { comment = text; }},
         {"--reviewer", "NAME", "Say who decided; by default Git's user.name",
          [this](const std::string& text) { reviewer = text; }}});
    addSuiteArguments(command, search, settings);
}

void Choice::takePaths()
{
    using std::filesystem::is_directory;
    std::error_code absent;
    const bool two = words.size() > 1 && !core::isResultFile(words[0]) && search.since.empty() &&
                     (!is_directory(words[0], absent) || is_directory(words[1], absent));
    std::transform(words.begin(), words.begin() + (two ? 2 : 1), std::back_inserter(search.paths),
                   core::sideFromText);
    words.erase(words.begin(), words.begin() + (two ? 2 : 1));
}

core::RunResult Choice::pairs()
{
    core::RunResult run;
    if (core::isResultFile(search.paths.front())) {
        run = core::readResult(search.paths.front());
        keepNamed(run.pairs, words);
    } else {
        core::Suite suite = core::discover(search);
        for (const std::string& notice : suite.notices)
            print(printable(notice) + '\n');
        keepNamed(suite.entries, words);
        settings.extras = {};
        run = runWithProgress(suite, settings);
    }
    const core::Decisions decisions(run.info);
    for (core::PairResult& pair : run.pairs)
        decisions.recall(pair);
    return run;
}

void Choice::decide(std::span<core::PairResult> chosen, core::Decision decision,
                    const core::RunInfo& run) const
{
    const std::string name = reviewer ? *reviewer : core::usualReviewer(run.referenceFolder);
    for (core::PairResult& pair : chosen) {
        core::Review review =
            core::decidedNow(decision, comment.value_or(pair.review.comment), name);
        review.replaced = pair.review.replaced;
        pair.review = std::move(review);
    }
}

int printChanges(const core::Changes& changes, std::string_view verb,
                 const std::set<std::string>& removed)
{
    for (const core::Refusal& refusal : changes.refused)
        printError(refusal.message);
    std::string text;
    for (const std::string& name : changes.done)
        text +=
            fmt::format("{}  {}\n",
                        removed.contains(name)
                            ? highlighted("REMOVED", Colour::Yellow)
                            : highlighted(verb, verb == "REJECTED" ? Colour::Red : Colour::Green),
                        printable(name));
    print(text);
    return changes.refused.empty() ? 0 : exitError;
}

void printRemainders(std::span<const core::PairResult> pairs)
{
    for (const core::PairResult& pair : pairs) {
        if (pair.verdict == core::Verdict::New &&
            pair.review.decision == core::Decision::Rejected && !pair.notes.empty())
            print(printable(pair.name + ": " + core::joined(pair.notes, " ")) + '\n');
    }
}

} // namespace deltascope::cli
