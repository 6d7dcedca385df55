#include "core/image/read/modules/oiio_variants.h"

#include "core/image/read/format.h"
#include "core/image/read/tags.h"

#include <fmt/core.h>

#include <array>
#include <charconv>

namespace deltascope::core {

namespace {

bool isAmong(std::uint64_t value, std::initializer_list<std::uint64_t> values)
{
    return std::ranges::count(values, value) > 0;
}

/// How a DPX or Cineon file stores its first picture.
struct FilmLayout {
    std::uint64_t offset = 0;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    std::uint64_t channels = 0; ///< 0 for anything but plain luma, RGB and RGBA.
    std::uint64_t bits = 0;
    bool padded = false; ///< Ten bits take a third of 32, and twelve take 16.

    [[nodiscard]] double end() const
    {
        const double sampleBits = !padded ? bits : bits == 10 ? 32.0 / 3 : bits == 12 ? 16 : bits;
        return offset + sampleBits / 8 * width * height * channels;
    }
};

FilmLayout dpxLayout(Bytes bytes)
{
    const auto read = bytes[0] == 'S' ? bigEndian : littleEndian;
    const std::uint64_t descriptor = read(bytes, 800, 1);
    const bool runs = read(bytes, 806, 2) == 1;
    const std::uint64_t channels = descriptor == 6    ? 1
                                   : descriptor == 50 ? 3
                                   : descriptor == 51 ? 4
                                                      : 0;
    return {read(bytes, 4, 4),   read(bytes, 772, 4), read(bytes, 776, 4),
            runs ? 0 : channels, read(bytes, 803, 1), read(bytes, 804, 2) != 0};
}

FilmLayout cineonLayout(Bytes bytes)
{
    const auto read = bytes[0] == 0x80 ? bigEndian : littleEndian;
    return {read(bytes, 4, 4),   read(bytes, 200, 4), read(bytes, 204, 4),
            read(bytes, 193, 1), read(bytes, 198, 1), read(bytes, 681, 1) != 0};
}

bool isProvenDpx(Bytes bytes)
{
    const FilmLayout layout = dpxLayout(bytes);
    const std::uint64_t elements = (bytes[0] == 'S' ? bigEndian : littleEndian)(bytes, 770, 2);
    const bool tenOrTwelve = layout.bits == 12 || (layout.bits == 10 && layout.channels > 1);
    return elements == 1 && layout.channels > 0 &&
           (isAmong(layout.bits, {8, 16}) || (tenOrTwelve && layout.padded));
}

bool isProvenCineon(Bytes bytes)
{
    const FilmLayout layout = cineonLayout(bytes);
    return layout.channels == 3 && layout.bits == 10 && layout.padded;
}

bool isProvenTarga(Bytes bytes)
{
    const int kind = bytes[2] & 7;
    const std::uint64_t bits = bytes[16];
    if (kind == 1)
        return bits == 8 && bytes[7] == 24;
    if (kind == 3)
        return isAmong(bits, {8, 16});
    // OpenImageIO loses the alpha bit of 16-bit colours.
    const int alphaBits = bytes[17] & 15;
    return isAmong(bits, {24, 32}) || (bits == 16 && alphaBits == 0);
}

/// Up to four unsigned channels of 8, 10, 12 or 16 bits, none of them subsampled, in RGB or grey.
bool isProvenJpeg2000(Bytes bytes)
{
    const std::size_t start = asText(bytes).find("\xff\x4f\xff\x51");
    const std::string_view boxes = asText(bytes).substr(0, start);
    const std::size_t colours = boxes.find("colr\1");
    constexpr std::uint64_t srgb = 16;
    constexpr std::uint64_t grey = 17;
    if (start == std::string_view::npos || boxes.find("jpx ") != std::string_view::npos ||
        (colours != std::string_view::npos &&
         !isAmong(bigEndian(bytes, colours + 7, 4), {srgb, grey})))
        return false;
    // Each channel has three bytes: its depth less one, and its steps across and down.
    const std::uint64_t channels = bigEndian(bytes, start + 40, 2);
    const std::uint64_t first = bigEndian(bytes, start + 42, 3);
    for (std::uint64_t c = 1; c < channels; ++c) {
        if (bigEndian(bytes, start + 42 + 3 * c, 3) != first)
            return false;
    }
    return channels <= 4 && isAmong(first, {0x070101, 0x090101, 0x0B0101, 0x0F0101});
}

/// Grey or RGB of 8 or 16 bits, without layers or extra channels.
bool isProvenPhotoshop(Bytes bytes)
{
    const std::uint64_t channels = bigEndian(bytes, 12, 2);
    const std::uint64_t mode = bigEndian(bytes, 24, 2);
    // The palette and the resources come before the layers, each after its length.
    std::uint64_t layers = 26;
    for (int section = 0; section < 2; ++section)
        layers += 4 + bigEndian(bytes, layers, 4);
    return bigEndian(bytes, 4, 2) == 1 && isAmong(mode, {1, 3}) && channels == mode &&
           isAmong(bigEndian(bytes, 22, 2), {8, 16}) && bigEndian(bytes, layers, 4) == 0;
}

std::string_view radianceHeader(Bytes bytes)
{
    return asText(bytes).substr(0, asText(bytes).find("\n\n"));
}

bool isProvenRadiance(Bytes bytes)
{
    const std::string_view header = radianceHeader(bytes);
    const std::string_view rest = asText(bytes).substr(header.size());
    const std::string_view sizes = rest.substr(0, rest.find('\n', 2));
    return header.find("32-bit_rle_xyze") == std::string_view::npos &&
           sizes.starts_with("\n\n-Y") && sizes.find("+X") != std::string_view::npos;
}

std::uint64_t sgiEnd(Bytes bytes)
{
    constexpr std::uint64_t headerBytes = 512;
    const std::uint64_t axes = bigEndian(bytes, 4, 2);
    const std::uint64_t rows =
        (axes > 1 ? bigEndian(bytes, 8, 2) : 1) * (axes > 2 ? bigEndian(bytes, 10, 2) : 1);
    if (bytes[2] == 0)
        return headerBytes + rows * bigEndian(bytes, 6, 2) * bytes[3];
    // Runs have a table of each row's start, and then one of its length.
    std::uint64_t end = headerBytes;
    for (std::uint64_t row = 0; row < rows; ++row)
        end = std::max(end, bigEndian(bytes, headerBytes + 4 * row, 4) +
                                bigEndian(bytes, headerBytes + 4 * (rows + row), 4));
    return end;
}

std::uint64_t targaPixelsEnd(Bytes bytes)
{
    const std::uint64_t pixelBytes = (bytes[16] + 7) / 8;
    const std::uint64_t pixels = littleEndian(bytes, 12, 2) * littleEndian(bytes, 14, 2);
    std::uint64_t end = 18 + bytes[0] + bytes[1] * littleEndian(bytes, 5, 2) * ((bytes[7] + 7) / 8);
    if ((bytes[2] & 8) == 0)
        return end + pixels * pixelBytes;
    for (std::uint64_t done = 0; done < pixels && end < bytes.size();) {
        const std::uint64_t count = (bytes[end] & 0x7F) + 1;
        end += 1 + (bytes[end] & 0x80 ? 1 : count) * pixelBytes;
        done += count;
    }
    return end;
}

/// TGA has no signature to search for. Another picture starts after the pixels or after the footer.
bool holdsAnotherTarga(Bytes trailer)
{
    constexpr std::string_view footer = "TRUEVISION-XFILE.";
    constexpr std::size_t footerBytes = 26;
    const std::size_t at = asText(trailer).find(footer);
    if (at != std::string_view::npos &&
        asText(trailer).find_first_not_of('\0', at + footer.size()) != std::string_view::npos)
        return true;
    const bool onlyFooter = at != std::string_view::npos && trailer.size() == footerBytes;
    return !onlyFooter && imageFormatOf(trailer) != nullptr;
}

struct ProvenVariants {
    std::string_view key;
    bool (*includes)(Bytes bytes);
    std::string_view others; ///< The name of the variants that it does not include.
};

constexpr auto provenVariants = std::to_array<ProvenVariants>({
    {"dpx", isProvenDpx, "DPX files with YCbCr, several elements, runs or rare depths"},
    {"cineon", isProvenCineon, "Cineon files other than 10-bit RGB"},
    {"targa", isProvenTarga, "TGA files with one bit of alpha or rare palettes"},
    {"jpeg2000", isProvenJpeg2000, "JPEG 2000 files with YCbCr, signed samples or rare depths"},
    {"psd", isProvenPhotoshop, "Photoshop files with layers, extra channels or rare colour modes"},
    {"hdr", isProvenRadiance, "Radiance files in XYZ or in another row order"},
    {"sgi", [](Bytes bytes) { return bigEndian(bytes, 10, 2) <= 4; },
     "SGI files with more than four channels"},
    // The DDS reader passes on nothing but single surfaces of compressed blocks.
    {"dds", [](Bytes) { return true; }, ""},
});

} // namespace

void checkLength(Bytes bytes, std::string_view key)
{
    if (key != "dpx" && key != "cineon")
        return;
    // Half a byte allows for the rounding of 32 / 3.
    if ((key == "dpx" ? dpxLayout(bytes) : cineonLayout(bytes)).end() > bytes.size() + 0.5)
        throwTruncated();
}

std::optional<std::string> repackedDpx(Bytes bytes)
{
    constexpr std::size_t genericHeaderBytes = 1664;
    constexpr std::size_t bothHeadersBytes = 2048;
    const bool big = bytes[0] == 'S';
    const FilmLayout layout = dpxLayout(bytes);
    // OpenImageIO writes past the end of such rows. Descriptors below 50 have one channel.
    if (layout.bits == 10 && layout.padded && bigEndian(bytes, 800, 1) < 50 &&
        layout.width % 3 != 0)
        throwUnsupported("DPX files of one 10-bit channel whose width is no multiple of 3");
    if (!isProvenDpx(bytes)) {
        if (bytes.size() < bothHeadersBytes &&
            (big ? bigEndian : littleEndian)(bytes, 16, 4) == bytes.size())
            throwUnsupported("DPX files of rare layouts and less than 2,048 bytes");
        return std::nullopt;
    }
    if (layout.offset < genericHeaderBytes)
        throwDamaged("its pixels start inside its header");
    const std::string_view data = asText(bytes).substr(layout.offset);
    const std::uint64_t samples = layout.width * layout.channels;
    const std::uint64_t row =
        layout.bits == 10 ? (samples + 2) / 3 * 4 : samples * (layout.bits == 8 ? 1 : 2);
    // Writers disagree on whether a row ends at a multiple of 32 bits. Only the size tells.
    const std::uint64_t step = (row + 3) / 4 * 4;
    const bool padded = step != row && data.size() == step * layout.height;
    if (step != row && !padded && data.size() != row * layout.height)
        throwUnsupported("DPX files whose size fits neither padded nor unpadded rows");
    if (!padded && layout.offset >= bothHeadersBytes)
        return std::nullopt;

    std::string file(asText(bytes).substr(0, layout.offset));
    const auto put = [&](std::size_t at, std::size_t value) {
        for (int i = 0; i < 4; ++i)
            file[at + (big ? 3 - i : i)] = static_cast<char>(value >> 8 * i);
    };
    file.resize(std::max(file.size(), bothHeadersBytes));
    // The offsets of the pixels and of the first element, and the padding after each row.
    put(4, file.size());
    put(808, file.size());
    if (padded) {
        put(812, 0);
        for (std::uint64_t y = 0; y < layout.height; ++y)
            file += data.substr(y * step, row);
    } else {
        file += data;
    }
    return file;
}

AlphaKind jpeg2000AlphaKind(Bytes bytes)
{
    const std::string_view boxes = asText(bytes).substr(0, asText(bytes).find("\xff\x4f\xff\x51"));
    const std::size_t box = boxes.rfind("cdef");
    if (box == std::string_view::npos || box < 4)
        return AlphaKind::Unstated;
    // Each channel has six bytes: its number, its kind, and the colour that it belongs to.
    const std::uint64_t channels = bigEndian(bytes, box + 4, 2);
    if (bigEndian(bytes, box - 4, 4) != 10 + 6 * channels)
        return AlphaKind::Unstated;
    for (std::uint64_t c = 0; c < channels; ++c) {
        if (const std::uint64_t kind = bigEndian(bytes, box + 8 + 6 * c, 2); isAmong(kind, {1, 2}))
            return kind == 1 ? AlphaKind::Straight : AlphaKind::Premultiplied;
    }
    return AlphaKind::Unstated;
}

void addAppended(Bytes bytes, std::string_view key, Image& image)
{
    const auto after = [&](std::uint64_t end) {
        return bytes.subspan(std::min<std::size_t>(end, bytes.size()));
    };
    if (key == "sgi")
        addTrailer(after(sgiEnd(bytes)), "\x01\xda", "SGI", image);
    if (key == "targa" && holdsAnotherTarga(after(targaPixelsEnd(bytes))))
        image.unproven.push_back({"TGA files with more pictures after their end", hashOf(bytes)});
}

std::optional<std::string> unprovenVariant(Bytes bytes, std::string_view key,
                                           std::string_view format)
{
    const auto* found = std::ranges::find(provenVariants, key, &ProvenVariants::key);
    if (found == provenVariants.end())
        return fmt::format("files in the {} format", format);
    return found->includes(bytes) ? std::nullopt : std::optional<std::string>(found->others);
}

std::vector<Attribute> meaningsIn(Bytes bytes, std::string_view key)
{
    if (key != "hdr")
        return {};
    // Each program that scales the samples adds a line, so the exposure is their product.
    constexpr std::string_view keyword = "\nEXPOSURE=";
    const std::string_view header = radianceHeader(bytes);
    double exposure = 1;
    for (std::size_t at = 0; (at = header.find(keyword, at)) != std::string_view::npos;) {
        at = std::min(header.find_first_not_of(" +", at + keyword.size()), header.size());
        double factor = 1;
        std::from_chars(header.data() + at, header.data() + header.size(), factor);
        exposure *= factor;
    }
    std::vector<Attribute> meanings{meaningOf("exposure", exposure)};
    constexpr std::string_view correction = "\nCOLORCORR=";
    if (const std::size_t at = header.find(correction); at != std::string_view::npos) {
        const std::string_view factors = header.substr(at + correction.size());
        meanings.push_back({"colour correction", std::string(factors.substr(0, factors.find('\n'))),
                            Attribute::Role::Meaning});
    }
    return meanings;
}

} // namespace deltascope::core
