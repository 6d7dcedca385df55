#include "app/cli/command.h"
#include "app/cli/heap.h"
#include "app/cli/terminal.h"
#include "core/io/file.h"

#include <fmt/core.h>

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace deltascope::cli {

namespace {

/// Becomes the window, so that whoever started us, such as git difftool, waits for it.
[[noreturn]] void openWindow(char** argv)
{
    std::string program = core::programFolder() / "deltascope-gui";
    argv[0] = program.data();
    execv(program.c_str(), argv);
    throw core::Error(program, fmt::format("cannot be started: {}", std::strerror(errno)),
                      "Install the window, or use `deltascope compare`");
}

int run(int argc, char** argv)
{
    const std::array commands{compareCommand(), approveCommand(),   mergeCommand(),
                              statsCommand(),   compositeCommand(), infoCommand()};
    const std::string first = argc > 1 ? argv[1] : "";
    const auto* named = std::ranges::find(commands, first, &Command::name);
    if (named != commands.end() || first == "-h" || first == "--help" || first == "--version") {
        // A closed pipe must give exit code 2, not a signal.
        std::signal(SIGPIPE, SIG_IGN);
        // Only the named command needs its parser set up.
        return parseAndRun(named != commands.end() ? std::span(named, 1)
                                                   : std::span<const Command>(commands),
                           argc, argv);
    }
    // A mistyped command must not leave a CI job waiting on a window.
    if (std::error_code absent;
        argc > 1 && !first.starts_with('-') && !std::filesystem::exists(first, absent))
        throw core::Error(first, "there is no such command or file",
                          "`deltascope --help` lists the commands");
    openWindow(argv);
}

} // namespace

} // namespace deltascope::cli

int main(int argc, char** argv)
{
    using namespace deltascope;
    cli::startHeapOnHugePage();
    // A limit on file sizes is a full disk to us, not a reason to die in the middle of a write.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return cli::run(argc, argv);
    } catch (const kernels::CudaError& error) {
        cli::printError(core::cudaRefusal(error).what());
    } catch (const std::exception& error) {
        cli::printError(error.what());
    }
    return cli::exitError;
}
