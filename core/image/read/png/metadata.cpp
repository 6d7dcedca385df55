#include "core/image/read/png/metadata.h"

#include "core/base/text.h"
#include "core/image/read/tags.h"

#include <fmt/core.h>
#include <zlib.h>

#include <array>

namespace deltascope::core::png {

namespace {

/// Removes a field that ends in a zero byte from the front of `rest`.
std::string_view takeField(std::string_view& rest)
{
    const std::string_view field = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(rest.size(), field.size() + 1));
    return field;
}

std::string_view after(std::string_view text, std::size_t count)
{
    return text.substr(std::min(count, text.size()));
}

/// Gives `packed` itself if it is faulty or holds more than `room` bytes, so that it can still be
/// told from another. Takes what it inflates from `room`.
std::string inflated(std::string_view packed, std::size_t& room)
{
    for (std::size_t capacity = 4096; capacity <= room; capacity *= 4) {
        std::string text(capacity, '\0');
        uLongf size = capacity;
        const int status = uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                                      asBytes(packed).data(), packed.size());
        room -= size;
        if (status == Z_OK)
            return text.substr(0, size);
        if (status != Z_BUF_ERROR)
            break;
    }
    return std::string(packed);
}

constexpr std::size_t mostTextBytes = 8 << 20;

Attribute textOf(const Chunk& chunk, std::size_t& room)
{
    std::string_view rest = asText(chunk.data);
    const std::string_view keyword = takeField(rest);
    bool packed = chunk.type == "zTXt";
    if (chunk.type == "iTXt") {
        packed = rest.starts_with('\1');
        rest = after(rest, 2);
        takeField(rest); // The language.
        takeField(rest); // The keyword in that language.
    } else if (packed) {
        rest = after(rest, 1);
    }
    const std::string text = packed ? inflated(rest, room) : std::string(rest);
    return {std::string(keyword), attributeText(asBytes(text))};
}

std::string chunkText(const Chunk& chunk)
{
    const auto field = [&](int offset, int bytes) { return bigEndian(chunk.data, offset, bytes); };
    if (chunk.type == "pHYs" && chunk.data.size() == 9)
        return fmt::format("{} by {}{}", field(0, 4), field(4, 4),
                           field(8, 1) == 1 ? " pixels a metre" : "");
    if (chunk.type == "tIME" && chunk.data.size() == 7)
        return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", field(0, 2), field(2, 1),
                           field(3, 1), field(4, 1), field(5, 1), field(6, 1));
    return attributeText(chunk.data);
}

} // namespace

ColourTags colourTags(const File& file)
{
    if (const Chunk* codes = file.find("cICP"); codes && codes->data.size() == 4) {
        ColourTags tags = codePointTag(codes->data[0], codes->data[1]);
        tags.words += codes->data[3] == 0 ? " in narrow range" : "";
        return tags;
    }
    if (const Chunk* profile = file.find("iCCP")) {
        std::string_view rest = asText(profile->data);
        takeField(rest); // The profile's name.
        std::size_t room = mostTextBytes;
        return profileTag(asBytes(inflated(after(rest, 1), room)));
    }
    if (file.find("sRGB"))
        return {"sRGB"};

    constexpr double unit = 1e5;
    std::vector<std::string> tags;
    if (const Chunk* gamma = file.find("gAMA"); gamma && gamma->data.size() == 4)
        tags.push_back(fmt::format("gamma {}", bigEndian(gamma->data, 0, 4) / unit));
    if (const Chunk* points = file.find("cHRM"); points && points->data.size() == 32) {
        // The chunk starts with white.
        std::array<double, 8> coordinates{};
        for (int i = 0; i < 8; ++i)
            coordinates[i] = bigEndian(points->data, (i + 2) % 8 * 4, 4) / unit;
        tags.push_back(chromaticityTag(coordinates).words);
    }
    std::erase(tags, "");
    return {joined(tags)};
}

std::vector<Attribute> attributesOf(const File& file)
{
    constexpr std::array readElsewhere{"IDAT", "fdAT", "fcTL", "PLTE", "tRNS", "eXIf",
                                       "cICP", "iCCP", "sRGB", "gAMA", "cHRM"};
    std::vector<Attribute> attributes;
    std::size_t room = mostTextBytes;
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type == "tEXt" || chunk.type == "zTXt" || chunk.type == "iTXt")
            attributes.push_back(textOf(chunk, room));
        else if (chunk.type == "acTL" && chunk.data.size() == 8)
            attributes.push_back({"loop count", std::to_string(bigEndian(chunk.data, 4, 4))});
        else if (std::ranges::count(readElsewhere, chunk.type) == 0)
            attributes.push_back({std::string(chunk.type), chunkText(chunk)});
    }
    return attributes;
}

} // namespace deltascope::core::png
