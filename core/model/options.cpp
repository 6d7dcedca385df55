#include "core/model/options.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace deltascope::core {

namespace {

using Text = std::string_view;
using Texts = std::vector<std::string>;

constexpr double largest = std::numeric_limits<double>::max();
constexpr Index largestCoordinate = std::numeric_limits<std::int32_t>::max();

/// The whole text as a number from `low` to `high`. Blanks around it do not matter.
template <class T>
std::optional<T> numberIn(std::string_view text, T low, T high)
{
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    text.remove_suffix(text.size() - (text.find_last_not_of(' ') + 1));
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc{} && end == text.end() && value >= low && value <= high)
        return value;
    return std::nullopt;
}

/// A parser of numbers from 0 to `high`. `wanted` says so in its errors.
template <class T>
auto upTo(T high, const std::string& wanted)
{
    return [high, wanted](Text text, Text option) {
        const std::optional<T> value = numberIn<T>(text, 0, high);
        if (!value)
            rejectValue(option, text, wanted);
        return *value;
    };
}

Amount parseCount(std::string_view text, std::string_view option)
{
    const Amount count = parseAmount(text, option);
    // 0.01 is far more likely a ratio copied from another tool than a hundredth of a pixel.
    if (count.percent ? count.value > 100 : count.value != std::trunc(count.value))
        rejectValue(option, text, "a whole number, or a percentage up to 100%");
    return count;
}

AxisAmount parseAxisAmount(Text text, Text option)
{
    const auto [number, unit] = splitQuantity(text);
    const bool percent = unit == "%";
    const auto value = numberIn(number, 0.0, largest);
    if (!value || !(unit.empty() || percent || conversionOf(unit, unit)))
        rejectValue(
            option, text,
            "a number of 0 or more, with a unit or as a percentage, such as 2, 40us or 0.5%");
    return {*value, percent, std::string(percent ? "" : unit)};
}

double parseDecibels(Text text, Text option)
{
    const auto [number, unit] = splitQuantity(text);
    const auto value = numberIn(number, 0.0, largest);
    if (!value || !(unit.empty() || folded(unit) == "db"))
        rejectValue(option, text, "a number of decibels from 0, such as 60");
    return *value;
}

/// An unset shell variable must not switch an option off.
std::string_view parseName(std::string_view text, std::string_view option)
{
    if (text.empty())
        rejectValue(option, text, "a name");
    return text;
}

Texts wordsFor(Alignment /*type*/)
{
    return {"union", "reference", "test"};
}
Texts wordsFor(Interpolation /*type*/)
{
    return {"linear", "hold"};
}
Texts wordsFor(Decimal /*type*/)
{
    return {"auto", "point", "comma"};
}

Texts wordsFor(DateOrder /*type*/)
{
    return {"auto", "dmy", "mdy"};
}

Texts wordsFor(kernels::ToneMapper /*type*/)
{
    return {"aces", "hable", "reinhard"};
}

template <class Enum>
Enum parseWord(Text text, Text option)
{
    return static_cast<Enum>(chooseWord(option, text, wordsFor(Enum{})));
}

Text checkedSpan(Text text, Text option)
{
    if (!parseSpan(text))
        rejectValue(option, text,
                    "A:B with A up to B, as numbers or ISO dates, such as 0.5:2, 1ms:2ms or 10:");
    return text;
}

Text checkedType(Text text, Text option)
{
    return rawTypeNames.at(chooseWord(option, text, {rawTypeNames.begin(), rawTypeNames.end()}));
}

/// Names may hold colons too, so the split is at the first one that an option's name follows.
ChannelRule parseChannelRule(Text text, Text option)
{
    for (auto colon = text.find(':', 1); colon < text.size(); colon = text.find(':', colon + 1)) {
        const std::string_view rest = text.substr(colon + 1);
        const OptionSpec* spec = optionNamed(rest.substr(0, rest.find('=')));
        if (!spec)
            continue;
        if (!spec->canDifferByChannel())
            throw Error("--" + std::string(spec->name), "it cannot differ between channels",
                        "Give it for the whole pair");
        const std::string_view value = rest.substr(std::min(spec->name.size() + 1, rest.size()));
        if (spec->valueName.empty() && !value.empty())
            break;
        Options trial;
        spec->apply(trial, value);
        return {std::string(text.substr(0, colon)), std::string(spec->name), std::string(value)};
    }
    rejectValue(option, text, "NAME:OPTION=VALUE or NAME:FLAG, such as Z:abs=0.5");
}

