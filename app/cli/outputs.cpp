#include "app/cli/outputs.h"

#include "app/cli/terminal.h"
#include "core/report/report.h"
#include "core/suite/decisions.h"
#include "core/suite/write_report.h"

namespace deltascope::cli {

Argument Outputs::reportArgument()
{
    return {"--report", "FILE", "Write a report: .html, .pdf, .xml (JUnit), .md, .csv or .json",
            [this](const std::string& text) { reports.emplace_back(text); }, Count::Repeatable};
}

std::vector<std::filesystem::path> Outputs::files() const
{
    std::vector<std::filesystem::path> all = reports;
    if (!json.empty())
        all.push_back(json);
    return all;
}

std::set<core::Extra> Outputs::extras() const
{
    std::set<core::Extra> all;
    if (!json.empty())
        all = core::reportFormatOf("result.json").extras;
    for (const std::filesystem::path& report : reports) {
        const core::ReportFormat& format = core::reportFormatOf(report);
        all.insert(format.extras.begin(), format.extras.end());
        if (!format.render)
            std::ignore = core::pdfProgram();
    }
    return all;
}

void Outputs::check(const core::OutputGuard& guard) const
{
    for (const std::filesystem::path& file : files()) {
        if (!isStandardOutput(file))
            guard.check(file);
    }
}

int Outputs::write(core::RunResult& run, const core::RunSettings& limits) const
{
    int code = core::exitCode(run.pairs);
    // One output that fails must not cost the others, after what may have been a long run.
    const auto attempt = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (const core::Error& error) {
            printError(error.what());
            code = exitError;
        }
    };
    if (!files().empty()) {
        attempt([&] {
            const core::Decisions decisions(run.info);
            for (core::PairResult& pair : run.pairs)
                decisions.recall(pair);
        });
    }
    if (!json.empty())
        attempt([&] { printOrWrite(json, core::jsonReport(run.pairs, run.info)); });
    for (const std::filesystem::path& report : reports)
        attempt([&] { core::writeReport(report, run.pairs, run.info, limits); });
    return code;
}

} // namespace deltascope::cli
