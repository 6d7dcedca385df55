#include "core/io/png_writer.h"

#include "core/data/parallel.h"
#include "core/io/png/chunks.h"

#include <libdeflate.h>

namespace deltascope::core {

namespace {

using png::ColourType;
using Rows = kernels::HostBuffer<std::uint8_t>;

/// `rows` are filtered, each with its filter type first.
std::string compress(const png::Header& header, const Rows& rows, int level,
                     std::vector<png::Chunk> chunks = {})
{
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!deflater)
        throw std::bad_alloc();
    const std::size_t bytes = rows.size().area();
    const std::size_t bound = libdeflate_zlib_compress_bound(deflater.get(), bytes);
    Rows packed({static_cast<Index>(bound), 1});
    Bytes rest(packed.view().data, libdeflate_zlib_compress(deflater.get(), rows.view().data, bytes,
                                                            packed.view().data, bound));
    constexpr std::size_t largestChunk = 1 << 30;
    while (!rest.empty()) {
        chunks.push_back({"IDAT", rest.first(std::min(rest.size(), largestChunk))});
        rest = rest.subspan(chunks.back().data.size());
    }
    return png::assemble(header, chunks);
}

/// Every row takes the Up filter, which is cheap both ways and suits screenshots and renders.
template <class T>
std::string encodeSamples(kernels::HostView<const T> pixels)
{
    constexpr std::uint8_t upFilter = 2;
    constexpr std::array types{ColourType::Grey, ColourType::GreyAlpha, ColourType::Rgb,
                               ColourType::Rgba};
    const png::Header header{pixels.size(), 8 * sizeof(T), types.at(pixels.channels - 1)};
    Rows rows({header.rowBytes() + 1, pixels.height});
    const std::vector<T> zeros(pixels.rowSamples());
    parallelRows(pixels.size(), [&](Index y) {
        const T* row = pixels.row(y);
        const T* above = y == 0 ? zeros.data() : pixels.row(y - 1);
        const Index samples = pixels.rowSamples();
        std::uint8_t* to = rows.view().row(y);
        *to++ = upFilter;
        for (Index i = 0; i < samples; ++i) {
            if constexpr (sizeof(T) == 2)
                *to++ = (row[i] >> 8) - (above[i] >> 8);
            *to++ = row[i] - above[i];
        }
    });
    return compress(header, rows, 4);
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

std::string encodePng(kernels::HostView<const std::uint8_t> indices, std::span<const Rgb> palette)
{
    Rows rows({indices.width + 1, indices.height});
    parallelRows(indices.size(), [&](Index y) {
        std::copy_n(indices.row(y), indices.width, rows.view().row(y) + 1);
    });
    return compress({indices.size(), 8, ColourType::Palette}, rows, 1,
                    {{"PLTE", {palette.front().data(), palette.size_bytes()}}});
}

} // namespace deltascope::core
