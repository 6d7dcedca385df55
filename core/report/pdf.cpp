#include "core/report/pdf.h"

#include "core/data/error.h"
#include "core/io/descriptor.h"
#include "core/io/file.h"
#include "core/report/report.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>

namespace deltascope::core {

namespace {

/// Returns whether the filter succeeded.
bool runFilter(std::string program, const Descriptor& input, const Descriptor& output)
{
    std::string argument(pdfFilterArgument);
    const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
    // Ctrl-C must reach it, although our own threads block that signal.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category());
    int status = 0;
    Descriptor::check(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)));
    return status == 0;
}

} // namespace

std::filesystem::path pdfProgram()
{
    std::filesystem::path program = programFolder() / "deltascope-gui";
    if (::access(program.c_str(), X_OK) != 0)
        throw Error(program.string(), "a PDF report needs this program, which is not there",
                    "Install the window, or write an .html report");
    return program;
}

std::string pdfReport(std::span<const PairResult> results, const RunInfo& info)
try {
    const Descriptor input(memfd_create("result", MFD_CLOEXEC));
    const Descriptor output(memfd_create("pdf", MFD_CLOEXEC));
    input.write(jsonReport(results, info));
    if (!runFilter(pdfProgram(), input, output))
        throw Error(pdfProgram().string(), "it could not draw the PDF",
                    "See its message above, or write an .html report");
    return std::string(
        asText(FileContent("/proc/self/fd/" + std::to_string(output.number())).bytes()));
} catch (const std::system_error& error) {
    throw Error(pdfProgram().string(), "cannot be run: " + error.code().message(),
                "Check the installation, or write an .html report");
}

} // namespace deltascope::core
