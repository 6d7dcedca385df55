#include "core/image/read/tags.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>

namespace deltascope::core {

namespace {

std::string shortHash(Bytes bytes)
{
    return hashOf(bytes).substr(0, 16);
}

bool isPrintableUtf8(std::string_view text)
{
    int pending = 0;
    for (const std::uint8_t c : asBytes(text)) {
        const int ones = std::countl_one(c);
        const bool control = (c < ' ' && c != '\n' && c != '\r' && c != '\t') || c == 0x7F;
        if (control || c == 0xC0 || c == 0xC1 || c > 0xF4 || (ones == 1) != (pending > 0))
            return false;
        pending = ones == 1 ? pending - 1 : std::max(0, ones - 1);
    }
    return pending == 0;
}

} // namespace

std::string profileTag(Bytes profile)
{
    // The header holds the date and the maker, which change no colour.
    constexpr std::size_t headerBytes = 128;
    if (profile.empty())
        return {};
    return "ICC profile " +
           shortHash(profile.size() > headerBytes ? profile.subspan(headerBytes) : profile);
}

std::string codePointTag(int primaries, int transfer)
{
    constexpr int unspecified = 2;
    if (primaries == unspecified && transfer == unspecified)
        return {};
    if (primaries == 1 && transfer == 13)
        return "sRGB";
    return fmt::format("cICP primaries {} and transfer {}", primaries, transfer);
}

std::string chromaticityTag(std::span<const double, 8> coordinates)
{
    constexpr std::array srgb{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-4; };
    if (std::ranges::equal(coordinates, srgb, close))
        return {};
    return fmt::format("chromaticities {:.4f}", fmt::join(coordinates, " "));
}

std::string attributeText(Bytes value)
{
    constexpr std::size_t longest = 1000;
    std::string_view text = asText(value);
    text = text.substr(0, text.find_last_not_of('\0') + 1);
    if (text.size() <= longest && isPrintableUtf8(text))
        return std::string(text);
    return fmt::format("{} with the hash {}", countText(std::ssize(value), "byte"),
                       shortHash(value));
}

Attribute meaningOf(std::string name, double value)
{
    // Adding zero turns -0 into 0.
    return {std::move(name), fmt::format("{}", value + 0.0), Attribute::Role::Meaning};
}

void addTrailer(Bytes trailer, std::string_view signature, std::string_view format, Image& image)
{
    if (asText(trailer).find(signature) != std::string_view::npos)
        image.unproven.push_back(
            {fmt::format("{} files with more pictures after their end", format), hashOf(trailer)});
    else if (asText(trailer).find_first_not_of('\0') != std::string_view::npos)
        image.attributes.push_back({"bytes after the end", attributeText(trailer)});
}

} // namespace deltascope::core
