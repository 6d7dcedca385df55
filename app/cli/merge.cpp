#include "app/cli/outputs.h"
#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/suite/stored_results.h"

namespace deltascope::cli {

namespace {

struct MergeArguments {
    std::vector<std::filesystem::path> results;
    Outputs outputs;
};

int runMerge(const MergeArguments& request)
{
    std::ignore = request.outputs.extras();
    for (const std::filesystem::path& output : request.outputs.files())
        protectInputs(output, request.results);
    core::finishWritesOnSignals();

    core::RunResult run = core::mergeResults(request.results);
    core::OutputGuard guard;
    guard.add(run.pairs, run.info);
    request.outputs.check(guard);
    printErrors(run);
    const int code = request.outputs.write(run);
    if (!isStandardOutput(request.outputs.json))
        print(summarise(run));
    return code;
}

} // namespace

Command mergeCommand()
{
    const auto request = std::make_shared<MergeArguments>();
    return {"merge",
            "Join the JSON results of all shards, or make reports from one result",
            "Examples:\n"
            "  deltascope merge shard-*.json --json result.json --report report.html\n"
            "  deltascope merge result.json --report sign-off.pdf",
            {{"RESULT", "", "What `compare --json` wrote",
              [request](const std::string& text) { request->results.emplace_back(text); },
              Count::OneOrMore},
             jsonArgument(request->outputs.json),
             request->outputs.reportArgument()},
            [request] { return runMerge(*request); }};
}

} // namespace deltascope::cli
