#include "core/io/png/reader.h"
#include "core/io/png/unfilter.h"

#include <libdeflate.h>

namespace deltascope::core::png {

namespace {

bool isPlain(const File& file)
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

/// libdeflate wants its input in one piece; `joined` holds it if the file does not.
Bytes compressedData(const File& file, kernels::HostBuffer<std::uint8_t>& joined)
{
    const auto isData = [](const Chunk& chunk) { return chunk.type == "IDAT"; };
    const auto first = std::ranges::find_if(file.chunks, isData);
    const std::span run(first, std::find_if_not(first, file.chunks.end(), isData));
    if (std::any_of(run.end(), std::span(file.chunks).end(), isData))
        return {};
    if (run.size() == 1)
        return run.front().data;
    joined.reshape({std::ssize(file.bytes), 1});
    std::uint8_t* end = joined.view().data;
    for (const Chunk& chunk : run)
        end = std::ranges::copy(chunk.data, end).out;
    return {joined.view().data, end};
}

bool inflate(const File& file, std::span<std::uint8_t> into)
{
    kernels::HostBuffer<std::uint8_t> joined;
    const Bytes compressed = compressedData(file, joined);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    return libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(),
                                      into.data(), into.size(), nullptr) == LIBDEFLATE_SUCCESS;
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

std::optional<Pixels> decodePlain(const File& file)
{
    if (!isPlain(file))
        return std::nullopt;
    const Header& header = file.header;
    const Index step = header.rowBytes() + 1;
    const Index bytes = step * header.size.height;

    // The rows stay where they were inflated, each behind its filter byte.
    kernels::HostBuffer<std::uint8_t> buffer({bytes + unfilterPadding, 1});
    const kernels::HostView<std::uint8_t> rows{buffer.view().data + 1, header.size.width,
                                               header.size.height,
                                               header.channels() * header.depth / 8, step};
    if (!inflate(file, std::span(buffer.view().data, bytes)) || !unfilter(rows))
        return std::nullopt;
    return header.depth == 8 ? Pixels(std::move(buffer), rows) : fromBigEndian(rows);
}

} // namespace deltascope::core::png
