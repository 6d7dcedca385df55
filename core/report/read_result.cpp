#include "core/report/report.h"

#include "core/report/json_value.h"

#include "core/base/numbers.h"
#include "core/model/input.h"

#include <fstream>

namespace deltascope::core {

namespace {

using Texts = std::vector<std::string>;

long double exactOf(const ParsedJson& json)
{
    if (!json.is_string())
        return json.get<long double>();
    const std::optional<double> value = parseReal(json.get<std::string>());
    if (!value)
        throw std::invalid_argument("there is text in place of a number");
    return *value;
}

double numberOf(const ParsedJson& json)
{
    return static_cast<double>(exactOf(json));
}

/// A pair lists its figures under "metrics". A channel, and a pair of the first release, has them
/// among its own members.
MetricValues metricsOf(const ParsedJson& json)
{
    MetricValues values;
    for (const Metric& metric : allMetrics()) {
        if (json.contains(metric.name))
            values.emplace(metric.name, numberOf(json.at(metric.name)));
    }
    if (json.contains("metrics")) {
        for (const auto& [name, figure] : json.at("metrics").get_ref<const ParsedJson::object_t&>())
            values[name] = numberOf(figure);
    }
    return values;
}

/// Bounded, so that sums and products of a few of them cannot overflow.
Index countOf(const ParsedJson& json)
{
    return integerOf(json, 0, Index{1} << 48);
}

template <class Pair>
Pair pairOf(const ParsedJson& json)
{
    return {countOf(json.at(0)), countOf(json.at(1))};
}

std::size_t pageOf(const ParsedJson& json, const PairResult& result)
{
    const ParsedJson first = 0;
    return integerOf(json.contains("page") ? json.at("page") : first, 0,
                     std::ssize(result.pages) - 1);
}

Options optionsOf(const Texts& words)
{
    Options options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const OptionSpec* spec = optionNamed(words[i].substr(2));
        if (!spec)
            throw std::invalid_argument("unknown option " + words[i]);
        spec->apply(options, spec->valueName.empty() ? "" : words.at(++i));
    }
    return options;
}

ChannelResult channelOf(const ParsedJson& json)
{
    ChannelResult channel;
    channel.name = json.at("name");
    channel.maxError = numberOf(json.at("max_error"));
    channel.relativeInfNorm = numberOf(json.at("relative_inf_norm"));
    channel.meanError = numberOf(json.at("mean_error"));
    channel.rmsError = numberOf(json.at("rms_error"));
    channel.psnr = numberOf(json.at("psnr"));
    channel.metrics = metricsOf(json);
    return channel;
}

void readImageFigures(const ParsedJson& json, PairResult& result)
{
    for (const ParsedJson& page : json.at("pages"))
        result.pages.push_back({page.value("name", ""), pairOf<Size>(page.at("reference_size")),
                                pairOf<Size>(page.at("test_size")), countOf(page.at("differing"))});
    for (const ParsedJson& entry : json.at("channels")) {
        ChannelResult& channel = result.channels.emplace_back(channelOf(entry));
        channel.page = pageOf(entry, result);
        channel.at = pairOf<Point>(entry.at("at"));
    }
    for (const ParsedJson& entry : json.at("regions")) {
        const Rect box{countOf(entry.at("x")), countOf(entry.at("y")), countOf(entry.at("width")),
                       countOf(entry.at("height"))};
        std::get<ImageDetails>(result.details)
            .regions.push_back({box,
                                pageOf(entry, result),
                                countOf(entry.at("differing")),
                                numberOf(entry.at("max_error")),
                                {box.x, box.y}});
    }
}

Place placeOf(const ParsedJson& json, const char* rowKey, const char* timeKey, const Axis& axis)
{
    const Index row = countOf(json.at(rowKey));
    if (axis.kind == Axis::Kind::Rows)
        return {row, static_cast<double>(row)};
    const ParsedJson& time = json.at(timeKey);
    if (axis.kind == Axis::Kind::Date) {
        const long double nanoseconds = parseDate(time.get<std::string>()).value();
        return {row, static_cast<double>((nanoseconds - axis.origin * 1e9L) / 1e9L)};
    }
    return {row, static_cast<double>(exactOf(time) - axis.origin)};
}

SignalFigures signalOf(const ParsedJson& json, const Axis& axis)
{
    const auto least = [&](const ParsedJson& side) {
        return Extreme{numberOf(side.at("min")), placeOf(side, "min_at", "min_time", axis)};
    };
    const auto greatest = [&](const ParsedJson& side) {
        return Extreme{numberOf(side.at("max")), placeOf(side, "max_at", "max_time", axis)};
    };
    return {json.at("unit"),
            json.at("complex"),
            countOf(json.at("differing")),
            placeOf(json, "at", "time", axis),
            least(json.at("reference")),
            greatest(json.at("reference")),
            least(json.at("test")),
            greatest(json.at("test"))};
}

Axis axisOf(const ParsedJson& json)
{
    Axis axis{json.value("dates", false) ? Axis::Kind::Date : Axis::Kind::Number, json.at("name"),
              json.at("unit")};
    // A date must fit in 64 bits as nanoseconds.
    const Index limit =
        std::numeric_limits<Index>::max() / (axis.kind == Axis::Kind::Date ? 1'000'000'000 : 1);
    if (json.contains("origin"))
        axis.origin = integerOf(json.at("origin"), -limit - 1, limit);
    return axis;
}

void readTraceFigures(const ParsedJson& json, PairResult& result)
{
    auto& details = result.details.emplace<TraceDetails>();
    if (json.contains("axis"))
        details.axis = axisOf(json.at("axis"));
    const ParsedJson none = ParsedJson::array();
    for (const ParsedJson& entry : json.contains("channels") ? json.at("channels") : none) {
        ChannelResult& channel = result.channels.emplace_back(channelOf(entry));
        channel.signal = signalOf(entry, details.axis);
        channel.at = {channel.signal->worst.row, 0};
    }
    const Index signals = std::ssize(result.channels);
    result.pages.push_back({"",
                            {countOf(json.at("reference_rows")), signals},
                            {countOf(json.at("test_rows")), signals},
                            result.differing});
    details.intervalCount = countOf(json.at("interval_count"));
    for (const ParsedJson& entry : json.at("intervals")) {
        const std::size_t channel =
            std::ranges::find(result.channels, entry.at("channel").get<std::string>(),
                              &ChannelResult::name) -
            result.channels.begin();
        std::ignore = result.channels.at(channel);
        details.intervals.push_back({channel, placeOf(entry, "first", "first_time", details.axis),
                                     placeOf(entry, "last", "last_time", details.axis),
                                     numberOf(entry.at("max_error")),
                                     placeOf(entry, "at", "time", details.axis)});
    }
}

void readFigures(const ParsedJson& json, PairResult& result)
{
    result.compared = countOf(json.at("compared"));
    result.differing = countOf(json.at("differing"));
    result.excused = countOf(json.at("excused"));
    result.nonFinite = countOf(json.at("non_finite"));
    result.maxError = numberOf(json.at("max_error"));
    result.relativeInfNorm = numberOf(json.at("relative_inf_norm"));
    result.metrics = metricsOf(json);
    (result.kind == PairKind::Trace ? readTraceFigures : readImageFigures)(json, result);
    if (json.contains("diagnosis")) {
        const ParsedJson& diagnosis = json.at("diagnosis");
        // A later release may know more kinds, whose sentences are still worth showing.
        const auto kind =
            std::ranges::find(diagnosisWords, diagnosis.at("kind").get<std::string>()) -
            diagnosisWords.begin();
        if (kind < std::ssize(diagnosisWords))
            result.diagnosis = {static_cast<Diagnosis::Kind>(kind), diagnosis.at("sentence")};
        else
            result.notes.push_back(diagnosis.at("sentence"));
    }
    if (json.contains("suggestion"))
        result.suggestion = optionsOf(json.at("suggestion"));
}

PairResult resultOf(const ParsedJson& json, Memory backend)
{
    PairResult result;
    result.name = json.at("name");
    result.reference = sideFromText(json.at("reference"));
    result.test = sideFromText(json.at("test"));
    result.baseline = json.value("baseline", "");
    result.referenceHash = json.value("reference_hash", "");
    result.testHash = json.value("test_hash", "");
    for (const std::string& hash : {result.referenceHash, result.testHash}) {
        if (hash.find_first_not_of("0123456789abcdef") != std::string::npos)
            throw std::invalid_argument("a hash is not hexadecimal");
    }
    result.kind = valueNamed(json.at("kind"), allKinds);
    result.backend = backend;
    result.verdict = valueNamed(json.at("verdict"), allVerdicts);
    result.reasons = json.at("reasons");
    result.notes = json.at("notes");
    result.options = optionsOf(json.at("options"));
    result.review = reviewOf(json);
    if (json.contains("compared"))
        readFigures(json, result);
    return result;
}

RunInfo infoOf(const ParsedJson& json)
{
    RunInfo info{json.value("reference_folder", ""),
                 json.value("test_folder", ""),
                 json.contains("skipped") ? countOf(json.at("skipped")) : 0,
                 json.value("time", timestamp()),
                 {},
                 json.value("directory", "")};
    if (json.contains("shard")) {
        const ParsedJson& shard = json.at("shard");
        info.shard = {countOf(shard.at("index")), countOf(shard.at("count")), shard.at("suite")};
        if (info.shard->index < 1 || info.shard->index > info.shard->count)
            throw std::out_of_range("the shard's index is out of range");
    }
    return info;
}

} // namespace

bool isResultFile(const std::filesystem::path& path)
{
    if (std::error_code absent; !is_regular_file(path, absent))
        return false;
    std::string start(4096, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
    return first != std::string::npos && start[first] == '{' &&
           start.find("\"format\"") != std::string::npos &&
           start.find("\"backend\"") != std::string::npos;
}

RunResult parseResult(const std::filesystem::path& path)
{
    RunResult run;

    readJsonFile(path, resultFormat, "Deltascope result", [&](const ParsedJson& json) {
        const Memory backend =
            valueNamed(json.at("backend"), std::array{Memory::Host, Memory::Device});
        run.info = infoOf(json);

        for (const ParsedJson& pair : json.at("pairs"))
            run.pairs.push_back(resultOf(pair, backend));
        for (const Verdict verdict : allVerdicts) {
            if (json.at("summary").at(std::string(nameOf(verdict))) !=
                std::ranges::count(run.pairs, verdict, &PairResult::verdict))
                throw std::invalid_argument("its summary does not count its pairs");
        }
    });

    return run;
}

} // namespace deltascope::core