template <class T>
std::string spelling(const T& value)
{
    if constexpr (std::is_same_v<T, ChannelRule>)
        return value.channel + ':' + value.option + (value.value.empty() ? "" : '=' + value.value);
    else if constexpr (std::is_enum_v<T>)
        return wordsFor(value).at(static_cast<std::size_t>(value));
    else if constexpr (requires { value.has_value(); })
        return spelling(*value);
    else if constexpr (std::is_arithmetic_v<T>)
        return std::is_same_v<T, bool> ? "" : fmt::format("{}", value);
    else if constexpr (std::is_convertible_v<T, std::string>)
        return value;
    else
        return toText(value);
}

/// The row of the option that sets `member` to `parse(text, "--name")`, or adds that to a list.
template <class T, class Parse>
OptionSpec row(T Options::* member, Text name, Text valueName, const Parse& parse, Text help,
               AppliesTo appliesTo = AppliesTo::Both)
{
    constexpr bool isList = requires(T list) { list.emplace_back(); };
    const auto apply = [=](Options& options, Text text) {
        if constexpr (isList)
            (options.*member).emplace_back(parse(text, fmt::format("--{}", name)));
        else
            options.*member = parse(text, fmt::format("--{}", name));
    };
    const auto values = [member](const Options& options) {
        static const Options defaults;
        Texts texts;
        if constexpr (isList)
            std::ranges::transform(options.*member, std::back_inserter(texts),
                                   spelling<typename T::value_type>);
        else if (options.*member != defaults.*member)
            texts.push_back(spelling(options.*member));
        return texts;
    };
    return {name, valueName, help, isList, apply, values, appliesTo};
}

OptionSpec forReading(OptionSpec spec, AppliesTo appliesTo = AppliesTo::Traces)
{
    spec.appliesTo = appliesTo;
    spec.affectsReading = true;
    return spec;
}

double parsePixelsPerDegree(Text text, Text option)
{
    using namespace kernels;
    const auto value = numberIn(text, leastPixelsPerDegree, mostPixelsPerDegree);
    if (!value)
        rejectValue(
            option, text,
            fmt::format("a number from {} to {}", leastPixelsPerDegree, mostPixelsPerDegree));
    return *value;
}

/// `first` is the first row that the option limits.
void applyLimit(const Metric& first, Options& options, Text text)
{
    const std::string option = fmt::format("--{}", first.limitOption);
    const Metric* metric = &first;
    if (const auto sign = text.find('='); !first.statistic.empty() && sign != Text::npos) {
        Texts statistics;
        for (const Metric& relative : first.relatives())
            statistics.emplace_back(relative.statistic);
        metric = &first.relatives()[chooseWord(option, text.substr(0, sign), statistics)];
        text.remove_prefix(sign + 1);
    }
    // Without its sign, 0.5 could be a fraction or a percentage.
    const bool marked = first.percent && text.ends_with('%');
    const auto limit = numberIn(text.substr(0, text.size() - (marked ? 1 : 0)), 0.0, first.highest);
    if (!limit || (first.percent && !marked && *limit > 0))
        rejectValue(option, text,
                    fmt::format(fmt::runtime(first.percent ? "a percentage up to {}%, such as 0.5%"
                                                           : "a number from 0 to {}"),
                                first.highest));
    options.limits[std::string(metric->name)] = *limit;
}

OptionSpec limitSpec(const Metric& first)
{
    const auto values = [&first](const Options& options) {
        Texts texts;
        for (const auto& [metric, limit] : listed(options.limits)) {
            if (metric->limitOption == first.limitOption)
                texts.push_back((metric == &first ? "" : fmt::format("{}=", metric->statistic)) +
                                toText(Amount{limit, metric->percent}));
        }
        return texts;
    };
    const bool several = !first.statistic.empty();
    const Text value = first.percent ? "P%" : "X";
    return {first.limitOption,
            several ? "[STAT=]X" : value,
            first.limitHelp,
            several,
            [&first](Options& to, Text text) { applyLimit(first, to, text); },
            values,
            AppliesTo::Images};
}

