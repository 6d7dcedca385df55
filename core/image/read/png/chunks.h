#pragma once

#include "core/image/read/decoding.h"

namespace deltascope::core::png {

inline constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";

enum class ColourType : std::uint8_t {
    Grey = 0,
    Rgb = 2,
    Palette = 3,
    GreyAlpha = 4,
    Rgba = 6,
};

struct Header {
    Size size;
    int depth = 8;
    ColourType colourType = ColourType::Rgba;
    bool interlaced = false;

    /// Samples stored for each pixel; a palette index is one.
    [[nodiscard]] int channels() const;
    [[nodiscard]] SampleType sampleType() const
    {
        return depth == 16 ? SampleType::UInt16 : SampleType::UInt8;
    }
    /// Without the filter byte.
    [[nodiscard]] Index rowBytes() const { return (size.width * channels() * depth + 7) / 8; }
};

struct Chunk {
    std::string_view type;
    Bytes data;
};

/// A PNG file split into chunks, whose lengths and checksums are right. It refers to the bytes.
struct File {
    /// Throws DecodeError.
    explicit File(Bytes content);

    /// The first chunk of the type, or null.
    [[nodiscard]] const Chunk* find(std::string_view type) const;

    Bytes bytes;
    Header header;
    std::vector<Chunk> chunks; ///< Those between IHDR and IEND.
    Bytes trailer;             ///< What follows IEND.
};

/// A file with this header and these chunks between IHDR and IEND.
[[nodiscard]] std::string assemble(const Header& header, std::span<const Chunk> chunks);

/// Of a file that starts with the signature. Reads nothing else. Throws DecodeError.
[[nodiscard]] Header headerOf(Bytes content);

} // namespace deltascope::core::png
