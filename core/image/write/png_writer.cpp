#include "core/image/write/write_image.h"

#include "core/base/machine.h"
#include "core/image/read/png/chunks.h"
#include "core/image/write/run_deflater.h"

#include <libdeflate.h>

namespace deltascope::core {

namespace {

using png::ColourType;
using Rows = kernels::HostBuffer<std::uint8_t>;

constexpr std::uint8_t upFilter = 2;

std::string fileOf(const png::Header& header, std::vector<png::Chunk> chunks, Bytes compressed)
{
    constexpr std::size_t largestChunk = 1 << 30;
    while (!compressed.empty()) {
        chunks.push_back({"IDAT", compressed.first(std::min(compressed.size(), largestChunk))});
        compressed = compressed.subspan(chunks.back().data.size());
    }
    return png::assemble(header, chunks);
}

png::Chunk paletteChunk(std::span<const Rgb> palette)
{
    return {"PLTE", {palette.front().data(), palette.size_bytes()}};
}

/// `rows` are filtered, each with its filter type first.
std::string compress(const png::Header& header, const Rows& rows)
{
    constexpr int level = 4;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!deflater)
        throw std::bad_alloc();
    const std::size_t bytes = rows.size().area();
    const std::size_t bound = libdeflate_zlib_compress_bound(deflater.get(), bytes);
    Rows packed({static_cast<Index>(bound), 1});
    const std::size_t used = libdeflate_zlib_compress(deflater.get(), rows.view().data, bytes,
                                                      packed.view().data, bound);
    return fileOf(header, {}, {packed.view().data, used});
}

/// PNG's Up filter: each byte less the one above it.
void subtract(const std::uint8_t* row, const std::uint8_t* above, std::uint8_t* to, Index count)
{
#pragma omp simd
    for (Index x = 0; x < count; ++x)
        to[x] = row[x] - above[x];
}

void subtract(const std::uint16_t* row, const std::uint16_t* above, std::uint8_t* to, Index count)
{
    for (Index x = 0; x < count; ++x) {
        *to++ = (row[x] >> 8) - (above[x] >> 8);
        *to++ = row[x] - above[x];
    }
}

/// Every row takes the Up filter, which is fast to apply and to undo, and suits screenshots and
/// renders.
template <class T>
std::string encodeSamples(kernels::HostView<const T> pixels)
{
    constexpr std::array types{ColourType::Grey, ColourType::GreyAlpha, ColourType::Rgb,
                               ColourType::Rgba};
    const png::Header header{pixels.size(), 8 * sizeof(T), types.at(pixels.channels - 1)};
    Rows rows({header.rowBytes() + 1, pixels.height});
    const std::vector<T> zeros(pixels.rowSamples());
    parallelRows(pixels.size(), [&](Index y) {
        std::uint8_t* to = rows.view().row(y);
        *to = upFilter;
        subtract(pixels.row(y), y == 0 ? zeros.data() : pixels.row(y - 1), to + 1,
                 pixels.rowSamples());
    });
    return compress(header, rows);
}

/// The first row is left unfiltered, so that a band needs nothing from the one above it.
png::RunDeflater deflateRows(Rect band, const RowPainter& paint)
{
    png::RunDeflater deflater;
    std::vector<std::uint8_t> row(band.width);
    std::vector<std::uint8_t> above(band.width);
    std::vector<std::uint8_t> filtered(1 + band.width);
    for (Index y = band.y; y < band.y + band.height; ++y) {
        paint(y, row);
        subtract(row.data(), above.data(), &filtered[1], band.width);
        deflater.add(filtered);
        filtered.front() = upFilter;
        std::swap(row, above);
    }
    return deflater;
}

} // namespace

std::string encodePng(kernels::HostView<const std::uint8_t> pixels)
{
    return encodeSamples(pixels);
}

std::string encodePng(kernels::HostView<const std::uint16_t> pixels)
{
    return encodeSamples(pixels);
}

std::string encodePng(Size size, const RowPainter& paint, std::span<const Rgb> palette)
{
    constexpr Index bandHeight = 64;
    std::vector<png::RunDeflater> bands((size.height + bandHeight - 1) / bandHeight);
    parallelRows({size.width * bandHeight, std::ssize(bands)}, [&](Index band) {
        const Index top = band * bandHeight;
        bands[band] =
            deflateRows({0, top, size.width, std::min(bandHeight, size.height - top)}, paint);
    });
    return fileOf({size, 8, ColourType::Palette}, {paletteChunk(palette)},
                  asBytes(png::RunDeflater::join(bands)));
}

} // namespace deltascope::core
