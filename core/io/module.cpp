#include "core/io/module.h"

#include <fmt/core.h>

#include <dlfcn.h>

namespace deltascope::core {

std::filesystem::path modulePath(Decoder decoder)
{
    const char* file = decoder == Decoder::Codecs ? "codecs.so" : "openimageio.so";
    return (programFolder() / DELTASCOPE_MODULE_FOLDER / file).lexically_normal();
}

const Module& openModule(Decoder decoder)
{
    auto* library = dlopen(modulePath(decoder).c_str(), RTLD_LAZY | RTLD_LOCAL);
    const auto* module =
        library ? static_cast<const Module*>(dlsym(library, "deltascopeModule")) : nullptr;
    if (!module)
        throw DecodeError(fmt::format("the module for its format does not open ({})", dlerror()),
                          "Install Deltascope again, with its libraries");
    return *module;
}

} // namespace deltascope::core
