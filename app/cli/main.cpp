#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/base/machine.h"
#include "core/base/process.h"

#include <array>

namespace deltascope::cli {

namespace {

/// Becomes the window, so that whoever started us, such as git difftool, waits for it.
[[noreturn]] void openWindow(char** argv)
{
    const std::string program = core::installedFolder() / "deltascope-gui";
    try {
        core::becomeProgram(program, argv);
    } catch (const std::system_error& error) {
        throw core::Error(program, "cannot be started: " + error.code().message(),
                          "Install the window, or use `deltascope compare`");
    }
}

int runProgram(int argc, char** argv)
{
    const std::array commands{compareCommand(), approveCommand(),   rejectCommand(), mergeCommand(),
                              statsCommand(),   compositeCommand(), infoCommand()};
    const std::string first = argc > 1 ? argv[1] : "";
    const auto* named = std::ranges::find(commands, first, &Command::name);
    if (named != commands.end() || first == "-h" || first == "--help" || first == "--version") {
        core::surviveFailedWrites();
        return named != commands.end() ? parseAndRun(*named, argc, argv)
                                       : describeProgram(commands, argc, argv);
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
    core::startHeapOnHugePage();

    try {
        return cli::runProgram(argc, argv);
    } catch (const kernels::CudaError& error) {
        cli::printError(core::cudaRefusal(error).what());
    } catch (const std::exception& error) {
        cli::printError(error.what());
    }
    return cli::exitError;
}
