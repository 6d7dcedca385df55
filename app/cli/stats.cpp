#include "app/cli/outputs.h"
#include "app/cli/terminal.h"
#include "core/base/exact.h"
#include "core/engine/kinds.h"
#include "core/image/read/read_image.h"
#include "core/image/tools.h"
#include "core/report/report.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/tools.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::cli {

namespace {

struct StatsArguments {
    std::filesystem::path file;
    std::filesystem::path json;
    core::Options reading;
    core::Backend backend = core::Backend::Auto;
};

std::string tableOf(const std::vector<core::ChannelStatistics>& channels)
{
    // Ten digits tell any two floats apart, and integers are shown in full.
    const auto sample = [](core::Exact value, const std::string& text) {
        if (!text.empty())
            return printable(text);
        return value.isWhole() && value.magnitude() < 0x1p64
                   ? value.text()
                   : fmt::format("{:.10g}", static_cast<double>(value));
    };
    std::vector<Row> rows{
        {channels.front().isSignal ? "signal" : "channel", "count", "min", "at", "max", "at"}};
    for (const core::ChannelStatistics& channel : channels) {
        const auto place = [&](core::Point at) {
            return channel.isSignal ? fmt::format("row {}", at.x) : core::toText(at);
        };
        const std::string page = channel.page ? fmt::format("page {}/", *channel.page + 1) : "";
        rows.push_back({page + channel.name, core::countText(channel.count),
                        sample(channel.min, channel.minText), place(channel.minAt),
                        sample(channel.max, channel.maxText), place(channel.maxAt)});
    }
    return table(rows);
}

std::string headlineOf(const core::Image& image)
{
    const core::Page& page = image.pages.front();
    std::vector<std::string> types;
    for (const core::ChannelGroup& group : page.groups)
        core::addOnce(types, std::string(nameOf(group.type)));
    return fmt::format("{}, {}, {}", image.format, core::toText(page.size),
                       core::joined(types, " and "));
}

std::string headlineOf(const core::Trace& trace)
{
    std::ranges::for_each(trace.notes, printError);
    const std::string axis = trace.axisColumn ? "axis " + trace.columns[*trace.axisColumn].name
                             : trace.rate > 0 ? fmt::format("{} Hz", trace.rate)
                                              : "no axis";
    std::vector<std::string> types;
    for (const core::Signal& signal : trace.signalColumns())
        core::addOnce(types, std::string(signal.words   ? "words"
                                         : signal.dates ? "dates"
                                                        : core::nameOf(signal.samples.type())));
    return fmt::format("{}, {}, {}, {}", trace.format, core::countText(trace.rows(), "row"),
                       core::joined(types, " and "), axis);
}

int runStats(const StatsArguments& request)
{
    protectInputs(request.json, {&request.file, 1});
    if (!request.json.empty())
        core::finishWritesOnSignals();
    const core::Input source(request.file);
    const auto summarise = [&](const auto& content) {
        const auto work = [&](core::Backend backend) { return statisticsOf(content, backend); };
        return std::pair(headlineOf(content),
                         core::withCpuFallback(request.backend, work, printError));
    };
    const auto [headline, channels] =
        kindOf(source, request.reading) == core::PairKind::Trace
            ? summarise(core::readTrace(source, request.reading))
            : summarise(core::readImage(source.inMemory().bytes(), source.name()));
    if (!isStandardOutput(request.json))
        print(fmt::format("{}: {}\n{}", printable(source.name()), printable(headline),
                          tableOf(channels)));
    if (!request.json.empty())
        printOrWrite(request.json, core::jsonStatistics(channels));
    return 0;
}

} // namespace

Command statsCommand()
{
    const auto request = std::make_shared<StatsArguments>();
    Command command{
        "stats",
        "Show each channel's least and greatest sample, and where they first occur",
        "Examples:\n  deltascope stats render.exr --json -\n  deltascope stats "
        "capture.bin --raw 16sc",
        {{"FILE", "", "An image or a trace", intoPath("FILE", request->file), Count::Required},
         jsonArgument(request->json),
         backendArgument(request->backend)},
        [request] { return runStats(*request); }};
    addReadingArguments(command.arguments, request->reading);
    return command;
}

} // namespace deltascope::cli
