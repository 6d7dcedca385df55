#include "core/compare/options.h"

#include "core/data/error.h"
#include "core/data/text.h"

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

[[noreturn]] void reject(std::string_view option, std::string_view text, std::string_view wanted)
{
    throw Error(option, fmt::format("'{}' is not a valid value", text),
                fmt::format("Give {}", wanted));
}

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
        reject(option, text, wanted);
    return *value;
}

double parseFactor(std::string_view text, std::string_view option)
{
    return parseNumber(text, option, largest, "a fraction of 0 or more, such as 0.01 for 1%");
}

double parseFraction(std::string_view text, std::string_view option)
{
    return parseNumber(text, option, 1.0, "a number from 0 to 1");
}

Amount parseCount(std::string_view text, std::string_view option)
{
    const Amount count = parseAmount(text, option);
    // 0.01 is far more likely a ratio copied from another tool than a hundredth of a pixel.
    if (count.percent ? count.value > 100 : count.value != std::trunc(count.value))
        reject(option, text, "a whole number, or a percentage up to 100%");
    return count;
}

/// An unset shell variable must not switch an option off.
std::string_view parseName(std::string_view text, std::string_view option)
{
    if (text.empty())
        reject(option, text, "a name");
    return text;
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

constexpr std::array specs = std::to_array<OptionSpec>({
    {"abs", "X|P%", "Allow this error, in the errors' units or as a share of full scale", false,
     [](Options& to, Text text) { to.abs = parseAmount(text, "--abs"); }, single<&Options::abs>},
    {"rel", "X", "Allow this fraction of each reference sample", false,
     [](Options& to, Text text) { to.rel = parseFactor(text, "--rel"); }, single<&Options::rel>},
    {"rel-inf", "X", "Allow this fraction of the channel's largest reference sample", false,
     [](Options& to, Text text) { to.relInf = parseFactor(text, "--rel-inf"); },
     single<&Options::relInf>},
    {"max-differing", "N|P%", "Allow this many pixels to differ", false,
     [](Options& to, Text text) { to.maxDiffering = parseCount(text, "--max-differing"); },
     single<&Options::maxDiffering>},
    {"channel", "NAME", "Compare only this channel", true,
     [](Options& to, Text text) { to.channels.emplace_back(parseName(text, "--channel")); },
     each<&Options::channels>},
    {"mask", "FILE", "Compare only where this image is neither black nor transparent", false,
     [](Options& to, Text text) { to.mask = parseName(text, "--mask"); }, single<&Options::mask>},
    {"roi", "X,Y,W,H", "Compare only inside this box", true,
     [](Options& to, Text text) { to.roi.push_back(parseBox(text, "--roi")); },
     each<&Options::roi>},
    {"ignore", "X,Y,W,H", "Do not compare inside this box", true,
     [](Options& to, Text text) { to.ignore.push_back(parseBox(text, "--ignore")); },
     each<&Options::ignore>},
    {"ignore-hidden", "", "Excuse colour where both images are fully transparent", false,
     [](Options& to, Text) { to.ignoreHidden = true; }, single<&Options::ignoreHidden>},
    {"yiq", "T", "Excuse colours within pixelmatch's perceptual threshold, 0 to 1", false,
     [](Options& to, Text text) { to.yiq = parseFraction(text, "--yiq"); }, single<&Options::yiq>},
    {"ignore-antialiasing", "", "Excuse anti-aliased edges, as pixelmatch does", false,
     [](Options& to, Text) { to.ignoreAntialiasing = true; }, single<&Options::ignoreAntialiasing>},
    {"min-ssim", "X", "Judge by the worst channel's SSIM instead of the differing pixels", false,
     [](Options& to, Text text) { to.minSsim = parseFraction(text, "--min-ssim"); },
     single<&Options::minSsim>},
    {"shift", "N", "Excuse pixels that have a match within N pixels, both ways round", false,
     [](Options& to, Text text) {
         to.shift = parseNumber(text, "--shift", maxShift, fmt::format("0 to {} pixels", maxShift));
     },
     single<&Options::shift>},
    {"size-slack", "N", "Allow width and height to differ by N pixels", false,
     [](Options& to, Text text) {
         to.sizeSlack = parseNumber(text, "--size-slack", largestCoordinate, "a number of pixels");
     },
     single<&Options::sizeSlack>},
    {"also-accept", "FILE", "Accept values between the reference and this image", true,
     [](Options& to, Text text) { to.alsoAccept.emplace_back(parseName(text, "--also-accept")); },
     each<&Options::alsoAccept>},
});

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

std::span<const OptionSpec> optionSpecs()
{
    return specs;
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
        reject(option, text, "a number of 0 or more, such as 2, or a percentage, such as 0.5%");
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
            reject(option, text, "X,Y,W,H in whole pixels from the top left, such as 0,0,200,40");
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

} // namespace deltascope::core
