#include "core/io/module.h"

#include "core/io/module_file.h"

namespace deltascope::core {

std::filesystem::path modulePath(std::string_view file)
{
    return (programFolder() / DELTASCOPE_MODULE_FOLDER / file).lexically_normal();
}

std::filesystem::path modulePath(Decoder decoder)
{
    if (decoder == Decoder::OpenExr)
        return modulePath("openexr.so");
    return modulePath(decoder == Decoder::Codecs ? "codecs.so" : "openimageio.so");
}

const Module& openModule(Decoder decoder)
{
    return openModuleFile<Module>(modulePath(decoder));
}

} // namespace deltascope::core
