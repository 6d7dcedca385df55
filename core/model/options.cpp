#include "core/model/options.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace deltascope::core {

namespace {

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

template <class T>
T parseNumber(std::string_view text, std::string_view option, T high, std::string_view wanted)
{
    const std::optional<T> value = numberIn<T>(text, 0, high);
    if (!value)
        rejectValue(option, text, wanted);
    return *value;
}

double parseFactor(std::string_view text, std::string_view option)
{
    return parseNumber(text, option, largest, "a fraction of 0 or more, such as 0.01 for 1%");
}

Amount parseCount(std::string_view text, std::string_view option)
{
    const Amount count = parseAmount(text, option);
    // 0.01 is far more likely a ratio copied from another tool than a hundredth of a pixel.
    if (count.percent ? count.value > 100 : count.value != std::trunc(count.value))
        rejectValue(option, text, "a whole number, or a percentage up to 100%");
    return count;
}

/// An unset shell variable must not switch an option off.
std::string_view parseName(std::string_view text, std::string_view option)
{
    if (text.empty())
        rejectValue(option, text, "a name");
    return text;
}

constexpr std::array<std::string_view, 3> alignmentWords{"union", "reference", "test"};
constexpr std::array<std::string_view, 2> interpolationWords{"linear", "hold"};
constexpr std::array<std::string_view, 3> decimalWords{"auto", "point", "comma"};

template <class Enum>
Enum parseWord(std::string_view text, std::string_view option,
               std::span<const std::string_view> words)
{
    const auto found = std::ranges::find(words, text);
    if (found == words.end())
        rejectValue(option, text, "one of " + joined(Texts(words.begin(), words.end())));
    return static_cast<Enum>(found - words.begin());
}

std::string_view checkedSpan(std::string_view text)
{
    if (!parseSpan(text))
        rejectValue("--span", text,
                    "A:B with A up to B, as numbers or ISO dates, such as 0.5:2 or 10:");
    return text;
}

std::string_view checkedType(std::string_view text)
{
    if (std::ranges::count(rawTypeNames, text) == 0)
        rejectValue("--raw", text,
                    "one of 8u, 8s, 16u, 16s, 32u, 32s, 64u, 64s, 32f, 64f, or for complex samples "
                    "16sc, 32sc, 64sc, 32fc, 64fc");
    return text;
}

/// Names may hold colons too, so the split is at the first one that an option's name follows.
ChannelRule parseChannelRule(std::string_view text)
{
    for (auto colon = text.find(':', 1); colon < text.size(); colon = text.find(':', colon + 1)) {
        const std::string_view rest = text.substr(colon + 1);
        const OptionSpec* spec = optionNamed(rest.substr(0, rest.find('=')));
        if (!spec)
            continue;
        constexpr std::array wholePair{"channel", "per-channel", "size-slack", "also-accept",
                                       "align"};
        if (spec->affectsReading || std::ranges::count(wholePair, spec->name) > 0)
            throw Error("--" + std::string(spec->name), "it cannot differ between channels",
                        "Give it for the whole pair");
        const std::string_view value = rest.substr(std::min(spec->name.size() + 1, rest.size()));
        if (spec->valueName.empty() && !value.empty())
            break;
        Options trial;
        spec->apply(trial, value);
        return {std::string(text.substr(0, colon)), std::string(spec->name), std::string(value)};
    }
    rejectValue("--per-channel", text, "NAME:OPTION=VALUE or NAME:FLAG, such as Z:abs=0.5");
}

std::string spelling(const ChannelRule& rule)
{
    return rule.channel + ':' + rule.option + (rule.value.empty() ? "" : '=' + rule.value);
}
std::string spelling(Alignment alignment)
{
    return std::string(alignmentWords.at(static_cast<std::size_t>(alignment)));
}
std::string spelling(Interpolation interpolation)
{
    return std::string(interpolationWords.at(static_cast<std::size_t>(interpolation)));
}
std::string spelling(Decimal decimal)
{
    return std::string(decimalWords.at(static_cast<std::size_t>(decimal)));
}
std::string spelling(Amount amount)
{
    return toText(amount);
}
std::string spelling(Rect box)
{
    return toText(box);
}
std::string spelling(bool /*flag*/)
{
    return {};
}
std::string spelling(const std::filesystem::path& path)
{
    return path.string();
}
std::string spelling(std::optional<double> value)
{
    return fmt::format("{}", *value);
}
template <class T>
std::string spelling(const T& value)
{
    return fmt::format("{}", value);
}

template <auto Member>
Texts single(const Options& options)
{
    return options.*Member == Options{}.*Member ? Texts{} : Texts{spelling(options.*Member)};
}

template <auto Member>
Texts each(const Options& options)
{
    Texts texts;
    for (const auto& value : options.*Member)
        texts.push_back(spelling(value));
    return texts;
}

using Text = std::string_view;
constexpr AppliesTo images = AppliesTo::Images;
constexpr AppliesTo traces = AppliesTo::Traces;

const std::vector<OptionSpec> plainSpecs{
    {"abs", "X|P%", "Allow this error, in the errors' units or as a share of full scale", false,
     [](Options& to, Text text) { to.abs = parseAmount(text, "--abs"); }, single<&Options::abs>},
    {"rel", "X", "Allow this fraction of each reference sample", false,
     [](Options& to, Text text) { to.rel = parseFactor(text, "--rel"); }, single<&Options::rel>},
    {"rel-inf", "X", "Allow this fraction of the channel's largest reference sample", false,
     [](Options& to, Text text) { to.relInf = parseFactor(text, "--rel-inf"); },
     single<&Options::relInf>},
    {"max-differing", "N|P%", "Allow this many pixels or rows to differ", false,
     [](Options& to, Text text) { to.maxDiffering = parseCount(text, "--max-differing"); },
     single<&Options::maxDiffering>},
    {"channel", "NAME", "Compare only this channel or signal", true,
     [](Options& to, Text text) { to.channels.emplace_back(parseName(text, "--channel")); },
     each<&Options::channels>},
    {"mask", "FILE", "Compare only where this file is not black, transparent or zero", false,
     [](Options& to, Text text) { to.mask = parseName(text, "--mask"); }, single<&Options::mask>},
    {"roi", "X,Y,W,H", "Compare only inside this box", true,
     [](Options& to, Text text) { to.roi.push_back(parseBox(text, "--roi")); }, each<&Options::roi>,
     images},
    {"ignore", "X,Y,W,H", "Do not compare inside this box", true,
     [](Options& to, Text text) { to.ignore.push_back(parseBox(text, "--ignore")); },
     each<&Options::ignore>, images},
    {"ignore-hidden", "", "Excuse colour where both images are fully transparent", false,
     [](Options& to, Text) { to.ignoreHidden = true; }, single<&Options::ignoreHidden>, images},
    {"yiq", "T", "Excuse colours within pixelmatch's perceptual threshold, 0 to 1", false,
     [](Options& to, Text text) {
         to.yiq = parseNumber(text, "--yiq", 1.0, "a number from 0 to 1");
     },
     single<&Options::yiq>, images},
    {"ignore-antialiasing", "", "Excuse anti-aliased edges, as pixelmatch does", false,
     [](Options& to, Text) { to.ignoreAntialiasing = true; }, single<&Options::ignoreAntialiasing>,
     images},

    {"shift", "N", "Excuse pixels that have a match within N pixels, both ways round", false,
     [](Options& to, Text text) {
         to.shift = parseNumber(text, "--shift", maxShift, fmt::format("0 to {} pixels", maxShift));
     },
     single<&Options::shift>, images},
    {"size-slack", "N", "Allow width and height to differ by N pixels", false,
     [](Options& to, Text text) {
         to.sizeSlack = parseNumber(text, "--size-slack", largestCoordinate, "a number of pixels");
     },
     single<&Options::sizeSlack>, images},
    {"also-accept", "FILE", "Accept values between the reference and this file", true,
     [](Options& to, Text text) { to.alsoAccept.emplace_back(parseName(text, "--also-accept")); },
     each<&Options::alsoAccept>},
    {"per-channel", "NAME:OPTION=VALUE", "Give an option to the matching channels or signals only",
     true, [](Options& to, Text text) { to.channelRules.push_back(parseChannelRule(text)); },
     each<&Options::channelRules>},
    {"time-tol", "X|P%",
     "Allow this distance along the axis, or this share of the reference's span", false,
     [](Options& to, Text text) { to.timeTol = parseAmount(text, "--time-tol"); },
     single<&Options::timeTol>, traces},
    {"range-tol", "X", "Allow this fraction of the reference signal's max - min", false,
     [](Options& to, Text text) { to.rangeTol = parseFactor(text, "--range-tol"); },
     single<&Options::rangeTol>, traces},
    {"span", "A:B", "Compare only this part of the axis", false,
     [](Options& to, Text text) { to.span = checkedSpan(text); }, single<&Options::span>, traces},
    {"align", "union|reference|test", "At whose times traces are compared; union by default", false,
     [](Options& to, Text text) {
         to.align = parseWord<Alignment>(text, "--align", alignmentWords);
     },
     single<&Options::align>, traces},
    {"interpolate", "linear|hold", "How a trace runs between its samples; linear by default", false,
     [](Options& to, Text text) {
         to.interpolate = parseWord<Interpolation>(text, "--interpolate", interpolationWords);
     },
     single<&Options::interpolate>, traces},
    {"axis", "NAME|NUMBER|none", "The column that holds a trace's axis, counted from 1", false,
     [](Options& to, Text text) { to.axis = parseName(text, "--axis"); }, single<&Options::axis>,
     traces, true},
    {"raw", "TYPE", "Read headerless little-endian samples, such as 16s, 32f or 16sc", false,
     [](Options& to, Text text) { to.raw = checkedType(text); }, single<&Options::raw>, traces,
     true},
    {"encoding", "NAME", "The encoding of text that is not Unicode, such as windows-1252", false,
     [](Options& to, Text text) { to.encoding = parseName(text, "--encoding"); },
     single<&Options::encoding>, traces, true},
    {"decimal", "auto|point|comma", "The decimal sign in text, where the file leaves doubt", false,
     [](Options& to, Text text) {
         to.decimal = parseWord<Decimal>(text, "--decimal", decimalWords);
     },
     single<&Options::decimal>, traces, true},
};

OptionSpec limitSpec(const Metric& metric)
{
    const auto apply = [&metric](Options& to, Text text) {
        to.limits[std::string(metric.name)] =
            parseNumber(text, fmt::format("--{}", metric.limitOption), metric.highest,
                        fmt::format("a number from 0 to {}", metric.highest));
    };
    const auto values = [&metric](const Options& options) {
        const auto limit = options.limits.find(metric.name);
        return limit == options.limits.end() ? Texts{} : Texts{spelling(limit->second)};
    };
    return {metric.limitOption, "X", metric.limitHelp, false, apply, values, images};
}

const std::vector<OptionSpec> specs = [] {
    std::vector<OptionSpec> all = plainSpecs;
    const auto place = std::ranges::find(all, "shift", &OptionSpec::name);
    std::ranges::transform(allMetrics(), std::inserter(all, place), limitSpec);
    return all;
}();

std::string shellWord(const std::string& word)
{
    constexpr std::string_view safe =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    if (!word.empty() && word.find_first_not_of(safe) == std::string::npos)
        return word;
    std::string quoted = "'";
    for (const char letter : word)
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

} // namespace

const KindWords& wordsOf(PairKind kind)
{
    static constexpr std::array words{KindWords{"image", "pixel", "channel", "region"},
                                      KindWords{"trace", "row", "signal", "interval"}};
    return words.at(static_cast<std::size_t>(kind));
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
    const bool shares = options.relInf > 0 || (trace && options.rangeTol > 0) ||
                        (options.maxDiffering.percent && options.maxDiffering.value > 0);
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
    for (const OptionSpec& spec : specs) {
        for (std::string& value : spec.values(options)) {
            arguments.push_back(fmt::format("--{}", spec.name));
            if (!spec.valueName.empty())
                arguments.push_back(std::move(value));
        }
    }
    return arguments;
}

std::string shellLine(std::span<const std::string> words)
{
    Texts quoted(words.size());
    std::ranges::transform(words, quoted.begin(), shellWord);
    return joined(quoted, " ");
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

} // namespace deltascope::core
