#include "app/cli/command.h"
#include "app/cli/result_text.h"
#include "app/cli/terminal.h"
#include "core/compare/compare_files.h"
#include "core/io/file.h"
#include "core/report/report.h"

namespace deltascope::cli {

namespace {

using std::filesystem::path;
using Count = Argument::Count;

struct Request {
    core::Job job;
    path json;
    std::vector<path> reports;

    void want(const std::vector<core::Extra>& extras)
    {
        for (const core::Extra extra : extras) {
            if (std::ranges::count(job.extras, extra) == 0)
                job.extras.push_back(extra);
        }
    }
};

void checkOutputs(const Request& request)
{
    const core::Job& job = request.job;
    std::vector<path> inputs = job.options.alsoAccept;
    inputs.insert(inputs.end(), {job.reference, job.test, job.options.mask});
    std::vector<path> outputs = request.reports;
    outputs.insert(outputs.end(), {request.json, job.difference});
    for (const path& output : outputs)
        protectInputs(output, inputs);

    const std::string extension = core::extensionOf(job.difference);
    if (!extension.empty() && extension != ".png")
        throw core::Error(job.difference.string(), "the difference picture is always a PNG",
                          "End its name with .png");
}

int run(Request& request)
{
    checkOutputs(request);
    request.want(describedExtras());
    for (const path& report : request.reports)
        request.want(core::extrasOfReport(report));

    const std::array results{core::compareFiles(request.job)};
    const core::PairResult& result = results.front();
    if (result.verdict == core::Verdict::Error)
        printError(result.reasons.front());
    else if (!isStandardOutput(request.json))
        print(describe(result));
    if (!request.json.empty())
        printOrWrite(request.json, core::jsonReport(results));
    for (const path& report : request.reports)
        core::writeReport(report, results);
    return core::exitCode(results);
}

} // namespace

Command compareCommand()
{
    const auto request = std::make_shared<Request>();
    core::Job& job = request->job;
    Command command{
        "compare",
        "Compare two images, exactly unless a tolerance is given",
        "Examples:\n"
        "  deltascope compare expected.png actual.png --diff diff.png --report report.html\n"
        "  deltascope compare expected.png actual.png --yiq 0.1 --ignore-antialiasing\n"
        "  deltascope compare golden.exr render.exr --rel-inf 0.001 --json -",
        {{"REFERENCE", "", "The expected image", intoPath("REFERENCE", job.reference),
          Count::Required},
         {"TEST", "", "The image to judge", intoPath("TEST", job.test), Count::Required},
         jsonArgument(request->json),
         {"--report", "FILE", "Write a report: .html or .json",
          [request](const std::string& text) { request->reports.emplace_back(text); },
          Count::Repeatable},
         {"--diff", "FILE", "Write the difference picture of a failing pair, as PNG",
          intoPath("--diff", job.difference)},
         {"--ssim", "", "Report SSIM without judging by it",
          [request](const std::string&) { request->want({core::Extra::Ssim}); }},
         backendArgument(job.backend)},
        [request] { return run(*request); }};

    for (const core::OptionSpec& spec : core::optionSpecs()) {
        command.arguments.push_back(
            {"--" + std::string(spec.name), std::string(spec.valueName), std::string(spec.help),
             [&spec, &job](const std::string& text) { spec.apply(job.options, text); },
             spec.repeatable ? Count::Repeatable : Count::Optional, "Tolerances"});
    }
    return command;
}

} // namespace deltascope::cli
