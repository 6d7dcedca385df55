#include "core/image/write/jpeg_writer.h"

#include "core/base/error.h"

#include <cstdio>
#include <jpeglib.h>

#include <array>
#include <span>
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

/// Its errors are exceptions, where libjpeg would end the process.
struct Compressor : jpeg_compress_struct {
    Compressor() : jpeg_compress_struct{}
    {
        err = jpeg_std_error(&errors);
        errors.error_exit = [](j_common_ptr jpeg) {
            std::array<char, JMSG_LENGTH_MAX> message{};
            jpeg->err->format_message(jpeg, message.data());
            throw Error("JPEG picture", message.data(), "Write a report without pictures");
        };
        jpeg_create_compress(this);
        dest = &destination;
        // The file grows by doubling. libjpeg's own destination would leak on an error.
        destination.init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
        destination.empty_output_buffer = grow;
        destination.term_destination = [](j_compress_ptr) {};
    }
    ~Compressor() { jpeg_destroy_compress(this); }
    Compressor(const Compressor&) = delete;
    Compressor& operator=(const Compressor&) = delete;

    static boolean grow(j_compress_ptr jpeg)
    {
        std::string& bytes = static_cast<Compressor*>(jpeg)->file;
        const std::size_t used = bytes.size();
        bytes.resize(2 * used + 4096);
        jpeg->dest->next_output_byte = reinterpret_cast<JOCTET*>(&bytes[used]);
        jpeg->dest->free_in_buffer = bytes.size() - used;
        return TRUE;
    }

    jpeg_error_mgr errors{};
    jpeg_destination_mgr destination{};
    std::string file;
};

} // namespace

std::string encodeJpeg(kernels::HostView<const std::uint8_t> pixels)
{
    constexpr int quality = 75;
    Compressor encoder;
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
    return encoder.file.substr(0, encoder.file.size() - encoder.destination.free_in_buffer);
}

} // namespace deltascope::core
