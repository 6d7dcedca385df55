#include "core/image/read/dds.h"

#include "core/image/read/bit_fields.h"
#include "core/image/read/format.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

namespace deltascope::core {

namespace {

/// Offsets of the header's fields of four bytes. The last five exist only in a DX10 header.
enum class DdsField {
    Flags = 8,
    Height = 12,
    Width = 16,
    Depth = 24,
    Levels = 28,
    PixelFlags = 80,
    FourCc = 84,
    Bits = 88,
    RedMask = 92,
    GreenMask = 96,
    BlueMask = 100,
    AlphaMask = 104,
    Caps2 = 112,
    DxgiFormat = 128,
    Dimension = 132,
    MiscFlags = 136,
    Layers = 140,
    AlphaMode = 144,
};

constexpr std::size_t ddsHeaderBytes = 128;
constexpr std::size_t dx10HeaderBytes = 148;

/// One way to store pixels.
struct DdsFormat {
    enum class Kind { Masks, Half, Float, Signed, Blocks };

    Kind kind = Kind::Masks;
    int bytes = 0;             ///< Of a pixel, or of a block of 4x4.
    std::string_view channels; ///< A letter for each.
    std::array<std::uint64_t, 4> masks{};
    // For blocks, the code and the number by which OpenImageIO knows them.
    std::string_view fourCc{};
    std::uint32_t dxgi = 0;
};

struct NumberedDdsFormat {
    std::vector<std::uint32_t> dxgiNumbers; ///< Its typeless, normalised, integer and sRGB forms.
    std::vector<std::string_view> fourCcs;  ///< The codes that a header without DX10 uses for it.
    DdsFormat format;
};

/// A lone red channel is named Y, since it is how DDS stores grey.
const std::vector<NumberedDdsFormat>& ddsFormats()
{
    using enum DdsFormat::Kind;
    constexpr std::uint64_t word = 0xFFFF;
    static const std::vector<NumberedDdsFormat> formats{
        {{2}, {"t"}, {Float, 16, "RGBA"}},
        {{6}, {}, {Float, 12, "RGB"}},
        {{10}, {"q"}, {Half, 8, "RGBA"}},
        {{11, 12}, {"$"}, {Masks, 8, "RGBA", {word, word << 16, word << 32, word << 48}}},
        {{13, 14}, {"n"}, {Signed, 8, "RGBA"}},
        {{16}, {"s"}, {Float, 8, "RG"}},
        {{23, 24, 25}, {}, {Masks, 4, "RGBA", {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}},
        {{27, 28, 29, 30}, {}, {Masks, 4, "RGBA", {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
        {{31, 32}, {}, {Signed, 4, "RGBA"}},
        {{34}, {"p"}, {Half, 4, "RG"}},
        {{35, 36}, {}, {Masks, 4, "RG", {word, word << 16}}},
        {{37, 38}, {}, {Signed, 4, "RG"}},
        {{40, 41}, {"r"}, {Float, 4, "Y"}},
        {{42}, {}, {Masks, 4, "Y", {0xFFFFFFFF}}},
        {{48, 49, 50}, {}, {Masks, 2, "RG", {0xFF, 0xFF00}}},
        {{51, 52}, {}, {Signed, 2, "RG"}},
        {{54}, {"o"}, {Half, 2, "Y"}},
        {{55, 56, 57}, {}, {Masks, 2, "Y", {word}}},
        {{60, 61, 62}, {}, {Masks, 1, "Y", {0xFF}}},
        {{65}, {}, {Masks, 1, "A", {0xFF}}},
        {{85}, {}, {Masks, 2, "RGB", {0xF800, 0x7E0, 0x1F}}},
        {{86}, {}, {Masks, 2, "RGBA", {0x7C00, 0x3E0, 0x1F, 0x8000}}},
        {{87, 90, 91}, {}, {Masks, 4, "RGBA", {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
        {{88, 92, 93}, {}, {Masks, 4, "RGB", {0xFF0000, 0xFF00, 0xFF}}},
        {{115}, {}, {Masks, 2, "RGBA", {0xF00, 0xF0, 0xF, 0xF000}}},
        {{70, 71, 72}, {"DXT1"}, {Blocks, 8, "RGBA", {}, "DXT1"}},
        {{73, 74, 75}, {"DXT2", "DXT3"}, {Blocks, 16, "RGBA", {}, "DXT3"}},
        {{76, 77, 78}, {"DXT4", "DXT5", "RXGB"}, {Blocks, 16, "RGBA", {}, "DXT5"}},
        {{79, 80}, {"ATI1", "BC4U"}, {Blocks, 8, "Y", {}, "ATI1"}},
        {{82, 83}, {"ATI2", "BC5U"}, {Blocks, 16, "RG", {}, "ATI2"}},
        {{94, 95}, {}, {Blocks, 16, "RGB", {}, "DX10", 95}},
        {{96}, {}, {Blocks, 16, "RGB", {}, "DX10", 96}},
        {{97, 98, 99}, {}, {Blocks, 16, "RGBA", {}, "DX10", 98}},
    };
    return formats;
}

double halfToDouble(std::uint64_t bits)
{
    const auto exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    const double special = fraction == 0 ? INFINITY : NAN;
    const double size = exponent == 31  ? special
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

class DdsReader {
public:
    explicit DdsReader(Bytes bytes)
        : m_bytes(bytes), m_header(bytesAt(bytes, 0, ddsHeaderBytes)),
          m_offset(fourCc() == "DX10" ? dx10HeaderBytes : ddsHeaderBytes), m_format(findFormat())
    {
        for (const char letter : m_format.channels)
            m_names.emplace_back(1, letter);
    }

    Image read()
    {
        using enum DdsField;
        const Size size{field(Width), field(Height)};
        DecodeBudget().claim(size, 4, 1);
        const bool volume = isDx10() ? field(Dimension) == 4 : (field(Caps2) & 0x200000) != 0;
        const Index depth = volume ? field(Depth) : 1;
        const Index levels = std::clamp<Index>(field(Levels), 1, 32);
        const Index layers = isDx10() ? std::max<Index>(1, field(Layers)) : 1;

        Image image;
        for (Index surface = 0; surface < layers * faces(); ++surface) {
            for (Index level = 0; level < levels; ++level) {
                const auto halved = [&](Index side) { return std::max<Index>(1, side >> level); };
                for (Index slice = 0; slice < halved(depth); ++slice) {
                    image.pages.push_back(readSurface({halved(size.width), halved(size.height)}));
                    image.pages.back().alphaKind = alphaKind();
                }
            }
        }
        if (m_offset < m_bytes.size())
            image.unproven.push_back({"DDS files with data after their last surface",
                                      hashOf(m_bytes.subspan(m_offset))});
        image.attributes = {{"faces", std::to_string(faces())}, {"layers", std::to_string(layers)}};
        constexpr std::array srgbFormats{29, 72, 75, 78, 91, 93, 99};
        if (isDx10() && std::ranges::count(srgbFormats, field(DxgiFormat)) > 0)
            image.colourTags.words = "sRGB";
        return image;
    }

private:
    [[nodiscard]] Index field(DdsField name) const
    {
        return static_cast<Index>(littleEndian(m_bytes, static_cast<int>(name), 4));
    }

    /// Empty if masks describe the pixels. Direct3D 9's numbered formats come out as one character.
    [[nodiscard]] std::string_view fourCc() const
    {
        const std::string_view code =
            asText(m_header).substr(static_cast<int>(DdsField::FourCc), 4);
        return field(DdsField::PixelFlags) & 4 ? code.substr(0, code.find('\0')) : "";
    }

    [[nodiscard]] bool isDx10() const { return fourCc() == "DX10"; }

    [[nodiscard]] int faces() const
    {
        if (isDx10())
            return field(DdsField::MiscFlags) & 4 ? 6 : 1;
        return std::max(1, std::popcount<std::uint64_t>(field(DdsField::Caps2) & 0xFC00));
    }

    [[nodiscard]] AlphaKind alphaKind() const
    {
        const Index mode = isDx10() ? field(DdsField::AlphaMode) & 7 : 0;
        if (mode == 2 || fourCc() == "DXT2" || fourCc() == "DXT4")
            return AlphaKind::Premultiplied;
        const bool straight = mode == 1 || fourCc() == "DXT3" || fourCc() == "DXT5";
        return straight ? AlphaKind::Straight : AlphaKind::Unstated;
    }

    [[nodiscard]] DdsFormat findFormat() const
    {
        if (fourCc().empty())
            return formatOfMasks();
        for (const NumberedDdsFormat& known : ddsFormats()) {
            if (isDx10() ? std::ranges::count(known.dxgiNumbers, field(DdsField::DxgiFormat)) > 0
                         : std::ranges::count(known.fourCcs, fourCc()) > 0)
                return known.format;
        }
        if (isDx10())
            throwUnsupported(
                fmt::format("DDS files of DXGI format {}", field(DdsField::DxgiFormat)));
        throwUnsupported(
            fourCc().size() == 1
                ? fmt::format("DDS files of Direct3D format {}", field(DdsField::FourCc))
                : fmt::format("DDS files of the format {}", fourCc()));
    }

    [[nodiscard]] DdsFormat formatOfMasks() const
    {
        using enum DdsField;
        constexpr Index alphaFlags = 0x3;
        constexpr Index rgbFlag = 0x40;
        constexpr Index luminanceFlag = 0x20000;
        const Index flags = field(PixelFlags);
        const Index bits = field(Bits);
        if ((flags & (alphaFlags | rgbFlag | luminanceFlag)) == 0 || (flags & 0xC0228) != 0 ||
            bits % 8 != 0 || bits == 0 || bits > 32)
            throwUnsupported("DDS files with palettes, YUV or bump maps");
        // Pillow describes 8-bit grey with the masks of colour, and older versions with its depth
        // too.
        const bool masksOverflow = (field(RedMask) | field(AlphaMask)) >> bits != 0;
        if (flags & luminanceFlag &&
            (bits >= 24 ? field(GreenMask) == 0xFF00
                        : masksOverflow && field(GreenMask) == field(RedMask)))
            return {DdsFormat::Kind::Masks,
                    bits % 16 == 0 ? 2 : 1,
                    "YA",
                    {0xFF, bits % 16 == 0 ? 0xFF00U : 0U}};
        const auto mask = [&](DdsField name) -> std::uint64_t {
            return flags & (name == AlphaMask ? alphaFlags : rgbFlag | luminanceFlag) ? field(name)
                                                                                      : 0;
        };
        const auto bytes = static_cast<int>(bits / 8);
        if (flags & luminanceFlag || (mask(GreenMask) == 0 && mask(BlueMask) == 0))
            return {DdsFormat::Kind::Masks, bytes, "YA", {mask(RedMask), mask(AlphaMask)}};
        return {DdsFormat::Kind::Masks,
                bytes,
                "RGBA",
                {mask(RedMask), mask(GreenMask), mask(BlueMask), mask(AlphaMask)}};
    }

    Page readSurface(Size size)
    {
        const bool blocks = m_format.kind == DdsFormat::Kind::Blocks;
        const Size units = blocks ? Size{(size.width + 3) / 4, (size.height + 3) / 4} : size;
        const Bytes data = bytesAt(m_bytes, m_offset, units.area() * m_format.bytes);
        m_offset += data.size();
        if (blocks)
            return readBlocks(size, data);
        return m_format.kind == DdsFormat::Kind::Masks ? readMasked(size, data)
                                                       : readNumbers(size, data);
    }

    Page readMasked(Size size, Bytes data)
    {
        std::vector<BitFields::Mask> masks(m_names.size());
        for (std::size_t c = 0; c < masks.size(); ++c)
            masks[c] = {m_names[c], m_format.masks.at(c)};
        const BitFields fields(m_format.bytes, masks);
        return pageFromRows(
            m_budget, size, fields.names(), fields.type(), [&](Index y, std::span<double> samples) {
                fields.unpack(data.subspan(y * size.width * m_format.bytes), samples);
            });
    }

    Page readNumbers(Size size, Bytes data)
    {
        using enum SampleType;
        const int bytes = m_format.bytes / static_cast<int>(m_names.size());
        const SampleType type = m_format.kind == DdsFormat::Kind::Signed
                                    ? (bytes == 1 ? Int8 : Int16)
                                    : (bytes == 2 ? Half : Float);
        const auto number = [&](std::uint64_t bits) -> double {
            if (type == Float)
                return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
            if (type == Half)
                return halfToDouble(bits);
            return type == Int8 ? static_cast<std::int8_t>(bits) : static_cast<std::int16_t>(bits);
        };
        return pageFromRows(m_budget, size, m_names, type, [&](Index y, std::span<double> row) {
            for (std::size_t i = 0; i < row.size(); ++i)
                row[i] = number(littleEndian(data, (y * row.size() + i) * bytes, bytes));
        });
    }

    /// OpenImageIO decodes blocks exactly, but reads only a file's first layer. So it is given each
    /// surface as a file of its own.
    Page readBlocks(Size size, Bytes data)
    {
        using enum DdsField;
        m_budget.claim(size, 4, m_format.channels == "RGB" ? sizeof(float) : 1);
        std::string file = "DDS |";
        file.resize(dx10HeaderBytes);
        const auto set = [&](int offset, std::uint64_t value) {
            for (int i = 0; i < 4; ++i)
                file[offset + i] = static_cast<char>(value >> 8 * i);
        };
        const std::initializer_list<std::pair<DdsField, Index>> fields{
            {Flags, 0x1007}, {Height, size.height},       {Width, size.width}, {PixelFlags, 4},
            {Dimension, 3},  {DxgiFormat, m_format.dxgi}, {Layers, 1}};
        for (const auto& [name, value] : fields)
            set(static_cast<int>(name), value);
        set(76, 32);      // The size of the pixel format.
        set(108, 0x1000); // It is a texture.
        file.replace(static_cast<int>(FourCc), 4, m_format.fourCc);
        file.resize(m_format.fourCc == "DX10" ? dx10HeaderBytes : ddsHeaderBytes);
        file.append(asText(data));

        Page page = openModule<ImageModule>(oiioModule).decode(asBytes(file), "dds").pages.front();
        if (page.groups.front().names.size() == m_names.size())
            page.groups.front().names = m_names;
        page.attributes.clear();
        return page;
    }

    Bytes m_bytes;
    Bytes m_header;
    std::size_t m_offset; ///< Of the next surface.
    DdsFormat m_format;
    std::vector<std::string> m_names;
    DecodeBudget m_budget;
};

} // namespace

Image decodeDds(Bytes bytes)
{
    return DdsReader(bytes).read();
}

} // namespace deltascope::core
