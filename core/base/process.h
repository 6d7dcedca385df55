#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

namespace deltascope::core {

/// The folder of the program, or of the shared library, that this code was linked into.
[[nodiscard]] std::filesystem::path installedFolder();

/// Code that would slow every start lives in modules, which are opened on first need.
[[nodiscard]] std::filesystem::path modulePath(std::string_view name);

/// What every module's exports derive from. A module names its own `deltascopeModule`.
struct ModuleExports {};

/// Throws DecodeError. The module is never closed.
[[nodiscard]] const ModuleExports& exportsOfModule(std::string_view name);

template <std::derived_from<ModuleExports> Exports>
[[nodiscard]] const Exports& openModule(std::string_view name)
{
    return static_cast<const Exports&>(exportsOfModule(name));
}

/// Gives the program `input` and returns its output, or nothing if it failed. The program ends
/// when this process does, however that happens. Throws std::system_error.
[[nodiscard]] std::optional<std::string> runFilter(std::string program, std::string argument,
                                                   std::string_view input);

/// Replaces this process, whose arguments the program inherits. Throws std::system_error.
[[noreturn]] void becomeProgram(std::string program, char** argv);

/// From now on a closed pipe, or a limit on file sizes, fails a write and does not end the process.
void surviveFailedWrites();

/// From now on Ctrl-C and its like end the process only between two writes. Call it before any
/// thread starts.
void finishWritesOnSignals();

[[nodiscard]] bool isTerminal(std::FILE* stream);

} // namespace deltascope::core
