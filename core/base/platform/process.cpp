#include "core/base/process.h"

#include "core/base/error.h"
#include "core/base/file.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

namespace deltascope::core {

std::filesystem::path installedFolder()
{
    static const char anchor = 0;
    Dl_info unused{};
    link_map* object = nullptr;
    dladdr1(&anchor, &unused, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    // The loader has a name for every object but the program itself.
    return (object && *object->l_name != 0 ? std::filesystem::weakly_canonical(object->l_name)
                                           : std::filesystem::read_symlink("/proc/self/exe"))
        .parent_path();
}

std::filesystem::path modulePath(std::string_view name)
{
    return installedFolder().parent_path() / DELTASCOPE_MODULE_FOLDER / (std::string(name) + ".so");
}

const ModuleExports& exportsOfModule(std::string_view name)
{
    auto* library = dlopen(modulePath(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
    const auto* exports =
        library ? static_cast<const ModuleExports*>(dlsym(library, "deltascopeModule")) : nullptr;
    if (exports)
        return *exports;
    const std::string cause =
        "the module for its format does not open (" + std::string(dlerror()) + ")";
    // A portable archive says there what it could not bundle.
    std::string remedy = "Install Deltascope again, with its libraries";
    std::getline(std::ifstream(modulePath(name).replace_extension(".needs")), remedy);
    throw DecodeError(cause, remedy);
}

std::optional<std::string> runFilter(std::string program, std::string argument,
                                     std::string_view input)
{
    const Descriptor in = Descriptor::inMemory();
    const Descriptor out = Descriptor::inMemory();
    in.write(input);
    const std::array<char*, 3> arguments{program.data(), argument.data(), nullptr};
    if (access(program.c_str(), X_OK) != 0)
        throw std::system_error(errno, std::generic_category());
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        // Ctrl-C must reach it, although our own threads block that signal.
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // The parent may have ended before that request was made.
        if (getppid() == parent && dup2(in.number(), STDIN_FILENO) >= 0 &&
            dup2(out.number(), STDOUT_FILENO) >= 0)
            execv(program.c_str(), arguments.data());
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        throw std::system_error(errno, std::generic_category());
    return status == 0 ? std::optional(Descriptor(out.path()).readRest()) : std::nullopt;
}

void becomeProgram(std::string program, char** argv)
{
    argv[0] = program.data();
    execv(program.c_str(), argv);
    throw std::system_error(errno, std::generic_category());
}

void surviveFailedWrites()
{
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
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
        finishWrites();
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
}

bool isTerminal(std::FILE* stream)
{
    return isatty(fileno(stream)) != 0;
}

} // namespace deltascope::core
