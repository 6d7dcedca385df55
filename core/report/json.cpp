#include "core/model/input.h"
#include "core/model/tools.h"
#include "core/report/json_value.h"
#include "core/report/report.h"

#include <cmath>

namespace deltascope::core {

namespace {

/// JSON has no NaN or Inf, and whole numbers read better without ".0".
Json number(long double value)
{
    if (std::isnan(value))
        return "nan";
    if (std::isinf(value))
        return value > 0 ? "inf" : "-inf";
    // Long integers are written in full where a double would round them.
    const bool rounds = static_cast<double>(value) != value && value >= -0x1p63 && value < 0x1p64;
    if (value == std::trunc(value) && (std::abs(value) < 0x1p53 || rounds))
        return value < 0 ? Json(static_cast<std::int64_t>(value))
                         : Json(static_cast<std::uint64_t>(value));
    return static_cast<double>(value);
}

Json pairOf(Index first, Index second)
{
    return std::array{first, second};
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
    for (const auto& [name, figure] : channel.metrics)
        json[name] = number(figure);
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

/// The time is left out where there is no axis.
void addPlace(Json& json, const std::string& rowKey, const std::string& timeKey, const Axis& axis,
              Place place)
{
    json[rowKey] = place.row;
    if (axis.kind == Axis::Kind::Date)
        json[timeKey] = exactText(axis, place.position);
    else if (axis.kind == Axis::Kind::Number)
        json[timeKey] = number(axis.origin + static_cast<long double>(place.position));
}

Json extremesJson(const Axis& axis, const Extreme& min, const Extreme& max)
{
    Json json;
    json["min"] = number(min.value);
    addPlace(json, "min_at", "min_time", axis, min.at);
    json["max"] = number(max.value);
    addPlace(json, "max_at", "max_time", axis, max.at);
    return json;
}

Json signalJson(const Axis& axis, const ChannelResult& channel)
{
    const SignalFigures& signal = *channel.signal;
    Json json = toJson(channel, false);
    addPlace(json, "at", "time", axis, signal.worst);
    json["unit"] = signal.unit;
    json["complex"] = signal.complex;
    json["differing"] = signal.differing;
    json["reference"] = extremesJson(axis, signal.referenceMin, signal.referenceMax);
    json["test"] = extremesJson(axis, signal.testMin, signal.testMax);
    return json;
}

void addSignals(const PairResult& result, Json& json)
{
    const Axis& axis = result.trace().axis;
    json["reference_rows"] = result.pages.front().referenceSize.width;
    json["test_rows"] = result.pages.front().testSize.width;
    if (axis.kind != Axis::Kind::Rows) {
        json["axis"]["name"] = axis.name;
        json["axis"]["unit"] = axis.unit;
        json["axis"]["dates"] = axis.kind == Axis::Kind::Date;
        json["axis"]["origin"] = axis.origin;
    }
    for (const ChannelResult& channel : result.channels)
        json["channels"].push_back(signalJson(axis, channel));
    json["interval_count"] = result.trace().intervalCount;
    json["intervals"] = Json::array();
    for (const Interval& interval : result.trace().intervals) {
        Json& entry = json["intervals"].emplace_back();
        entry["channel"] = result.channels[interval.channel].name;
        addPlace(entry, "first", "first_time", axis, interval.first);
        addPlace(entry, "last", "last_time", axis, interval.last);
        entry["max_error"] = number(interval.maxError);
        addPlace(entry, "at", "time", axis, interval.worst);
    }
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
    // The first release had SSIM as a field of its own, which scripts still read.
    if (result.metrics.contains("ssim"))
        json["ssim"] = number(result.metrics.at("ssim"));
    json["metrics"] = Json::object();
    for (const auto& [name, figure] : result.metrics)
        json["metrics"][name] = number(figure);
    if (result.kind == PairKind::Trace) {
        addSignals(result, json);
    } else {
        json["pages"] = listOf(result.pages, paged);
        json["channels"] = listOf(result.channels, paged);
        json["regions"] = listOf(result.image().regions, paged);
    }
    if (result.diagnosis) {
        json["diagnosis"]["kind"] =
            diagnosisWords.at(static_cast<std::size_t>(result.diagnosis->kind));
        json["diagnosis"]["sentence"] = result.diagnosis->sentence;
    }
    if (result.suggestion)
        json["suggestion"] = toArguments(*result.suggestion);
}

Json toJson(const PairResult& result)
{
    Json json;
    json["name"] = result.name;
    json["reference"] = sideText(result.reference);
    json["test"] = sideText(result.test);
    for (const auto& [key, value] : {std::pair{"baseline", &result.baseline},
                                     {"reference_hash", &result.referenceHash},
                                     {"test_hash", &result.testHash}}) {
        if (!value->empty())
            json[key] = *value;
    }
    json["kind"] = nameOf(result.kind);
    json["verdict"] = nameOf(result.verdict);
    json["reasons"] = result.reasons;
    json["notes"] = result.notes;
    json["options"] = toArguments(result.options);
    addReview(result.review, json);
    // A pair that was not compared has no figures, rather than zeros that look like a pass.
    if (!result.pages.empty())
        addFigures(result, json);
    return json;
}

Json headerOf(std::span<const PairResult> results, const RunInfo& info)
{
    Json json;
    json["format"] = resultFormat;
    json["version"] = version();
    json["backend"] = nameOf(backendOf(results));
    json["time"] = info.time;
    json["directory"] = info.directory.string();
    json["reference_folder"] = info.referenceFolder.string();
    json["test_folder"] = info.testFolder.string();
    if (info.shard) {
        json["shard"]["index"] = info.shard->index;
        json["shard"]["count"] = info.shard->count;
        json["shard"]["suite"] = info.shard->suite;
    }
    json["skipped"] = info.skipped;
    for (const Verdict verdict : allVerdicts)
        json["summary"][nameOf(verdict)] =
            std::ranges::count(results, verdict, &PairResult::verdict);
    return json;
}

} // namespace

std::string jsonReport(std::span<const PairResult> results, const RunInfo& info)
{
    // Pair by pair, and in a large suite one to a line: a whole tree would take ten times the room.
    std::string text = jsonText(headerOf(results, info), 2);
    text.replace(text.rfind('\n'), std::string::npos, ",\n  \"pairs\": [");
    for (const PairResult& result : results) {
        text += &result == results.data() ? "\n    " : ",\n    ";
        for (const char letter : jsonText(toJson(result), results.size() > 100 ? -1 : 2)) {
            text += letter;
            if (letter == '\n')
                text += "    ";
        }
    }
    return text + "\n  ]\n}\n";
}

std::string jsonStatistics(std::span<const ChannelStatistics> channels)
{
    Json json;
    json["format"] = resultFormat;
    for (const ChannelStatistics& channel : channels) {
        const auto placeOf = [&](Point at) {
            return channel.isSignal ? Json(at.x) : pairOf(at.x, at.y);
        };
        Json& entry = json["channels"].emplace_back();
        entry["name"] = channel.name;
        if (channel.page)
            entry["page"] = *channel.page;
        entry["count"] = channel.count;
        entry["min"] = number(channel.min);
        entry["min_at"] = placeOf(channel.minAt);
        entry["max"] = number(channel.max);
        entry["max_at"] = placeOf(channel.maxAt);
    }
    return jsonText(json, 2) + '\n';
}

} // namespace deltascope::core
