#include "core/image/read/bmp.h"

#include "core/image/read/bit_fields.h"
#include "core/image/read/png/reader.h"
#include "core/image/read/tags.h"

#include <fmt/core.h>

#include <array>

namespace deltascope::core {

namespace {

/// The header that BMP and ICO files share, and the masks or the palette that follow it.
struct Bitmap {
    enum class Packing { Plain = 0, Runs8 = 1, Runs4 = 2, Masks = 3, AlphaMasks = 6 };

    explicit Bitmap(Bytes bytes);

    [[nodiscard]] bool hasRuns() const
    {
        return packing == Packing::Runs8 || packing == Packing::Runs4;
    }
    /// Rows are padded to four bytes.
    [[nodiscard]] Index rowBytes(int bitsPerPixel) const
    {
        return (size.width * bitsPerPixel + 31) / 32 * 4;
    }
    /// Row `y`, counted from the top, of rows that are `step` bytes long.
    [[nodiscard]] Bytes row(Bytes rows, Index step, Index y) const
    {
        return rows.subspan((topDown ? y : size.height - 1 - y) * step, step);
    }

    Size size;
    bool topDown = false;
    int bits = 0;
    Packing packing = Packing::Plain;
    std::array<BitFields::Mask, 4> masks{{{"R", 0xFF0000}, {"G", 0xFF00}, {"B", 0xFF}, {"A", 0}}};
    Bytes palette;
    int entryBytes = 4;  ///< Of a colour in the palette: blue, green, red and perhaps a spare.
    std::size_t end = 0; ///< Where the header, the masks and the palette end.
};

Bitmap::Bitmap(Bytes bytes) : end(littleEndian(bytes, 0, 4))
{
    const Bytes header = bytesAt(bytes, 0, end);
    // Later versions of the header only add fields.
    const auto field = [&](std::size_t offset, int count) -> Index {
        return offset + count > header.size()
                   ? 0
                   : static_cast<std::int32_t>(littleEndian(header, offset, count));
    };
    const bool oldest = header.size() == 12;
    size = oldest ? Size{field(4, 2), field(6, 2)} : Size{field(4, 4), std::abs(field(8, 4))};
    topDown = !oldest && field(8, 4) < 0;
    bits = static_cast<int>(field(oldest ? 10 : 14, 2));
    entryBytes = oldest ? 3 : 4;
    packing = static_cast<Packing>(field(16, 4));
    const bool masked = packing == Packing::Masks || packing == Packing::AlphaMasks;
    if ((packing != Packing::Plain && !hasRuns() && !masked) || (masked && bits < 16))
        throwUnsupported("BMP files with JPEG, PNG, CMYK or OS/2 compression");
    if (bits == 64)
        throwUnsupported("BMP files of 64 bits a pixel");
    if (std::ranges::count(std::array{1, 2, 4, 8, 16, 24, 32}, bits) == 0 ||
        (hasRuns() && bits != (packing == Packing::Runs8 ? 8 : 4)))
        throwDamaged("its depth is not valid");

    constexpr std::size_t masksOffset = 40;
    if (masked) {
        const std::size_t count = packing == Packing::AlphaMasks || end >= masksOffset + 16 ? 4 : 3;
        for (std::size_t c = 0; c < count; ++c)
            masks[c].bits = littleEndian(bytes, masksOffset + 4 * c, 4);
        end = std::max(end, masksOffset + 4 * count);
    } else if (bits == 16) {
        masks = {{{"R", 0x7C00}, {"G", 0x3E0}, {"B", 0x1F}, {"A", 0}}};
    }
    const Index stated = field(32, 4);
    const Index colours = stated > 0 ? stated : bits <= 8 ? Index{1} << bits : 0;
    // Some writers store a shorter palette than they state.
    palette = bytes.subspan(end, std::min<std::size_t>(colours * entryBytes, bytes.size() - end));
    end += palette.size();
}

/// The `index`th number of `bits` bits in a row, where each byte starts with its highest bits.
int packedIndex(Bytes row, Index index, int bits)
{
    return row[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1 << bits) - 1);
}

/// One palette index a byte. Pixels that the runs skip have index 0.
kernels::HostBuffer<std::uint8_t> expandRuns(const Bitmap& bitmap, Bytes runs)
{
    enum Escape { EndOfRow, EndOfPicture, Move };
    const auto take = [&](std::size_t count) {
        const Bytes taken = bytesAt(runs, 0, count);
        runs = runs.subspan(count);
        return taken;
    };
    kernels::HostBuffer<std::uint8_t> indices(bitmap.size);
    Point at;
    const auto put = [&](int index) {
        // Some writers pack a row's padding too.
        if (at.x < bitmap.size.width)
            *indices.view().pixel(at.x, at.y) = index;
        ++at.x;
    };
    while (at.y < bitmap.size.height) {
        const Bytes code = take(2);
        if (code[0] > 0) {
            for (int i = 0; i < code[0]; ++i)
                put(packedIndex(code.last(1), i % (8 / bitmap.bits), bitmap.bits));
        } else if (code[1] == EndOfRow) {
            at = {0, at.y + 1};
        } else if (code[1] == EndOfPicture) {
            break;
        } else if (code[1] == Move) {
            const Bytes step = take(2);
            at = {at.x + step[0], at.y + step[1]};
        } else {
            const Bytes literal = take((code[1] * bitmap.bits + 15) / 16 * 2);
            for (int i = 0; i < code[1]; ++i)
                put(packedIndex(literal, i, bitmap.bits));
        }
    }
    return indices;
}

bool hasGreyPalette(const Bitmap& bitmap)
{
    const Bytes palette = bitmap.palette;
    for (std::size_t at = 0; at + 3 <= palette.size(); at += bitmap.entryBytes) {
        if (palette[at] != palette[at + 1] || palette[at] != palette[at + 2])
            return false;
    }
    return true;
}

Page readIndexed(const Bitmap& bitmap, Bytes rows, Index step, int bits, DecodeBudget& budget)
{
    const int channels = hasGreyPalette(bitmap) ? 1 : 3;
    const auto readRow = [&](Index y, std::span<double> samples) {
        const Bytes row = bitmap.row(rows, step, y);
        for (Index x = 0; x < bitmap.size.width; ++x) {
            const std::size_t entry = packedIndex(row, x, bits) * bitmap.entryBytes;
            if (entry + 3 > bitmap.palette.size())
                throwDamaged("a pixel's colour is not in the palette");
            for (int c = 0; c < channels; ++c)
                samples[x * channels + c] = bitmap.palette[entry + 2 - c];
        }
    };
    return pageFromRows(budget, bitmap.size, usualChannelNames(channels), SampleType::UInt8,
                        readRow);
}

/// Without masks the fourth byte is padding, but many writers keep alpha in it. Padding is zero.
bool usesFourthByte(const Bitmap& bitmap, Bytes rows)
{
    if (bitmap.bits != 32 || bitmap.packing != Bitmap::Packing::Plain)
        return false;
    for (std::size_t at = 3; at < rows.size(); at += 4) {
        if (rows[at] != 0)
            return true;
    }
    return false;
}

/// `data` starts with the pixels.
Page readBitmap(Bitmap bitmap, Bytes data, DecodeBudget& budget)
{
    DecodeBudget().claim(bitmap.size, 4, 1);
    if (bitmap.hasRuns()) {
        // Runs may skip any number of pixels, but a real file packs no more than this in a byte.
        constexpr double pixelsPerByte = 4096;
        checkRoom(bitmap.size, pixelsPerByte, bitmap.end + data.size());
        const auto indices = expandRuns(bitmap, data);
        return readIndexed(bitmap, Bytes(indices.view().data, bitmap.size.area()),
                           bitmap.size.width, 8, budget);
    }
    const Index step = bitmap.rowBytes(bitmap.bits);
    const Bytes rows = bytesAt(data, 0, step * bitmap.size.height);
    if (bitmap.bits <= 8)
        return readIndexed(bitmap, rows, step, bitmap.bits, budget);
    if (usesFourthByte(bitmap, rows))
        bitmap.masks.back().bits = 0xFF000000;
    const BitFields fields(bitmap.bits / 8, bitmap.masks);
    return pageFromRows(budget, bitmap.size, fields.names(), fields.type(),
                        [&](Index y, std::span<double> samples) {
                            fields.unpack(bitmap.row(rows, step, y), samples);
                        });
}

/// In an icon the pixels are followed by a bit for each, which is set where it is transparent.
Page readIconBitmap(Bytes bytes, DecodeBudget& budget)
{
    Bitmap bitmap(bytes);
    if (bitmap.hasRuns())
        throwUnsupported("icons with run-length coding");
    bitmap.size.height /= 2;
    Page page = readBitmap(bitmap, bytes.subspan(bitmap.end), budget);
    const ChannelGroup& colours = page.groups.front();
    if (colours.names.back() == "A")
        return page;

    const Index step = bitmap.rowBytes(1);
    const Bytes mask = bytesAt(bytes, bitmap.end + bitmap.rowBytes(bitmap.bits) * page.size.height,
                               step * page.size.height);
    std::vector<std::string> names = colours.names;
    names.emplace_back("A");
    return pageFromRows(
        budget, page.size, names, colours.type, [&](Index y, std::span<double> row) {
            auto sample = row.begin();
            for (Index x = 0; x < page.size.width; ++x) {
                for (int c = 0; c < std::ssize(colours.names); ++c)
                    *sample++ = colours.pixels.sample({x, y}, c);
                *sample++ =
                    packedIndex(bitmap.row(mask, step, y), x, 1) ? 0 : fullScale(colours.type);
            }
        });
}

} // namespace

