#include "app/cli/outputs.h"
#include "app/cli/result_text.h"
#include "app/cli/suite_arguments.h"
#include "app/cli/suite_text.h"
#include "app/cli/terminal.h"
#include "core/io/file.h"
#include "core/suite/shards.h"

namespace deltascope::cli {

namespace {

using core::Extra;
using std::filesystem::path;
using Count = Argument::Count;

struct Request {
    path reference;
    path test;
    core::Search search;
    core::RunSettings settings;
    Outputs outputs;
    path difference;
    bool ssim = false;
    std::optional<core::Shard> shard;
};

/// Pictures of a suite are made afterwards, when it is known how many must share the report.
std::vector<Extra> extrasFor(const Request& request, bool single)
{
    std::vector<Extra> extras = request.outputs.extras();
    if (request.ssim)
        extras.push_back(Extra::Ssim);
    if (single)
        std::ranges::copy(describedExtras(), std::back_inserter(extras));
    else
        extras.insert(extras.end(), {Extra::Regions, Extra::Diagnosis});
    if (!single)
        std::erase(extras, Extra::Pictures);
    std::ranges::sort(extras);
    extras.erase(std::ranges::unique(extras).begin(), extras.end());
    return extras;
}

void checkPairOutputs(const Request& request, const core::Entry& pair)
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
void checkSuiteOutputs(const Request& request)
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

int run(Request& request)
{
    core::Search& search = request.search;
    search.paths = {request.reference};
    if (!request.test.empty())
        search.paths.push_back(request.test);
    search.outputs = request.outputs.files();
    if (!request.difference.empty())
        search.outputs.push_back(request.difference);
    const bool single = core::namesTwoFiles(search.paths);

    core::RunSettings& settings = request.settings;
    settings.extras = extrasFor(request, single);
    settings.hashes = !request.outputs.files().empty();
    if (!request.difference.empty()) {
        settings.difference = [&](const core::Entry& entry) {
            return single ? request.difference : differenceIn(request.difference, entry);
        };
    }
    if (!search.outputs.empty())
        finishWritesOnSignals();

    core::Suite suite = core::discover(search);
    if (single)
        checkPairOutputs(request, suite.entries.front());
    else
        checkSuiteOutputs(request);
    if (!single && settings.backend == core::Backend::Cuda)
        std::ignore = kernels::probeDevice();
    if (request.shard)
        core::keepShard(suite, *request.shard);

    core::Run run = runWithProgress(suite, settings);
    printErrors(run);
    const int code = request.outputs.write(run);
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
    const auto request = std::make_shared<Request>();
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
         {"--ssim", "", "Report SSIM without judging by it",
          [request](const std::string&) { request->ssim = true; }},
         {"--shard", "I/N", "Compare only part I of N, for `deltascope merge`",
          [request](const std::string& text) { request->shard = core::parseShard(text); }}},
        [request] { return run(*request); }};
    addSuiteArguments(command, request->search, request->settings);
    return command;
}

} // namespace deltascope::cli
