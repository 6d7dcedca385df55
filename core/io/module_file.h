#pragma once

#include "core/data/error.h"

#include <dlfcn.h>

#include <filesystem>

namespace deltascope::core {

/// Where the module with this file name is, relative to the program.
[[nodiscard]] std::filesystem::path modulePath(std::string_view file);

/// What the module exports as deltascopeModule. Throws DecodeError. It is never closed.
template <class Exports>
[[nodiscard]] const Exports& openModuleFile(const std::filesystem::path& path)
{
    auto* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    const auto* exports =
        library ? static_cast<const Exports*>(dlsym(library, "deltascopeModule")) : nullptr;
    if (!exports)
        throw DecodeError(std::string("the module for its format does not open (") + dlerror() +
                              ")",
                          "Install Deltascope again, with its libraries");
    return *exports;
}

} // namespace deltascope::core
