#include "core/report/report.h"
#include "core/tools/statistics.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace deltascope::core {

namespace {

using Json = nlohmann::ordered_json;

constexpr int formatVersion = 1;

/// JSON has no NaN or Inf, and whole numbers read better without ".0".
Json number(double value)
{
    if (std::isnan(value))
        return "nan";
    if (std::isinf(value))
        return value > 0 ? "inf" : "-inf";
    if (value == std::trunc(value) && std::abs(value) < 0x1p53)
        return static_cast<std::int64_t>(value);
    return value;
}

Json pairOf(Index first, Index second)
{
    return std::array{first, second};
}

std::string_view nameOf(Diagnosis::Kind kind)
{
    constexpr std::array names{"non_finite",    "rows_inserted",    "rows_removed", "size_change",
                               "hidden_colour", "alpha_only",       "offset",       "rounding",
                               "gain",          "channels_swapped", "flipped",      "moved",
                               "antialiasing"};
    return names.at(static_cast<std::size_t>(kind));
}

Json toJson(const ChannelResult& channel, bool paged)
{
    Json json;
    json["name"] = channel.name;
    if (paged)
        json["page"] = channel.page;
    json["max_error"] = number(channel.maxError);
    json["at"] = pairOf(channel.at.x, channel.at.y);
    json["relative_inf_norm"] = number(channel.relativeInfNorm);
    json["mean_error"] = number(channel.meanError);
    json["rms_error"] = number(channel.rmsError);
    json["psnr"] = number(channel.psnr);
    if (channel.ssim)
        json["ssim"] = number(*channel.ssim);
    return json;
}

Json toJson(const Region& region, bool paged)
{
    Json json;
    if (paged)
        json["page"] = region.page;
    json["x"] = region.box.x;
    json["y"] = region.box.y;
    json["width"] = region.box.width;
    json["height"] = region.box.height;
    json["differing"] = region.differing;
    json["max_error"] = number(region.maxError);
    return json;
}

Json toJson(const PageSummary& page, bool paged)
{
    Json json;
    if (paged)
        json["name"] = page.name;
    json["reference_size"] = pairOf(page.referenceSize.width, page.referenceSize.height);
    json["test_size"] = pairOf(page.testSize.width, page.testSize.height);
    json["differing"] = page.differing;
    return json;
}

template <class T>
Json listOf(const std::vector<T>& items, bool paged)
{
    Json list = Json::array();
    for (const T& item : items)
        list.push_back(toJson(item, paged));
    return list;
}

void addFigures(const PairResult& result, Json& json)
{
    const bool paged = !result.pages.front().name.empty();
    json["compared"] = result.compared;
    json["differing"] = result.differing;
    json["excused"] = result.excused;
    json["non_finite"] = result.nonFinite;
    json["max_error"] = number(result.maxError);
    json["relative_inf_norm"] = number(result.relativeInfNorm);
    if (result.ssim)
        json["ssim"] = number(*result.ssim);
    json["pages"] = listOf(result.pages, paged);
    json["channels"] = listOf(result.channels, paged);
    json["regions"] = listOf(result.regions, paged);
    if (result.diagnosis) {
        json["diagnosis"]["kind"] = nameOf(result.diagnosis->kind);
        json["diagnosis"]["sentence"] = result.diagnosis->sentence;
    }
    if (result.suggestion)
        json["suggestion"] = toArguments(*result.suggestion);
}

Json toJson(const PairResult& result)
{
    Json json;
    json["name"] = result.name;
    json["reference"] = result.reference;
    json["test"] = result.test;
    json["kind"] = nameOf(result.kind);
    json["verdict"] = nameOf(result.verdict);
    json["reasons"] = result.reasons;
    json["notes"] = result.notes;
    json["options"] = toArguments(result.options);
    // A pair that was not compared has no figures, rather than zeros that look like a pass.
    if (!result.pages.empty())
        addFigures(result, json);
    return json;
}

std::string textOf(const Json& json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

std::string jsonReport(std::span<const PairResult> results)
{
    Json json;
    json["format"] = formatVersion;
    json["version"] = version();
    json["backend"] = nameOf(backendOf(results));
    for (const Verdict verdict : allVerdicts)
        json["summary"][nameOf(verdict)] =
            std::ranges::count(results, verdict, &PairResult::verdict);
    json["pairs"] = Json::array();
    for (const PairResult& result : results)
        json["pairs"].push_back(toJson(result));
    return textOf(json);
}

std::string jsonStatistics(std::span<const ChannelStatistics> channels)
{
    Json json;
    json["format"] = formatVersion;
    for (const ChannelStatistics& channel : channels) {
        Json& entry = json["channels"].emplace_back();
        entry["name"] = channel.name;
        if (channel.page)
            entry["page"] = *channel.page;
        entry["count"] = channel.count;
        entry["min"] = number(channel.min);
        entry["min_at"] = pairOf(channel.minAt.x, channel.minAt.y);
        entry["max"] = number(channel.max);
        entry["max_at"] = pairOf(channel.maxAt.x, channel.maxAt.y);
    }
    return textOf(json);
}

} // namespace deltascope::core
