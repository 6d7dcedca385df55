#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/image/display/colour_module.h"
#include "core/image/read/format.h"
#include "core/trace/read/read_trace.h"

#include <fmt/core.h>

#include <thread>

namespace deltascope::cli {

namespace {

std::string cudaText()
try {
    const kernels::DeviceInfo device = kernels::probeDevice();
    return fmt::format("{}, compute capability {}.{}, {} GiB", device.name, device.major,
                       device.minor, device.memoryBytes >> 30);
} catch (const kernels::CudaError& error) {
    return fmt::format("unavailable: {}", error.what());
}

std::string moduleText(const std::string& name)
try {
    std::ignore = core::exportsOfModule(name);
    return core::modulePath(name).string();
} catch (const core::DecodeError& error) {
    return fmt::format("{} is unavailable: {}. {}.", name, error.what(), error.remedy());
}

int runInfo()
{
    std::vector<std::string> formats;
    std::vector modules{std::string(core::colourModule)};
    for (const core::Format& format : core::imageFormats()) {
        formats.emplace_back(format.name);
        if (!format.module.empty())
            core::addOnce(modules, std::string(format.module));
    }
    std::ranges::transform(modules, modules.begin(), moduleText);
    print(fmt::format("Deltascope {}\n"
                      "  CPU back end   SIMD target {}, {}\n"
                      "  CUDA back end  {}\n"
                      "  Image formats  {}\n"
                      "                 and, by extension, OpenImageIO's other still formats\n"
                      "  Trace formats  {}\n"
                      "  Modules        {}\n",
                      core::version(), kernels::simdTarget(),
                      core::countText(std::thread::hardware_concurrency(), "thread"), cudaText(),
                      core::joined(formats), core::joined(core::traceFormatNames()),
                      core::joined(modules, "\n                 ")));
    return 0;
}

} // namespace

Command infoCommand()
{
    return {"info", "Show the version, the back ends and the formats", "", {}, runInfo};
}

} // namespace deltascope::cli
