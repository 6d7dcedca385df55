#include "core/image/read/png/packed_rows.h"

#include "core/image/read/png/checksum.h"
#include "core/image/read/png/unfilter.h"

#include <libdeflate.h>

#include <array>

namespace deltascope::core::png {

namespace {

bool suitsFastPath(const File& file)
{
    const Header& header = file.header;
    if (header.interlaced || header.colourType == ColourType::Palette ||
        (header.depth != 8 && header.depth != 16))
        return false;
    // A chunk whose type starts with a capital may not be skipped.
    return std::ranges::all_of(file.chunks, [](const Chunk& chunk) {
        return chunk.type == "IDAT" || (chunk.type[0] >= 'a' && chunk.type != "tRNS");
    });
}

/// Whether a zlib header states deflate, a window of at most 32 KB and no preset dictionary, and
/// has a valid checksum.
bool isUsualZlibHeader(std::uint64_t header)
{
    return (header & 0x8F20) == 0x0800 && header % 31 == 0;
}

/// The filtered rows, each behind its filter byte, and one channel for each byte of a pixel.
kernels::HostView<std::uint8_t> rowsIn(kernels::HostBuffer<std::uint8_t>& buffer,
                                       const Header& header)
{
    return {buffer.view().data + 1, header.size.width, header.size.height,
            header.channels() * header.depth / 8, header.rowBytes() + 1};
}

Pixels fromBigEndian(kernels::HostView<const std::uint8_t> rows)
{
    kernels::HostBuffer<std::uint16_t> samples(rows.size(), rows.channels / 2);
    const auto target = samples.view();
    for (Index y = 0; y < rows.height; ++y) {
        const std::uint8_t* from = rows.row(y);
        std::uint16_t* to = target.row(y);
        for (Index i = 0; i < target.rowSamples(); ++i)
            to[i] = from[2 * i] << 8 | from[2 * i + 1];
    }
    return Pixels(std::move(samples));
}

} // namespace

std::optional<PackedRows> PackedRows::of(const File& file)
{
    const auto isData = [](const Chunk& chunk) { return chunk.type == "IDAT"; };
    const auto first = std::ranges::find_if(file.chunks, isData);
    const std::span run(first, std::find_if_not(first, file.chunks.end(), isData));
    if (!suitsFastPath(file) || std::any_of(run.end(), std::span(file.chunks).end(), isData))
        return std::nullopt;
    return PackedRows(file.header, run);
}

PackedRows::PackedRows(const Header& header, std::span<const Chunk> data) : m_header(header)
{
    Index bytes = 0;
    for (const Chunk& chunk : data)
        bytes += std::ssize(chunk.data);
    m_compressed.reshape({bytes, 1});
    std::uint8_t* end = m_compressed.view().data;
    for (const Chunk& chunk : data)
        end = std::copy_n(chunk.data.data(), chunk.data.size(), end);
}

Bytes PackedRows::compressed() const
{
    return {m_compressed.view().data, static_cast<std::size_t>(m_compressed.size().width)};
}

Index PackedRows::inflatedBytes() const
{
    return (m_header.rowBytes() + 1) * m_header.size.height;
}

std::optional<PackedRows::Stream> PackedRows::stream() const
{
    constexpr std::size_t zlibHeaderBytes = 2;
    constexpr std::size_t checksumBytes = 4;
    const Bytes all = compressed();
    if (all.size() < zlibHeaderBytes + checksumBytes || !isUsualZlibHeader(bigEndian(all, 0, 2)))
        return std::nullopt;
    return Stream{all.subspan(zlibHeaderBytes, all.size() - zlibHeaderBytes - checksumBytes),
                  static_cast<std::uint32_t>(bigEndian(all.last(checksumBytes), 0, checksumBytes))};
}

std::optional<std::uint32_t> PackedRows::inflateInto(Buffer& buffer) const
{
    const std::optional<Stream> zlib = stream();
    if (!zlib)
        return std::nullopt;
    const Bytes blocks = zlib->blocks;

    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    std::size_t used = 0;
    if (libdeflate_deflate_decompress_ex(inflater.get(), blocks.data(), blocks.size(),
                                         buffer.view().data, inflatedBytes(), &used,
                                         nullptr) != LIBDEFLATE_SUCCESS ||
        used != blocks.size())
        return std::nullopt;
    return zlib->checksum;
}

std::optional<Pixels> PackedRows::decode() const
{
    // The rows are unfiltered in place, so the pixels keep the buffer that they were inflated into.
    Buffer buffer({inflatedBytes() + unfilterPadding, 1});
    const auto rows = rowsIn(buffer, m_header);
    const std::optional<std::uint32_t> checksum = inflateInto(buffer);
    if (!checksum || unfilter(rows) != checksum)
        return std::nullopt;
    return m_header.depth == 8 ? Pixels(std::move(buffer), rows) : fromBigEndian(rows);
}

bool PackedRows::isSound() const
{
    // Allocating a new buffer would add a third to the time, so each thread reuses one of up to the
    // size of a 4K screenshot.
    constexpr Index mostKept = Index{34} << 20;
    thread_local Buffer kept;
    Buffer own;
    Buffer& buffer = inflatedBytes() <= mostKept ? kept : own;
    if (buffer.size().width < inflatedBytes())
        buffer.reshape({inflatedBytes(), 1});
    const std::optional<std::uint32_t> checksum = inflateInto(buffer);
    return checksum && adler32(1, Bytes(buffer.view().data, inflatedBytes())) == checksum &&
           hasValidFilters(rowsIn(buffer, m_header));
}

std::string PackedRows::bareFile() const
{
    return assemble(m_header, std::array{Chunk{"IDAT", compressed()}});
}

} // namespace deltascope::core::png