const std::vector<OptionSpec> specs = [] {
    using enum AppliesTo;
    using O = Options;
    const auto flag = [](Text, Text) { return true; };
    const auto factor = upTo(largest, "a fraction of 0 or more, such as 0.01 for 1%");
    std::vector<OptionSpec> all{
        row(&O::abs, "abs", "X|P%", parseAmount,
            "Allow this error, in the errors' units or as a share of full scale"),
        row(&O::rel, "rel", "X", factor, "Allow this fraction of each reference sample"),
        row(&O::relInf, "rel-inf", "X", factor,
            "Allow this fraction of the channel's largest reference sample"),
        row(&O::maxDiffering, "max-differing", "N|P%", parseCount,
            "Allow this many pixels or rows to differ"),
        row(&O::maxError, "max-error", "X|P%", parseAmount,
            "Fail if any sample is off by more than this, whatever else is allowed"),
        row(&O::channels, "channel", "NAME", parseName, "Compare only this channel or signal"),
        forReading(row(&O::map, "map", "REFERENCE=TEST", parseNameMap,
                       "Pair channels or signals whose names differ; a * carries over"),
                   Both),
        row(&O::mask, "mask", "FILE", parseName,
            "Compare only where this file is not black, transparent or zero"),
        row(&O::roi, "roi", "X,Y,W,H", parseBox, "Compare only inside this box", Images),
        row(&O::ignore, "ignore", "X,Y,W,H", parseBox, "Do not compare inside this box", Images),
        row(&O::ignoreHidden, "ignore-hidden", "", flag,
            "Excuse colour where both images are fully transparent", Images),
        row(&O::yiq, "yiq", "T", upTo(1.0, "a number from 0 to 1"),
            "Excuse colours within pixelmatch's perceptual threshold, 0 to 1", Images),
        row(&O::deltaE, "delta-e", "T", upTo(largest, "a number of 0 or more, such as 2"),
            "Excuse colours within this CIEDE2000, where 1 is barely visible", Images),
        row(&O::ignoreAntialiasing, "ignore-antialiasing", "", flag,
            "Excuse anti-aliased edges, as pixelmatch does", Images),
        row(&O::pixelsPerDegree, "ppd", "X", parsePixelsPerDegree,
            "The pixels in one degree of view, for FLIP; 67 by default", Images),
        row(&O::toneMapper, "tone-mapper", "aces|hable|reinhard", parseWord<kernels::ToneMapper>,
            "How FLIP shows floats; aces by default", Images),
        row(&O::shift, "shift", "N", upTo(maxShift, fmt::format("0 to {} pixels", maxShift)),
            "Excuse pixels that have a match within N pixels, both ways round", Images),
        row(&O::allowMoves, "allow-moves", "", flag, "Excuse content that only moved", Images),
        row(&O::sizeSlack, "size-slack", "N", upTo(largestCoordinate, "a number of pixels"),
            "Allow width and height to differ by N pixels", Images),
        row(&O::alsoAccept, "also-accept", "FILE", parseName,
            "Accept values between the reference and this file"),
        row(&O::allowFlaky, "allow-flaky", "", flag,
            "Pass a screenshot that failed and then passed on a retry"),
        row(&O::samplesOnly, "samples-only", "", flag,
            "Only note a change of scale, units, timing or the like, and leave overscan out"),
        row(&O::channelRules, "per-channel", "NAME:OPTION=VALUE", parseChannelRule,
            "Give an option to the matching channels or signals only"),
        row(&O::timeTol, "time-tol", "X|P%", parseAxisAmount,
            "Allow this distance along the axis, such as 2ms, or this share of the reference's "
            "span",
            Traces),
        row(&O::maxDelay, "max-delay", "X|P%", parseAxisAmount,
            "Find the delay that the signals share, up to this, and take it out", Traces),
        row(&O::fromStart, "from-start", "", flag, "Count each axis from its own first row",
            Traces),
        row(&O::convertUnits, "convert-units", "", flag,
            "Convert the test to the reference's units, such as ms to s", Traces),
        row(&O::minSnr, "min-snr", "X", parseDecibels,
            "Judge each signal by its signal-to-error ratio in dB instead of the differing rows",
            Traces),
        row(&O::rangeTol, "range-tol", "X", factor,
            "Allow this fraction of the reference signal's max - min", Traces),
        row(&O::span, "span", "A:B", checkedSpan, "Compare only this part of the axis", Traces),
        row(&O::align, "align", "union|reference|test", parseWord<Alignment>,
            "At whose times traces are compared; union by default", Traces),
        row(&O::interpolate, "interpolate", "linear|hold", parseWord<Interpolation>,
            "How a trace runs between its samples; linear by default", Traces),
        forReading(row(&O::axis, "axis", "NAME|NUMBER|none", parseName,
                       "The column that holds a trace's axis, counted from 1")),
        forReading(
            row(&O::table, "table", "NAME|NUMBER", parseName,
                "Which table of a file with several, such as the AC analysis of a SPICE run")),
        forReading(row(&O::raw, "raw", "TYPE", checkedType,
                       "Read headerless little-endian samples, such as 16s, 32f or 16sc")),
        forReading(row(&O::encoding, "encoding", "NAME", parseName,
                       "The encoding of text that is not Unicode, such as windows-1252")),
        forReading(row(&O::decimal, "decimal", "auto|point|comma", parseWord<Decimal>,
                       "The decimal sign in text, where the file leaves doubt")),
        forReading(row(&O::dateOrder, "date-order", "auto|dmy|mdy", parseWord<DateOrder>,
                       "Whether the day or the month comes first in dates that could be either"))};

    for (const Metric& metric : allMetrics()) {
        if (!metric.limitOption.empty() && &metric == metricLimitedBy(metric.limitOption))
            all.insert(std::ranges::find(all, "ppd", &OptionSpec::name), limitSpec(metric));
    }
    return all;
}();

} // namespace

