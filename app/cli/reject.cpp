#include "app/cli/choice.h"
#include "core/base/process.h"
#include "core/suite/decisions.h"

namespace deltascope::cli {

namespace {

int runReject(Choice& choice)
{
    choice.takePaths();
    if (choice.words.empty() && !choice.search.isOfOnePair())
        throw core::Error("reject", "it is not clear which pairs are meant", "Give their names");
    core::finishWritesOnSignals();
    core::RunResult run = choice.pairs();
    core::Changes changes;
    std::erase_if(run.pairs, [&](const core::PairResult& pair) {
        const bool isApproved = pair.review.decision == core::Decision::Approved;
        if (isApproved)
            changes.refused.push_back(
                {pair.name,
                 core::Error(pair.name, "it has been approved, and has replaced its reference",
                             "Take that back first, with `deltascope approve --undo`")
                     .what()});
        else
            changes.done.push_back(pair.name);
        return isApproved;
    });
    choice.decide(run.pairs, core::Decision::Rejected, run.info);
    core::Decisions(run.info).record(run.pairs);
    const int code = printChanges(changes, "REJECTED");
    printRemainders(run.pairs);
    return code;
}

} // namespace

Command rejectCommand()
{
    const auto choice = std::make_shared<Choice>();
    Command command{"reject",
                    "Record that a change is not wanted, so that `approve --all` leaves it out",
                    "Examples:\n"
                    "  deltascope reject references/ results/ login/dark.png --comment 'Too dark'\n"
                    "  deltascope reject result.json login/dark.png",
                    {},
                    [choice] { return runReject(*choice); }};
    choice->addArguments(command);
    return command;
}

} // namespace deltascope::cli
