#include "app/cli/command.h"
#include "app/cli/outputs.h"
#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/model/input.h"
#include "core/suite/stored_results.h"

namespace deltascope::cli {

namespace {

using core::Extra;
using std::filesystem::path;

struct CompareArguments {
    path reference;
    path test;
    core::Search search;
    core::RunSettings settings;
    Outputs outputs;
    path difference;

    std::optional<core::Shard> shard;
};

std::set<Extra> extrasFor(const Outputs& outputs, bool single)
{
    std::set<Extra> extras = outputs.extras();
    extras.insert({Extra::Regions, Extra::Diagnosis});
    if (single)
        extras.insert(Extra::Suggestion);
    else // A suite's pictures are made afterwards, when it is known how many share the report.
        extras.erase(Extra::Pictures);
    return extras;
}

void checkPairOutputs(const CompareArguments& request, const core::Entry& pair)
{
    std::vector<path> inputs = pair.options.alsoAccept;
    inputs.insert(inputs.end(), {pair.reference, pair.test, pair.options.mask, pair.config});
    for (const path& output : request.search.outputs)
        protectInputs(output, inputs);

    const std::string extension = core::extensionOf(request.difference);
    if (!extension.empty() && extension != ".png")
        throw core::Error(request.difference.string(), "the difference picture is always a PNG",
                          "End its name with .png");
}

/// Outputs may lie within the folders, but must not take the place of what is compared.
void checkSuiteOutputs(const CompareArguments& request)
{
    const std::vector<path>& folders = request.search.paths;
    protectInputs(request.difference, folders);
    for (std::error_code absent; const path& output : request.search.outputs) {
        const auto inReferences = core::pathWithin(folders.front(), output);
        const auto name = inReferences ? inReferences : core::pathWithin(folders.back(), output);
        if (folders.size() == 2 && name && exists(folders[0] / *name, absent) &&
            exists(folders[1] / *name, absent))
            protectInputs(output, std::array{folders[0] / *name, folders[1] / *name});
    }
}

path differenceIn(const path& folder, const core::Entry& entry)
{
    return folder / (entry.name + (core::extensionOf(entry.name) == ".png" ? "" : ".png"));
}

int runCompare(CompareArguments& request)
{
    core::Search& search = request.search;
    search.paths = {core::sideFromText(request.reference)};
    if (!request.test.empty())
        search.paths.emplace_back(core::sideFromText(request.test));
    search.outputs = request.outputs.files();
    if (!request.difference.empty())
        search.outputs.push_back(request.difference);
    const bool single = core::namesTwoFiles(search.paths);

    core::RunSettings& settings = request.settings;
    settings.extras.parts = extrasFor(request.outputs, single);
    settings.hashes = !request.outputs.files().empty();
    if (!request.difference.empty()) {
        settings.difference = [&](const core::Entry& entry) {
            return single ? request.difference : differenceIn(request.difference, entry);
        };
    }
    if (!search.outputs.empty())
        core::finishWritesOnSignals();

    core::Suite suite = core::discover(search);
    if (single)
        checkPairOutputs(request, suite.entries.front());
    else
        checkSuiteOutputs(request);
    if (!single && settings.backend == core::Backend::Cuda)
        std::ignore = kernels::probeDevice();
    if (request.shard)
        core::keepShard(suite, *request.shard);

    core::RunResult run = runWithProgress(suite, settings);
    printErrors(run);
    const int code = request.outputs.write(run, settings);
    if (isStandardOutput(request.outputs.json))
        return code;
    if (!single || run.pairs.empty())
        print(describeInputs(suite) + summarise(run));
    else if (run.pairs.front().verdict != core::Verdict::Error)
        print(describeInputs(suite) + describe(run.pairs.front()));
    return code;
}

} // namespace

Command compareCommand()
{
    const auto request = std::make_shared<CompareArguments>();
    Command command{
        "compare",
        "Compare two files or two folders, exactly unless a tolerance is given",
        "Examples:\n"
        "  deltascope compare expected.png actual.png --diff diff.png --report report.html\n"
        "  deltascope compare expected.png actual.png --yiq 0.1 --ignore-antialiasing\n"
        "  deltascope compare golden.exr render.exr --rel-inf 0.001 --json -\n"
        "  deltascope compare golden.csv capture.csv --range-tol 0.01 --time-tol 0.5%\n"
        "  deltascope compare references/ results/ --report report.html --report junit.xml\n"
        "  deltascope compare test-results/",
        {{"REFERENCE", "", "The expected file or folder, or one folder of a framework's results",
          intoPath("REFERENCE", request->reference), Count::Required},
         {"TEST", "", "The file or folder to judge", intoPath("TEST", request->test)},
         jsonArgument(request->outputs.json),
         request->outputs.reportArgument(),
         {"--diff", "PATH", "Write a failing pair's difference as PNG; for folders, into a folder",
          intoPath("--diff", request->difference)},

         {"--shard", "I/N", "Compare only part I of N, for `deltascope merge`",
          [request](const std::string& text) { request->shard = core::parseShard(text); }}},
        [request] { return runCompare(*request); }};
    for (const core::Metric& metric : core::allMetrics())
        command.arguments.push_back(
            {"--" + std::string(metric.name), "",
             "Report " + std::string(metric.label) + " without judging by it",
             [request, &metric](const std::string&) {
                 request->settings.extras.metrics.push_back(&metric);
             }});
    addSuiteArguments(command, request->search, request->settings);
    return command;
}

} // namespace deltascope::cli