const KindWords& wordsOf(PairKind kind)
{
    static constexpr std::array words{KindWords{"image", "pixel", "channel", "region"},
                                      KindWords{"trace", "row", "signal", "interval"},
                                      KindWords{"bytes", "byte", "", ""}};
    return words.at(static_cast<std::size_t>(kind));
}

bool OptionSpec::canDifferByChannel() const
{
    constexpr std::array wholePair{"channel",    "per-channel",   "size-slack",  "also-accept",
                                   "align",      "samples-only",  "allow-moves", "max-delay",
                                   "from-start", "convert-units", "allow-flaky"};
    return !affectsReading && std::ranges::count(wholePair, name) == 0;
}

std::span<const OptionSpec> optionSpecs()
{
    return specs;
}

const OptionSpec* optionNamed(std::string_view name)
{
    const auto found = std::ranges::find(specs, name, &OptionSpec::name);
    return found == specs.end() ? nullptr : &*found;
}

bool needsRereading(const Options& before, const Options& after)
{
    return std::ranges::any_of(specs, [&](const OptionSpec& spec) {
        return spec.affectsReading && spec.values(before) != spec.values(after);
    });
}

std::vector<std::string> unusedOptions(const Options& options, PairKind kind,
                                       std::string_view subject)
{
    const bool trace = kind == PairKind::Trace;
    const std::string_view kinds = trace ? "traces" : "images";
    const bool selects =
        trace ? !options.roi.empty() || !options.ignore.empty() : !options.span.empty();
    const Amount count = options.maxDiffering.value_or(Amount());
    const bool shares =
        options.relInf > 0 || (trace && options.rangeTol > 0) || (count.percent && count.value > 0);
    if (selects && shares)
        throw Error(subject,
                    fmt::format("{} cannot select a part of {}, and a tolerance that is a share of "
                                "the compared part would grow without it",
                                trace ? "--roi and --ignore" : "--span", kinds),
                    fmt::format("Use {} for {}", trace ? "--span" : "--roi", kinds));
    Texts notes;
    for (const OptionSpec& spec : specs) {
        if (!spec.fits(kind) && !spec.values(options).empty())
            notes.push_back(fmt::format("--{} does not apply to {}.", spec.name, kinds));
    }
    return notes;
}

std::vector<std::string> toArguments(const Options& options)
{
    Texts arguments;
    for (auto& [name, value] : settingsOf(options)) {
        arguments.push_back("--" + name);
        if (!optionNamed(name)->valueName.empty())
            arguments.push_back(std::move(value));
    }
    return arguments;
}

Amount parseAmount(std::string_view text, std::string_view option)
{
    const bool percent = text.ends_with('%');
    const auto value = numberIn(text.substr(0, text.size() - (percent ? 1 : 0)), 0.0, largest);
    if (!value)
        rejectValue(option, text,
                    "a number of 0 or more, such as 2, or a percentage, such as 0.5%");
    return {*value, percent};
}

Rect parseBox(std::string_view text, std::string_view option)
{
    std::array<Index, 4> numbers{};
    std::string_view rest = text;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::size_t comma = rest.find(',');
        const auto value = numberIn<Index>(rest.substr(0, comma), i < 2 ? 0 : 1, largestCoordinate);
        if (!value || (comma == std::string_view::npos) != (i == 3))
            rejectValue(option, text,
                        "X,Y,W,H in whole pixels from the top left, such as 0,0,200,40");
        numbers[i] = *value;
        rest.remove_prefix(comma + 1);
    }
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::string toText(Amount amount)
{
    return fmt::format("{}{}", amount.value, amount.percent ? "%" : "");
}

std::string toText(const AxisAmount& amount)
{
    return toText(Amount{amount.value, amount.percent}) + amount.unit;
}

std::string toText(Rect box)
{
    return fmt::format("{},{},{},{}", box.x, box.y, box.width, box.height);
}

double roundedUp(double value)
{
    if (value == std::trunc(value))
        return value;
    const auto rounded = [](double exact) {
        return parseAmount(fmt::format("{:.3g}", exact), "--abs").value;
    };
    const double nearest = rounded(value);
    return nearest >= value ? nearest
                            : rounded(nearest + std::pow(10.0, std::floor(std::log10(value)) - 2));
}

std::vector<Setting> settingsOf(const Options& options)
{
    std::vector<Setting> settings;
    for (const OptionSpec& spec : optionSpecs()) {
        for (std::string& value : spec.values(options))
            settings.push_back({std::string(spec.name), std::move(value)});
    }
    return settings;
}

void applySettings(Options& options, std::span<const Setting> settings)
{
    for (const Setting& setting : settings)
        optionNamed(setting.name)->apply(options, setting.value);
}

} // namespace deltascope::core
