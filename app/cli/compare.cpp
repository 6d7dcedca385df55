#include "app/cli/command.h"
#include "app/cli/figure_table.h"
#include "app/cli/outputs.h"
#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/model/input.h"
#include "core/suite/stored_results.h"

#include <map>

namespace deltascope::cli {

namespace {

using core::Extra;
using std::filesystem::path;

struct CompareArguments {
    path reference;
    std::vector<path> tests;
    core::Search search;
    core::RunSettings settings;
    Outputs outputs;
    path difference;
    const core::Figure* sort = nullptr;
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

/// Where each pair's difference picture goes, by the pair's name. No two share a place.
std::map<std::string, path> differencesIn(const path& folder, const core::Suite& suite)
{
    std::map<std::string, path> places;
    for (const core::Entry& entry : suite.entries)
        places.emplace(entry.name, folder / entry.name);
    for (auto& [name, place] : places) {
        if (core::extensionOf(name) == ".png")
            continue;
        std::string unused = name + ".png";
        while (places.contains(unused))
            unused += ".png";
        place = folder / unused;
    }
    return places;
}

/// Outputs may lie within the folders, but must not take the place of what is compared.
void checkOutputs(const CompareArguments& request, const core::Suite& suite, bool single)
{
    core::OutputGuard guard;
    guard.add(suite);
    // A file that both folders have is no output of ours, even if it is skipped.
    for (std::error_code absent; const std::string& name : suite.skipped) {
        const std::array sides{suite.info.referenceFolder / name, suite.info.testFolder / name};
        if (sides[0] != sides[1] && exists(sides[0], absent) && exists(sides[1], absent)) {
            guard.add(sides[0]);
            guard.add(sides[1]);
        }
    }
    request.outputs.check(guard);
    const path& difference = request.difference;
    if (difference.empty())
        return;
    if (single) {
        guard.check(difference);
        if (!core::hasExtension(difference, {"", ".png"}))
            throw core::Error(difference.string(), "the difference picture is always a PNG",
                              "End its name with .png");
        return;
    }
    const auto holdsDifference = [&](const path& folder) {
        return core::pathWithin(core::realPath(folder), core::realPath(difference)).has_value();
    };
    if (std::ranges::any_of(request.search.paths, holdsDifference))
        guard.checkFolder(difference);
    for (const auto& [name, place] : differencesIn(difference, suite))
        guard.check(place);
}

int runCompare(CompareArguments& request)
{
    core::Search& search = request.search;
    search.paths = {core::sideFromText(request.reference)};
    for (const path& test : request.tests)
        search.paths.emplace_back(core::sideFromText(test));
    search.outputs = request.outputs.files();
    if (!request.difference.empty())
        search.outputs.push_back(request.difference);
    const bool single = search.isOfOnePair();

    core::RunSettings& settings = request.settings;
    settings.extras.parts = extrasFor(request.outputs, single);
    if (request.sort && request.sort->metric)
        settings.extras.metrics.push_back(request.sort->metric);
    settings.hashes = !request.outputs.files().empty();
    if (!search.outputs.empty())
        core::finishWritesOnSignals();

    core::Suite suite = core::discover(search);
    if (!search.outputs.empty())
        checkOutputs(request, suite, single);
    if (!request.difference.empty()) {
        const auto places = differencesIn(request.difference, suite);
        settings.difference = [&, places](const core::Entry& entry) {
            return single ? request.difference : places.at(entry.name);
        };
    }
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
        print(describeInputs(suite) + summarise(run, suite.isOfCandidates() || request.sort
                                                         ? figureTable(run.pairs, request.sort)
                                                         : ""));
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
        "  deltascope compare golden.exr render.exr --max-bias 0.5% --flip\n"
        "  deltascope compare golden.exr denoised/ --sort flip_mean\n"
        "  deltascope compare golden.csv capture.csv --range-tol 0.01 --time-tol 0.5%\n"
        "  deltascope compare references/ results/ --report report.html --report junit.xml\n"
        "  deltascope compare test-results/\n"
        "  deltascope compare screenshots/ --since main",
        {{"REFERENCE", "", "The expected file or folder, or one folder of a framework's results",
          intoPath("REFERENCE", request->reference), Count::Required},
         {"TEST", "", "The file or folder to judge; for one reference, any number of them",
          [request](const std::string& text) {
              intoPath("TEST", request->tests.emplace_back())(text);
          },
          Count::AnyNumber},
         jsonArgument(request->outputs.json),
         request->outputs.reportArgument(),
         {"--diff", "PATH", "Write a failing pair's difference as PNG; for folders, into a folder",
          intoPath("--diff", request->difference)},

         {"--sort", "FIGURE",
          "List the pairs from the best to the worst by a figure, such as flip_mean",
          [request](const std::string& text) { request->sort = &parseSortKey(text); }},
         {"--shard", "I/N", "Compare only part I of N, for `deltascope merge`",
          [request](const std::string& text) { request->shard = core::parseShard(text); }}},
        [request] { return runCompare(*request); }};
    for (const core::Metric& metric : core::allMetrics()) {
        if (&metric != metric.relatives().data() || core::optionNamed(metric.family) ||
            metric.covers == core::Metric::Covers::Signals)
            continue;
        command.arguments.push_back(
            {"--" + std::string(metric.family), "",
             "Report " + std::string(metric.label) + " without judging by it",
             [request, &metric](const std::string&) {
                 request->settings.extras.metrics.push_back(&metric);
             }});
    }
    addSuiteArguments(command, request->search, request->settings);
    return command;
}

} // namespace deltascope::cli
