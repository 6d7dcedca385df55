#include "core/image/read/png/reader.h"

#include <png.h>

#include <bit>

namespace deltascope::core::png {

namespace {

[[noreturn]] void onError(png_structp /*png*/, png_const_charp message)
{
    throwDamaged(message);
}

/// libpng only warns of a wrong checksum or length in the pixel data.
void onWarning(png_structp /*png*/, png_const_charp message)
{
    if (std::string_view(message).starts_with("IDAT"))
        throwDamaged(message);
}

void onRead(png_structp png, png_bytep into, std::size_t count)
{
    Bytes& rest = *static_cast<Bytes*>(png_get_io_ptr(png));
    if (count > rest.size())
        throwTruncated();
    std::copy_n(rest.begin(), count, into);
    rest = rest.subspan(count);
}

struct Reader {
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, onError, onWarning);
    png_infop info = png_create_info_struct(png);
};

template <class T>
Pixels readRows(const Reader& reader, int passes)
{
    kernels::HostBuffer<T> buffer({png_get_image_width(reader.png, reader.info),
                                   png_get_image_height(reader.png, reader.info)},
                                  png_get_channels(reader.png, reader.info));
    for (int pass = 0; pass < passes; ++pass) {
        for (Index y = 0; y < buffer.size().height; ++y)
            png_read_row(reader.png, reinterpret_cast<png_bytep>(buffer.view().row(y)), nullptr);
    }
    png_read_end(reader.png, reader.info);
    return Pixels(std::move(buffer));
}

} // namespace

Pixels decodeWithLibpng(Bytes bytes, Layout layout)
{
    const Reader reader;
    if (!reader.info)
        throw std::bad_alloc();
    png_set_read_fn(reader.png, &bytes, onRead);
    png_set_user_limits(reader.png, maxSide, maxSide);
    png_set_keep_unknown_chunks(reader.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(reader.png, reader.info);

    png_set_expand(reader.png);
    if (layout == Layout::Rgba) {
        png_set_gray_to_rgb(reader.png);
        png_set_add_alpha(reader.png, 0xFFFF, PNG_FILLER_AFTER);
    }
    if constexpr (std::endian::native == std::endian::little)
        png_set_swap(reader.png);
    const int passes = png_set_interlace_handling(reader.png);
    png_read_update_info(reader.png, reader.info);
    return png_get_bit_depth(reader.png, reader.info) == 16
               ? readRows<std::uint16_t>(reader, passes)
               : readRows<std::uint8_t>(reader, passes);
}

} // namespace deltascope::core::png
