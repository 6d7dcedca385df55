#include "core/base/exact.h"
#include "core/model/input.h"
#include "core/model/tools.h"
#include "core/report/result_members.h"

#include <cmath>

namespace deltascope::core {

namespace {

/// JSON has no NaN or Inf, and whole numbers read better without ".0".
Json number(Exact value)
{
    if (value.isNan())
        return "nan";
    if (std::isinf(static_cast<double>(value)))
        return value > 0 ? "inf" : "-inf";
    // Long integers are written in full where a double would round them.
    const bool rounds = value.rest() != 0 && value >= -0x1p63 && value < 0x1p64;
    if (value.isWhole() && (value.magnitude() < 0x1p53 || rounds))
        return value < 0 ? Json(static_cast<std::int64_t>(value))
                         : Json(static_cast<std::uint64_t>(value));
    return static_cast<double>(value);
}

template <class T>
Json toJson(const T& value)
{
    if constexpr (std::is_same_v<T, Options>)
        return toArguments(value);
    else if constexpr (std::is_same_v<T, std::optional<std::string>>)
        return value ? Json(*value) : Json();
    else if constexpr (std::is_floating_point_v<T>)
        return number(value);
    else if constexpr (std::is_same_v<T, Point>)
        return std::array{value.x, value.y};
    else if constexpr (std::is_same_v<T, Size>)
        return std::array{value.width, value.height};
    else if constexpr (std::is_same_v<T, Rect>)
        return std::array{value.x, value.y, value.width, value.height};
    else if constexpr (std::is_same_v<T, Axis>)
        return {{"name", value.name},
                {"unit", value.unit},
                {"dates", value.kind == Axis::Kind::Date},
                {"origin", value.origin},
                {"step", value.step}};
    else
        return value;
}

/// See result_members.h.
struct Writer {
    using Key = const std::string&;

    void operator()(Key key, const auto& value) const { json[key] = toJson(value); }
    void derived(Key key, Index value) const { json[key] = value; }
    Writer operator[](Key key) const { return {json[key]}; }
    static bool has(Key /*key*/, bool written) { return written; }
    static auto& held(const auto& optional) { return *optional; }
    void word(Key key, auto value, const auto& /*all*/) const { json[key] = nameOf(value); }
    void side(Key key, const std::string& path) const { exact(key, sideText(path)); }

    /// Scripts expect strings, so what is not UTF-8 is repeated as bytes in a member of its own.
    void exact(Key key, const std::string& text) const
    {
        json[key] = text;
        if (Json bytes = pathJson(text); !bytes.is_string())
            json[key + "_bytes"] = std::move(bytes);
    }

    void exact(Key key, const Options& options) const
    {
        const std::vector<std::string> arguments = toArguments(options);
        Json words = Json::array();
        std::ranges::transform(arguments, std::back_inserter(words), pathJson);
        json[key] = arguments;
        if (words != json[key])
            json[key + "_bytes"] = std::move(words);
    }

    void operator()(Key key, const MetricValues& values) const
    {
        json[key] = Json::object();
        for (const auto& [name, value] : values)
            json[key][name] = number(value);
    }

    void list(Key key, const auto& items, const auto& each) const
    {
        Json& entries = json[key] = Json::array();
        for (const auto& item : items)
            each(Writer{entries.emplace_back()}, item);
    }

    void figure(std::string_view name, const MetricValues& values) const
    {
        if (const auto found = values.find(name); found != values.end())
            json[found->first] = number(found->second);
    }

    void position(Key key, const Axis& axis, Place place) const
    {
        if (axis.kind == Axis::Kind::Date)
            json[key] = exactText(axis, place.position);
        else if (axis.kind == Axis::Kind::Number)
            json[key] = number(Exact(axis.origin) + place.position);
    }

    void channel(Key key, const PairResult& result, std::size_t index) const
    {
        json[key] = result.channels[index].name;
    }

    void details(const PairResult& result) const
    {
        if (result.kind == PairKind::Trace)
            traceMembers(*this, result, result.pages.front(), result.trace());
        else
            imageMembers(*this, result, result.image());
        if (result.diagnosis)
            json["diagnosis"] = {
                {"kind", diagnosisWords.at(static_cast<std::size_t>(result.diagnosis->kind))},
                {"sentence", result.diagnosis->sentence}};
    }

    Json& json;
};

} // namespace

std::string jsonReport(std::span<const PairResult> results, const RunInfo& info)
{
    Json header{
        {"format", resultFormat}, {"version", version()}, {"backend", nameOf(backendOf(results))}};
    runMembers(Writer{header}, info);
    for (const Verdict verdict : allVerdicts)
        header["summary"][nameOf(verdict)] =
            std::ranges::count(results, verdict, &PairResult::verdict);
    // Pair by pair, and in a large suite one to a line: a whole tree would take ten times the room.
    std::string text = jsonText(header, 2);
    text.replace(text.rfind('\n'), std::string::npos, ",\n  \"pairs\": [");
    for (const PairResult& result : results) {
        Json pair;
        pairMembers(Writer{pair}, result);
        addReview(result.review, pair);
        text += &result == results.data() ? "\n    " : ",\n    ";
        for (const char letter : jsonText(pair, results.size() > 100 ? -1 : 2)) {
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
        const auto placeOf = [&](Point at) { return channel.isSignal ? Json(at.x) : toJson(at); };
        Json& entry = json["channels"].emplace_back();
        entry["name"] = channel.name;
        if (channel.page)
            entry["page"] = *channel.page;
        entry["count"] = channel.count;
        entry["min"] = number(channel.min);
        entry["min_at"] = placeOf(channel.minAt);
        entry["max"] = number(channel.max);
        entry["max_at"] = placeOf(channel.maxAt);
        if (!channel.minText.empty()) {
            entry["min_text"] = channel.minText;
            entry["max_text"] = channel.maxText;
        }
    }
    return jsonText(json, 2) + '\n';
}

} // namespace deltascope::core