Image decodeBmp(Bytes bytes)
{
    constexpr std::size_t fileHeaderBytes = 14;
    const std::uint64_t dataOffset = littleEndian(bytes, 10, 4);
    const Bytes header = bytes.subspan(fileHeaderBytes);
    const Bitmap bitmap(header);
    DecodeBudget budget;
    Image image;
    image.pages.push_back(
        readBitmap(bitmap, bytesAt(bytes, dataOffset, bytes.size() - dataOffset), budget));

    const auto field = [&](int offset) { return littleEndian(header, offset, 4); };
    if (field(0) >= 40)
        image.attributes.push_back(
            {"resolution", fmt::format("{} by {} pixels a metre", field(24), field(28))});
    // Only the header tells how long the runs are.
    std::uint64_t end =
        dataOffset + (bitmap.hasRuns() ? field(20)
                                       : static_cast<std::uint64_t>(bitmap.rowBytes(bitmap.bits) *
                                                                    bitmap.size.height));
    if (field(0) >= 124 && asText(header).substr(56, 4) == "DEBM") {
        image.colourTags = profileTag(bytesAt(header, field(112), field(116)));
        end = std::max(end, fileHeaderBytes + field(112) + field(116));
    }
    if (end == dataOffset)
        end = std::max(end, littleEndian(bytes, 2, 4));
    addTrailer(bytes.subspan(std::min<std::size_t>(end, bytes.size())), "BM", "BMP", image);
    return image;
}

Image decodeIco(Bytes bytes)
{
    constexpr int directoryOffset = 6;
    constexpr int entryBytes = 16;
    DecodeBudget budget;
    Image image;
    for (std::uint64_t index = 0; index < littleEndian(bytes, 4, 2); ++index) {
        const Bytes entry = bytesAt(bytes, directoryOffset + index * entryBytes, entryBytes);
        const std::uint64_t offset = littleEndian(entry, 12, 4);
        const Bytes picture = bytesAt(bytes, offset, littleEndian(entry, 8, 4));
        if (!asText(picture).starts_with(png::signature)) {
            // Some writers leave the mask out of the stated length.
            image.pages.push_back(readIconBitmap(bytes.subspan(offset), budget));
            continue;
        }
        for (Page& page : png::decode(picture).pages) {
            budget.claim(page.size, 4, heldBytes(page.groups.front().type));
            image.pages.push_back(std::move(page));
        }
    }
    return image;
}

} // namespace deltascope::core
