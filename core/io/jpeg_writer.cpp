#include "core/io/jpeg_writer.h"

#include "core/io/file.h"

#include <cstdio>
#include <jpeglib.h>

#include <vector>

namespace deltascope::core {

namespace {

bool isOpaque(std::span<const std::uint8_t> rgba)
{
    std::uint8_t all = 0xFF;
#pragma omp simd reduction(& : all)
    for (std::size_t x = 0; x < rgba.size() / 4; ++x)
        all &= rgba[4 * x + 3];
    return all == 0xFF;
}

void layOverWhite(std::span<std::uint8_t> rgba)
{
    for (std::size_t at = 0; at < rgba.size(); at += 4) {
        for (std::size_t c = 0; c < 3; ++c)
            rgba[at + c] = 255 - (255 - rgba[at + c]) * rgba[at + 3] / 255;
    }
}

} // namespace

// libjpeg's errors end the process, but for the sizes allowed only a lack of memory is one.
std::string encodeJpeg(kernels::HostView<const std::uint8_t> pixels)
{
    constexpr int quality = 75;
    jpeg_compress_struct encoder{};
    jpeg_error_mgr errors{};
    encoder.err = jpeg_std_error(&errors);
    jpeg_create_compress(&encoder);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = pixels.width;
    encoder.image_height = pixels.height;
    encoder.input_components = pixels.channels;
    encoder.in_color_space = pixels.channels == 4 ? JCS_EXT_RGBX : JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, quality, TRUE);
    jpeg_start_compress(&encoder, TRUE);
    std::vector<std::uint8_t> row(pixels.rowSamples());
    for (Index y = 0; y < pixels.height; ++y) {
        std::copy_n(pixels.row(y), row.size(), row.begin());
        if (pixels.channels == 4 && !isOpaque(row))
            layOverWhite(row);
        JSAMPROW first = row.data();
        jpeg_write_scanlines(&encoder, &first, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    return std::string(asText({bytes, size}));
}

} // namespace deltascope::core
