#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "core/io/read_image.h"
#include "core/report/report.h"
#include "core/tools/statistics.h"

#include <fmt/core.h>

namespace deltascope::cli {

namespace {

struct Request {
    std::filesystem::path file;
    std::filesystem::path json;
    core::Backend backend = core::Backend::Auto;
};

std::string tableOf(const std::vector<core::ChannelStatistics>& channels)
{
    // Nine digits tell any two floats apart, and ten show any 32-bit integer.
    const auto sample = [](double value) { return fmt::format("{:.10g}", value); };
    std::vector<Row> rows{{"channel", "count", "min", "at", "max", "at"}};
    for (const core::ChannelStatistics& channel : channels) {
        const std::string page = channel.page ? fmt::format("page {}/", *channel.page + 1) : "";
        rows.push_back({page + channel.name, core::countText(channel.count), sample(channel.min),
                        core::toText(channel.minAt), sample(channel.max),
                        core::toText(channel.maxAt)});
    }
    return table(rows);
}

int run(const Request& request)
{
    protectInputs(request.json, {&request.file, 1});
    const core::Image image = core::readImage(request.file);
    const auto channels = core::statisticsOf(image, request.backend);
    if (!isStandardOutput(request.json)) {
        const core::Page& page = image.pages.front();
        print(fmt::format("{}: {}, {}, {}\n{}", printable(image.name), image.format,
                          core::toText(page.size), nameOf(page.groups.front().type),
                          tableOf(channels)));
    }
    if (!request.json.empty())
        printOrWrite(request.json, core::jsonStatistics(channels));
    return 0;
}

} // namespace

Command statsCommand()
{
    const auto request = std::make_shared<Request>();
    return {"stats",
            "Show each channel's least and greatest sample, and where they first occur",
            "Example:\n  deltascope stats render.exr --json -",
            {{"FILE", "", "An image", intoPath("FILE", request->file), Argument::Count::Required},
             jsonArgument(request->json),
             backendArgument(request->backend)},
            [request] { return run(*request); }};
}

} // namespace deltascope::cli
