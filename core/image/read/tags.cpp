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

ColourTags profileTag(Bytes profile)
{
    // The header holds the date and the maker, which change no colour.
    constexpr std::size_t headerBytes = 128;
    if (profile.empty())
        return {};
    return {"ICC profile " +
                shortHash(profile.size() > headerBytes ? profile.subspan(headerBytes) : profile),
            std::string(asText(profile))};
}

ColourTags codePointTag(int primaries, int transfer)
{
    constexpr int unspecified = 2;
    if (primaries == unspecified && transfer == unspecified)
        return {};
    if (primaries == 1 && transfer == 13)
        return {"sRGB"};
    using Gamut = std::pair<int, ColourTags::Chromaticities>;
    constexpr auto gamuts = std::to_array<Gamut>({
        {5, {0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 0.3127, 0.329}},       // PAL
        {6, {0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329}},    // NTSC
        {9, {0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329}}, // Rec. 2020
        {11, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.314, 0.351}},     // DCI-P3
        {12, {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329}},    // Display P3
    });
    const auto* gamut = std::ranges::find(gamuts, primaries, &Gamut::first);
    return {fmt::format("cICP primaries {} and transfer {}", primaries, transfer),
            {},
            gamut == gamuts.end() ? ColourTags::ofSrgb : gamut->second,
            transfer};
}

ColourTags chromaticityTag(const ColourTags::Chromaticities& coordinates)
{

    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-4; };
    if (std::ranges::equal(coordinates, ColourTags::ofSrgb, close))
        return {};
    return {fmt::format("chromaticities {:.4f}", fmt::join(coordinates, " ")), {}, coordinates};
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
