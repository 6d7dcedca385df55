#include "core/data/text.h"
#include "core/report/report.h"

#include <kainjow/mustache.hpp>

extern "C" {
#include <b64/cencode.h>
}

namespace deltascope::core {

namespace {

namespace mustache = kainjow::mustache;
using Data = mustache::data;

constexpr const char* pageTemplate =
#include "report_template.inc"
    ;

std::string base64(const std::string& bytes)
{
    std::string text(2 * bytes.size() + 8, '\0');
    base64_encodestate state{};
    base64_init_encodestate(&state);
    int length =
        base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    length += base64_encode_blockend(text.data() + length, &state);
    text.resize(length);
    return text;
}

Data fields(std::initializer_list<std::pair<const char*, std::string>> values)
{
    Data data;
    for (const auto& [name, value] : values)
        data.set(name, value);
    return data;
}

/// Sets a list, and "has-NAME" for the markup around it.
template <class Items, class Convert>
void setList(Data& data, const std::string& name, const Items& items, const Convert& convert)
{
    Data list(Data::type::list);
    for (const auto& item : items)
        list.push_back(convert(item));
    data.set("has-" + name, !list.is_empty_list());
    data.set(name, list);
}

/// An empty text leaves its section out.
Data optionalText(const std::string& text)
{
    return text.empty() ? Data(false) : fields({{"text", text}});
}

Data picturesData(const Pictures& pictures)
{
    return fields({{"x", std::to_string(pictures.area.x)},
                   {"y", std::to_string(pictures.area.y)},
                   {"area-width", std::to_string(pictures.area.width)},
                   {"area-height", std::to_string(pictures.area.height)},
                   {"width", std::to_string(pictures.size.width)},
                   {"height", std::to_string(pictures.size.height)},
                   {"reference-png", base64(pictures.reference)},
                   {"test-png", base64(pictures.test)},
                   {"difference-png", base64(pictures.difference)}});
}

Data channelData(const PairResult& result, const ChannelResult& channel)
{
    return fields({{"name", labelOf(result, channel)},
                   {"state", channel.maxError > 0 ? "changed" : "same"},
                   {"max-error", figureText(channel.maxError)},
                   {"at", channel.maxError > 0 ? toText(channel.at) : ""},
                   {"norm", figureText(channel.relativeInfNorm)},
                   {"mean", figureText(channel.meanError)},
                   {"rms", figureText(channel.rmsError)},
                   {"psnr", figureText(channel.psnr)}});
}

Data regionData(const PairResult& result, const Region& region)
{
    // Region 1's crop is the picture after the overview, and so on.
    const std::size_t number = &region - result.regions.data() + 1;
    Data data = fields({{"number", std::to_string(number)},
                        {"page", result.pages[region.page].name},
                        {"box", toText(region.box)},
                        {"left", std::to_string(region.box.x)},
                        {"top", std::to_string(region.box.y)},
                        {"box-width", std::to_string(region.box.width)},
                        {"box-height", std::to_string(region.box.height)},
                        {"differing", countText(region.differing)},
                        {"max-error", figureText(region.maxError)}});
    data.set("outlined", !result.pictures.empty() && result.pictures.front().page == region.page);
    data.set("crop",
             number < result.pictures.size() ? picturesData(result.pictures[number]) : Data(false));
    return data;
}

Data figuresData(const PairResult& result)
{
    Data data = fields({{"differing", countText(result.differing)},
                        {"share", shareText(result.differing, result.compared)},
                        {"compared", countText(result.compared)},
                        {"excused", countText(result.excused)},
                        {"max-error", figureText(result.maxError)},
                        {"norm", figureText(result.relativeInfNorm)}});
    data.set("ssim", optionalText(result.ssim ? ssimText(*result.ssim) : ""));
    data.set("overview", result.pictures.empty() ? Data(false) : picturesData(result.pictures[0]));
    setList(data, "channels", result.channels,
            [&](const ChannelResult& channel) { return channelData(result, channel); });
    setList(data, "regions", result.regions,
            [&](const Region& region) { return regionData(result, region); });
    return data;
}

Data pairData(const PairResult& result)
{
    Data data = fields({{"name", result.name},
                        {"reference", result.reference},
                        {"test", result.test},
                        {"verdict", std::string(nameOf(result.verdict))}});
    setList(data, "reasons", result.reasons, optionalText);
    setList(data, "notes", result.notes, optionalText);
    data.set("options", optionalText(shellLine(toArguments(result.options))));
    data.set("painted", result.options.maskPixels != nullptr);
    data.set("diagnosis", optionalText(result.diagnosis ? result.diagnosis->sentence : ""));
    data.set("suggestion",
             optionalText(result.suggestion ? shellLine(toArguments(*result.suggestion)) : ""));
    data.set("figures", result.pages.empty() ? Data(false) : figuresData(result));
    return data;
}

} // namespace

std::string htmlReport(std::span<const PairResult> results, const RunInfo& /*info*/)
{
    Data data = fields({{"version", std::string(version())},
                        {"time", timestamp()},
                        {"backend", std::string(nameOf(backendOf(results)))}});
    setList(data, "summary", allVerdicts, [&](Verdict verdict) {
        const auto count = std::ranges::count(results, verdict, &PairResult::verdict);
        return fields({{"verdict", std::string(nameOf(verdict))},
                       {"count", countText(count)},
                       {"state", count == 0 ? "none" : "some"}});
    });
    setList(data, "pairs", results, pairData);
    return mustache::mustache(pageTemplate).render(data);
}

} // namespace deltascope::core
