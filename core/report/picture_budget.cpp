#include "core/report/picture_budget.h"

#include "core/io/png_writer.h"
#include "core/io/read_image.h"

#include <cstdio>
#include <jpeglib.h>

namespace deltascope::core {

namespace {

using RgbPicture = kernels::HostBuffer<std::uint8_t>;

Index bytesOf(const Pictures& pictures)
{
    return std::ssize(pictures.reference) + std::ssize(pictures.test) +
           std::ssize(pictures.difference);
}

/// Over white, since JPEG has no alpha.
RgbPicture decoded(const std::string& png)
{
    const Pixels pixels = readImage(asBytes(png), "a picture").pages[0].groups[0].pixels;
    const auto from = std::get<kernels::HostView<const std::uint8_t>>(pixels.view());
    RgbPicture picture(from.size(), 3);
    for (Index y = 0; y < from.height; ++y) {
        const std::uint8_t* pixel = from.row(y);
        std::uint8_t* to = picture.view().row(y);
        for (Index x = 0; x < from.width; ++x, pixel += from.channels) {
            const int alpha = from.channels == 4 ? pixel[3] : 255;
            for (int c = 0; c < 3; ++c)
                *to++ = 255 - (255 - pixel[c]) * alpha / 255;
        }
    }
    return picture;
}

/// With `keepMarks`, a coloured pixel wins over grey ones, so that no difference fades away.
RgbPicture halved(const RgbPicture& picture, bool keepMarks)
{
    const auto from = picture.view();
    RgbPicture half({(from.width + 1) / 2, (from.height + 1) / 2}, 3);
    const auto colourOf = [](const std::uint8_t* pixel) { return std::abs(pixel[0] - pixel[2]); };
    for (Index y = 0; y < half.size().height; ++y) {
        const Index below = std::min(2 * y + 1, from.height - 1);
        std::uint8_t* to = half.view().row(y);
        for (Index x = 0; x < half.size().width; ++x) {
            const Index right = std::min(2 * x + 1, from.width - 1);
            std::array block{from.pixel(2 * x, 2 * y), from.pixel(right, 2 * y),
                             from.pixel(2 * x, below), from.pixel(right, below)};
            if (const auto* mark = keepMarks ? std::ranges::max(block, {}, colourOf) : nullptr;
                mark && colourOf(mark) > 0)
                block.fill(mark);
            for (int c = 0; c < 3; ++c)
                *to++ = (block[0][c] + block[1][c] + block[2][c] + block[3][c] + 2) / 4;
        }
    }
    return half;
}

/// libjpeg's errors end the process, but for sizes like ours only a lack of memory is one.
std::string jpegOf(RgbPicture& picture, int quality)
{
    jpeg_compress_struct encoder{};
    jpeg_error_mgr errors{};
    encoder.err = jpeg_std_error(&errors);
    jpeg_create_compress(&encoder);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = picture.size().width;
    encoder.image_height = picture.size().height;
    encoder.input_components = 3;
    encoder.in_color_space = JCS_RGB;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, quality, TRUE);
    encoder.optimize_coding = TRUE;
    jpeg_start_compress(&encoder, TRUE);
    for (Index y = 0; y < picture.size().height; ++y) {
        JSAMPROW row = picture.view().row(y);
        jpeg_write_scanlines(&encoder, &row, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    return std::string(asText({bytes, size}));
}

void compress(Pictures& pictures, Index bytes, bool mayShrink)
{
    constexpr Index fewestPixels = 40'000;
    if (bytesOf(pictures) <= bytes || isJpeg(pictures.reference) || isJpeg(pictures.test) ||
        isJpeg(pictures.difference))
        return;
    const std::array files{&pictures.reference, &pictures.test, &pictures.difference};
    std::array<RgbPicture, 3> pixels;
    for (bool halve = false;; halve = true) {
        for (std::size_t i = 0; i < files.size(); ++i) {
            if (files[i]->empty())
                continue;
            pixels[i] =
                halve ? halved(pixels[i], files[i] == &pictures.difference) : decoded(*files[i]);
            pictures.size = pixels[i].size();
            if (std::string jpeg = jpegOf(pixels[i], 75); halve || jpeg.size() < files[i]->size())
                *files[i] = std::move(jpeg);
        }
        if (!mayShrink || bytesOf(pictures) <= bytes || pictures.size.area() < fewestPixels)
            return;
    }
}

} // namespace

void fitPictures(std::vector<Pictures>& pictures, Index bytes)
{
    Index whole = 0;
    for (const Pictures& some : pictures)
        whole += bytesOf(some);
    if (whole <= bytes)
        return;
    // The crops may take half, and whatever the overview leaves.
    const Index forCrops = std::max(bytes / 2, bytes - bytesOf(pictures.front()));
    Index used = 0;
    for (std::size_t i = 1; i < pictures.size(); ++i) {
        if (i == 1)
            compress(pictures[i], forCrops, false);
        if (i > 1 && used + bytesOf(pictures[i]) > forCrops)
            pictures.resize(i);
        else
            used += bytesOf(pictures[i]);
    }
    compress(pictures.front(), bytes - used, true);
}

} // namespace deltascope::core
