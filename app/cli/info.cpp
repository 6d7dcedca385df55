#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/io/module.h"
#include "core/report/report.h"
#include "core/trace/read_trace.h"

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

std::string moduleText(core::Decoder decoder)
try {
    std::ignore = core::openModule(decoder);
    return core::modulePath(decoder).string();
} catch (const core::DecodeError& error) {
    return fmt::format("unavailable: {}", error.what());
}

int run()
{
    print(fmt::format("Deltascope {}\n"
                      "  CPU back end   SIMD target {}, {}\n"
                      "  CUDA back end  {}\n"
                      "  Image formats  {}\n"
                      "                 and, by extension, OpenImageIO's other still formats\n"
                      "  Trace formats  {}\n"
                      "  Modules        {}\n"
                      "                 {}\n"
                      "                 {}\n",
                      core::version(), kernels::simdTarget(),
                      core::countText(std::thread::hardware_concurrency(), "thread"), cudaText(),
                      core::joined(core::imageFormatNames()),
                      core::joined(core::traceFormatNames()), moduleText(core::Decoder::Codecs),
                      moduleText(core::Decoder::OpenExr), moduleText(core::Decoder::OpenImageIo)));
    return 0;
}

} // namespace

Command infoCommand()
{
    return {"info", "Show the version, the back ends and the formats", "", {}, run};
}

} // namespace deltascope::cli
