#include "core/base/dates.h"
#include "core/base/exact.h"
#include "core/base/numbers.h"
#include "core/model/input.h"
#include "core/report/result_members.h"

namespace deltascope::core {

namespace {

Exact exactOf(const ParsedJson& json)
{
    if (!json.is_string())
        return numberOf(json);
    const std::optional<double> value = parseReal(json.get<std::string>());
    if (!value)
        throw std::invalid_argument("there is text in place of a number");
    return *value;
}

Options optionsOf(const std::vector<std::string>& words)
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

Axis axisOf(const ParsedJson& json)
{
    Axis axis{json.value("dates", false) ? Axis::Kind::Date : Axis::Kind::Number, json.at("name"),
              json.at("unit")};
    // A date must fit in 64 bits as nanoseconds.
    const Index limit =
        std::numeric_limits<Index>::max() / (axis.kind == Axis::Kind::Date ? 1'000'000'000 : 1);
    if (json.contains("origin"))
        axis.origin = integerOf(json.at("origin"), -limit - 1, limit);
    if (json.contains("step"))
        axis.step = static_cast<double>(exactOf(json.at("step")));
    return axis;
}

template <class T>
void readValue(const ParsedJson& json, T& value)
{
    if constexpr (std::is_same_v<T, Options>) {
        value = optionsOf(json);
    } else if constexpr (std::is_same_v<T, Axis>) {
        value = axisOf(json);
    } else if constexpr (std::is_same_v<T, MetricValues>) {
        for (const auto& [name, figure] : json.get_ref<const ParsedJson::object_t&>())
            readValue(figure, value[name]);
    } else if constexpr (std::is_same_v<T, Point> || std::is_same_v<T, Size>) {
        auto& [first, second] = value;
        readValue(json.at(0), first);
        readValue(json.at(1), second);
    } else if constexpr (std::is_same_v<T, Rect>) {
        for (std::size_t i = 0; Index * part : {&value.x, &value.y, &value.width, &value.height})
            readValue(json.at(i++), *part);
    } else if constexpr (std::is_same_v<T, std::optional<std::string>>) {
        value = json.is_null() ? T() : json.get<std::string>();
    } else if constexpr (std::is_floating_point_v<T>) {
        value = static_cast<T>(exactOf(json));
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        // Bounded, so that sums and products of a few of them cannot overflow.
        value = integerOf(json, 0, Index{1} << 48);
    } else {
        value = json.get<T>();
    }
}

/// See result_members.h.
struct Reader {
    using Key = const std::string&;

    void operator()(Key key, auto& value) const { readValue(json.at(key), value); }
    static void derived(Key /*key*/, Index /*value*/) {}
    Reader operator[](Key key) const { return {json.at(key)}; }
    [[nodiscard]] bool has(Key key, bool /*written*/) const { return json.contains(key); }
    static auto& held(auto& optional) { return optional.emplace(); }
    void word(Key key, auto& value, const auto& all) const
    {
        value = valueNamed(json.at(key), all);
    }
    void side(Key key, std::string& path) const { path = sideFromText(pathOf(exactMember(key))); }

    [[nodiscard]] const ParsedJson& exactMember(Key key) const
    {
        return json.at(json.contains(key + "_bytes") ? key + "_bytes" : key);
    }
    void exact(Key key, auto& text) const { text = pathOf(exactMember(key)); }
    void exact(Key key, Options& options) const
    {
        std::vector<std::string> words;
        for (const ParsedJson& word : exactMember(key).get_ref<const ParsedJson::array_t&>())
            words.push_back(pathOf(word));
        options = optionsOf(words);
    }

    void list(Key key, auto& items, const auto& each) const
    {
        for (const ParsedJson& entry : json.at(key))
            each(Reader{entry}, items.emplace_back());
    }

    void figure(std::string_view name, MetricValues& values) const
    {
        if (json.contains(name))
            readValue(json.at(name), values[std::string(name)]);
    }

    void position(Key key, const Axis& axis, Place& place) const
    {
        if (axis.kind == Axis::Kind::Date)
            place.position =
                secondsAfter(axis.origin, parseDate(json.at(key).get<std::string>()).value());
        else
            place.position = static_cast<double>(
                axis.kind == Axis::Kind::Rows ? place.row : exactOf(json.at(key)) - axis.origin);
    }

    void channel(Key key, const PairResult& result, std::size_t& index) const
    {
        index = std::ranges::find(result.channels, json.at(key).get<std::string>(),
                                  &ChannelResult::name) -
                result.channels.begin();
        std::ignore = result.channels.at(index);
    }

    /// With the members of PairResult that the file has no need to repeat.
    void details(PairResult& result) const
    {
        if (result.kind == PairKind::Trace) {
            PageSummary& page =
                result.pages.emplace_back(PageSummary{"", {}, {}, result.differing});
            TraceDetails& details = result.details.emplace<TraceDetails>();
            traceMembers(*this, result, page, details);
            if (!json.contains("merged_intervals"))
                details.merged = details.intervals;
            page.referenceSize.height = page.testSize.height = std::ssize(result.channels);
            for (ChannelResult& channel : result.channels)
                channel.at = {channel.signal->worst.row, 0};
        } else {
            imageMembers(*this, result, std::get<ImageDetails>(result.details));
            for (Region& region : std::get<ImageDetails>(result.details).regions)
                region.at = {region.box.x, region.box.y};
        }
        if (!json.contains("diagnosis"))
            return;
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

    const ParsedJson& json;
};

} // namespace

bool isResultFile(const std::filesystem::path& path)
{
    const std::string start = startOfFile(path, 4096).value_or("");
    const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
    return first != std::string::npos && start[first] == '{' &&
           start.find("\"format\"") != std::string::npos &&
           start.find("\"backend\"") != std::string::npos;
}

RunResult parseResult(const std::filesystem::path& path)
{
    RunResult run;
    run.info.directory.clear();
    readJsonFile(path, resultFormat, "Deltascope result", [&](const ParsedJson& json) {
        const Memory backend =
            valueNamed(json.at("backend"), std::array{Memory::Host, Memory::Device});
        runMembers(Reader{json}, run.info);
        if (const auto& shard = run.info.shard;
            shard && (shard->index < 1 || shard->index > shard->count))
            throw std::out_of_range("the shard's index is out of range");
        Reader{json}.list("pairs", run.pairs, [&](Reader pair, PairResult& result) {
            pairMembers(pair, result);
            result.backend = backend;
            result.review = reviewOf(pair.json);
            std::ignore = checkedHash(result.referenceHash + result.testHash);
        });
        for (const Verdict verdict : allVerdicts) {
            if (json.at("summary").at(std::string(nameOf(verdict))) !=
                std::ranges::count(run.pairs, verdict, &PairResult::verdict))
                throw std::invalid_argument("its summary does not count its pairs");
        }
    });
    return run;
}

} // namespace deltascope::core
