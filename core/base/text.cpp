#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace deltascope::core {

namespace {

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

std::string figureText(double value)
{
    const bool whole = std::abs(value) < 1e15 && value == std::trunc(value);
    return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

std::string countText(Index count)
{
    return fmt::format("{}", fmt::group_digits(count));
}

std::string countText(Index count, std::string_view noun)
{
    return fmt::format("{} {}{}", countText(count), noun, count == 1 ? "" : "s");
}

std::string shareText(Index part, Index whole)
{
    const double percent = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / whole;
    if (part < whole && percent > 99.9)
        return "over 99.9%";
    if (part > 0 && percent < 0.0001)
        return "under 0.0001%";
    return fmt::format("{:.3g}%", percent);
}

std::string toText(Size size)
{
    return fmt::format("{}x{}", size.width, size.height);
}

std::string toText(Point at)
{
    return fmt::format("({}, {})", at.x, at.y);
}

std::string joined(std::span<const std::string> words, std::string_view separator)
{
    return fmt::format("{}", fmt::join(words, separator));
}

std::string shellLine(std::span<const std::string> words)
{
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(), shellWord);
    return joined(quoted, " ");
}

void addOnce(std::vector<std::string>& texts, const std::string& text)
{
    if (std::ranges::count(texts, text) == 0)
        texts.push_back(text);
}

std::string_view version()
{
    return DELTASCOPE_VERSION;
}

std::string timestamp()
{
    const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
    const std::time_t now =
        fixed ? static_cast<std::uint32_t>(std::strtoul(fixed, nullptr, 10)) : std::time(nullptr);
    std::tm parts{};
    std::string text(32, '\0');
    text.resize(std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts)));
    return text;
}

} // namespace deltascope::core
