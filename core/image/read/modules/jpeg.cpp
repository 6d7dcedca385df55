#include "core/image/read/modules/codecs.h"
#include "core/image/read/orientation.h"

#include <array>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace deltascope::core {

namespace {

constexpr int exifMarker = JPEG_APP0 + 1;
constexpr int profileMarker = JPEG_APP0 + 2;

[[noreturn]] void onError(j_common_ptr jpeg)
{
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        throwTruncated();
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    throwDamaged(message.data());
}

/// After most warnings libjpeg goes on with pixels of its own making.
void onMessage(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL)
        onError(jpeg);
}

struct Decompressor : jpeg_decompress_struct {
    Decompressor() : jpeg_decompress_struct{}
    {
        err = jpeg_std_error(&errors);
        errors.error_exit = onError;
        errors.emit_message = onMessage;
        jpeg_create_decompress(this);
    }
    ~Decompressor() { jpeg_destroy_decompress(this); }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;

    jpeg_error_mgr errors{};
};

Bytes markerData(const Decompressor& jpeg, int marker, std::string_view prefix)
{
    for (const auto* saved = jpeg.marker_list; saved; saved = saved->next) {
        const Bytes data(saved->data, saved->data_length);
        if (saved->marker == marker && asText(data).starts_with(prefix))
            return data;
    }
    return {};
}

Page readPage(Decompressor& jpeg, std::size_t fileBytes)
{
    const Size size{jpeg.image_width, jpeg.image_height};
    DecodeBudget().claim(size, jpeg.num_components, 1);
    // Huffman coding spends at least a bit on each block of 8x8.
    if (!jpeg.arith_code)
        checkRoom(size, 8 * DCTSIZE2, fileBytes);
    if (jpeg.num_components > kernels::maxChannels)
        throwDamaged("it has more than four components");
    jpeg_start_decompress(&jpeg);
    const bool cmyk = jpeg.out_color_space == JCS_CMYK;
    kernels::HostBuffer<std::uint8_t> buffer(size, jpeg.output_components);
    while (jpeg.output_scanline < jpeg.output_height) {
        std::uint8_t* row = buffer.view().row(jpeg.output_scanline);
        jpeg_read_scanlines(&jpeg, &row, 1);
        // Adobe's files store the absence of ink.
        if (cmyk && jpeg.saw_Adobe_marker)
            std::transform(row, row + buffer.view().rowSamples(), row, std::bit_not());
    }
    jpeg_finish_decompress(&jpeg);
    Page page = pageOf(Pixels(std::move(buffer)), SampleType::UInt8);
    if (cmyk)
        page.groups.front().names = {"C", "M", "Y", "K"};
    return page;
}

} // namespace

Image decodeJpeg(Bytes bytes)
{
    Decompressor jpeg;
    jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
    for (const int marker : {exifMarker, profileMarker})
        jpeg_save_markers(&jpeg, marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);

    Image image;
    if (const Bytes profile = markerData(jpeg, profileMarker, "ICC_PROFILE"); !profile.empty())
        image.colourTags = profileTag(profile);
    const int orientation = exifOrientation(markerData(jpeg, exifMarker, "Exif"));
    image.pages.push_back(readPage(jpeg, bytes.size()));
    applyOrientation(image.pages.front(), orientation);
    return image;
}

} // namespace deltascope::core
