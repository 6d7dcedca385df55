#include "app/cli/outputs.h"

#include "app/cli/terminal.h"
#include "core/io/file.h"
#include "core/report/pdf.h"
#include "core/report/report.h"
#include "core/suite/decisions.h"

#include <csignal>
#include <thread>

namespace deltascope::cli {

Argument Outputs::reportArgument()
{
    return {"--report", "FILE", "Write a report: .html, .pdf, .xml (JUnit), .md, .csv or .json",
            [this](const std::string& text) { reports.emplace_back(text); },
            Argument::Count::Repeatable};
}

std::vector<std::filesystem::path> Outputs::files() const
{
    std::vector<std::filesystem::path> all = reports;
    if (!json.empty())
        all.push_back(json);
    return all;
}

std::vector<core::Extra> Outputs::extras() const
{
    std::vector<core::Extra> all;
    if (!json.empty())
        all = core::extrasOfReport("result.json");
    for (const std::filesystem::path& report : reports) {
        std::ranges::copy(core::extrasOfReport(report), std::back_inserter(all));
        if (core::extensionOf(report) == ".pdf")
            std::ignore = core::pdfProgram();
    }
    return all;
}

int Outputs::write(core::Run& run) const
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
            const core::Decisions decisions(run.info.referenceFolder);
            for (core::PairResult& pair : run.pairs)
                decisions.recall(pair);
        });
    }
    if (!json.empty())
        attempt([&] { printOrWrite(json, core::jsonReport(run.pairs, run.info)); });
    for (const std::filesystem::path& report : reports)
        attempt([&] { core::writeReport(report, run.pairs, run.info); });
    return code;
}

void finishWritesOnSignals()
{
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, number);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals] {
        int number = 0;
        sigwait(&signals, &number);
        core::finishWrites();
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
}

} // namespace deltascope::cli
