#include "core/image/read/png/chunks.h"

#include <libdeflate.h>

namespace deltascope::core::png {

namespace {

constexpr std::size_t headerBytes = 13;
/// A chunk's length, type and checksum.
constexpr std::size_t framingBytes = 12;

std::uint32_t checksum(const Chunk& chunk)
{
    const std::uint32_t ofType = libdeflate_crc32(0, chunk.type.data(), chunk.type.size());
    return chunk.data.empty() ? ofType
                              : libdeflate_crc32(ofType, chunk.data.data(), chunk.data.size());
}

Chunk takeChunk(Bytes& rest)
{
    const std::uint64_t length = bigEndian(rest, 0, 4);
    const std::uint64_t stored = bigEndian(rest, 8 + length, 4);
    const Chunk chunk{asText(rest.subspan(4, 4)), rest.subspan(8, length)};
    if (checksum(chunk) != stored)
        throwDamaged("a chunk's checksum is wrong");
    if (!std::ranges::all_of(chunk.type, [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }))
        throwDamaged("a chunk's type is not valid");
    rest = rest.subspan(framingBytes + length);
    return chunk;
}

Header parseHeader(const Chunk& chunk)
{
    const Bytes data = chunk.data;
    if (chunk.type != "IHDR" || data.size() != headerBytes || data[10] != 0 || data[11] != 0 ||
        data[12] > 1)
        throwDamaged("its header is not valid");
    return {{static_cast<Index>(bigEndian(data, 0, 4)), static_cast<Index>(bigEndian(data, 4, 4))},
            data[8],
            ColourType{data[9]},
            data[12] == 1};
}

void appendNumber(std::string& bytes, std::uint32_t number)
{
    for (const int shift : {24, 16, 8, 0})
        bytes += static_cast<char>(number >> shift);
}

void appendChunk(std::string& bytes, const Chunk& chunk)
{
    appendNumber(bytes, chunk.data.size());
    bytes.append(chunk.type).append(asText(chunk.data));
    appendNumber(bytes, checksum(chunk));
}

} // namespace

int Header::channels() const
{
    switch (colourType) {
    case ColourType::Grey:
    case ColourType::Palette:
        return 1;
    case ColourType::GreyAlpha:
        return 2;
    case ColourType::Rgb:
        return 3;
    case ColourType::Rgba:
        return 4;
    }
    throwDamaged("its colour type is not valid");
}

Header headerOf(Bytes content)
{
    Bytes rest = content.subspan(signature.size());
    const Chunk first = takeChunk(rest);
    if (first.type == "CgBI")
        throwUnsupported("Apple's CgBI variants of PNG");
    return parseHeader(first);
}

File::File(Bytes content) : bytes(content), header(headerOf(content))
{
    Bytes rest = content.subspan(signature.size() + framingBytes + headerBytes);
    for (Chunk chunk = takeChunk(rest); chunk.type != "IEND"; chunk = takeChunk(rest))
        chunks.push_back(chunk);
    trailer = rest;
}

const Chunk* File::find(std::string_view type) const
{
    const auto found = std::ranges::find(chunks, type, &Chunk::type);
    return found == chunks.end() ? nullptr : &*found;
}

std::string assemble(const Header& header, std::span<const Chunk> chunks)
{
    std::string fields;
    appendNumber(fields, header.size.width);
    appendNumber(fields, header.size.height);
    fields += {static_cast<char>(header.depth), static_cast<char>(header.colourType), 0, 0,
               static_cast<char>(header.interlaced)};

    std::string bytes(signature);
    appendChunk(bytes, {"IHDR", asBytes(fields)});
    for (const Chunk& chunk : chunks)
        appendChunk(bytes, chunk);
    appendChunk(bytes, {"IEND", {}});
    return bytes;
}

} // namespace deltascope::core::png
