#include "core/image/read/modules/codecs.h"
#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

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
    if (jpeg->err->msg_code == JERR_BAD_PRECISION)
        throwUnsupported("JPEG files of more than 8 bits");
    if (jpeg->err->msg_code == JERR_SOF_UNSUPPORTED)
        throwUnsupported("lossless and hierarchical JPEG files");
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    throwDamaged(message.data());
}

/// Whether the bytes that libjpeg has just skipped to reach a marker are harmless. Between the
/// headers any are. After a scan, anything but zeros is the rest of a damaged scan.
bool skippedPadding(const jpeg_decompress_struct& jpeg)
{
    const auto count = static_cast<std::size_t>(jpeg.err->msg_parm.i[0]);
    // libjpeg's count includes whole bytes that the scan had fetched and not used.
    constexpr std::size_t fetchedAhead = 8;
    const std::size_t checked = count - std::min(count, fetchedAhead);
    const Bytes skipped(jpeg.src->next_input_byte - checked, checked);
    return jpeg.input_scan_number == 0 ||
           (jpeg.err->msg_parm.i[1] == JPEG_EOI && jpeg.src->next_input_byte[-1] == 0 &&
            std::ranges::count(skipped, 0) == std::ssize(skipped));
}

/// After most warnings libjpeg goes on with pixels of its own making.
void onMessage(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (code == JWRN_EXTRANEOUS_DATA && skippedPadding(*reinterpret_cast<j_decompress_ptr>(jpeg)))
        return;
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

/// Reads the comments and application segments into `image` and `attributes`. Returns the
/// orientation.
int readSegments(const Decompressor& jpeg, Image& image, std::vector<Attribute>& attributes)
{
    // "ICC_PROFILE", a zero, the number of this piece, and the count of pieces.
    constexpr std::size_t profilePrefix = 14;
    std::optional<int> orientation;
    std::string profile;
    for (const auto* saved = jpeg.marker_list; saved; saved = saved->next) {
        const Bytes data(saved->data, saved->data_length);
        const std::string_view text = asText(data);
        if (saved->marker == exifMarker && text.starts_with("Exif") && !orientation)
            orientation = readExif(data, attributes);
        else if (saved->marker == profileMarker && text.starts_with("ICC_PROFILE"))
            profile += text.substr(std::min(profilePrefix, text.size()));
        else if (saved->marker == JPEG_COM)
            attributes.push_back({"Comment", attributeText(data)});
        else
            attributes.push_back(
                {"APP" + std::to_string(saved->marker - JPEG_APP0), attributeText(data)});
    }
    if (image.pages.empty())
        image.colourTags = profileTag(asBytes(profile));
    return orientation.value_or(1);
}

/// How many pictures the index of a multi-picture file promises; 1 without an index.
std::size_t indexedPictures(const Decompressor& jpeg)
{
    constexpr std::uint64_t countTag = 0xB001;
    constexpr int entryBytes = 12;
    for (const auto* saved = jpeg.marker_list; saved; saved = saved->next) {
        const Bytes data(saved->data, saved->data_length);
        if (saved->marker != profileMarker || !asText(data).starts_with("MPF") || data.size() < 12)
            continue;
        // The index is a TIFF directory whose second entry is the count.
        const Bytes index = data.subspan(4);
        const auto read = index[0] == 'I' ? littleEndian : bigEndian;
        const std::uint64_t entry = read(index, 4, 4) + 2 + entryBytes;
        if (entry + entryBytes <= index.size() && read(index, entry, 2) == countTag)
            return read(index, entry + 8, 4);
    }
    return 1;
}

Page readPage(Decompressor& jpeg, std::size_t fileBytes, DecodeBudget& budget)
{
    const Size size{jpeg.image_width, jpeg.image_height};
    budget.claim(size, jpeg.num_components, 1);
    // Huffman coding spends at least a bit on each block of 8x8.
    if (!jpeg.arith_code)
        checkRoom(size, 8 * DCTSIZE2, fileBytes);
    if (jpeg.num_components > kernels::maxChannels)
        throwUnsupported("JPEG files with more than four components");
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

enum class JpegColours { Rgb, AsStored };

/// Adds the picture that `rest` starts with, and removes it from `rest`. Returns
/// indexedPictures().
std::size_t addPicture(Bytes& rest, JpegColours colours, DecodeBudget& budget, Image& image)
{
    Decompressor jpeg;
    jpeg_mem_src(&jpeg, rest.data(), rest.size());
    jpeg_save_markers(&jpeg, JPEG_COM, 0xFFFF);
    for (int marker = JPEG_APP0; marker < JPEG_APP0 + 16; ++marker)
        jpeg_save_markers(&jpeg, marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
    if (colours == JpegColours::AsStored) {
        jpeg.out_color_space = jpeg.jpeg_color_space;
        // Each chroma sample is then repeated. Blending it with its neighbours would round.
        jpeg.do_fancy_upsampling = FALSE;
    }

    std::vector<Attribute> attributes;
    const int orientation = readSegments(jpeg, image, attributes);
    const std::size_t indexed = indexedPictures(jpeg);
    Page& page = image.pages.emplace_back(readPage(jpeg, rest.size(), budget));
    applyOrientation(page, orientation);
    (image.pages.size() == 1 ? image.attributes : page.attributes) = std::move(attributes);
    rest = rest.last(jpeg.src->bytes_in_buffer);
    return indexed;
}

Image readJpeg(Bytes bytes, JpegColours colours)
{
    constexpr std::string_view start = "\xff\xd8\xff";
    DecodeBudget budget;
    Image image;
    const std::size_t indexed = addPicture(bytes, colours, budget, image);
    // Stereo pairs, previews and gain maps follow the first picture, after optional padding.
    for (;;) {
        const std::size_t next = asText(bytes).find(start);
        const bool promised = image.pages.size() < indexed;
        if (next == std::string_view::npos ||
            (!promised && asText(bytes).find_first_not_of('\0') != next))
            break;
        bytes = bytes.subspan(next);
        addPicture(bytes, colours, budget, image);
    }
    // Editors often drop the other pictures and keep the index, so this is not damage.
    if (image.pages.size() < indexed)
        image.notes.emplace_back("Its index lists pictures that the file does not hold.");

    const std::string_view trailer = asText(bytes);
    const auto holds = [&](std::string_view mark) { return trailer.find(mark) != trailer.npos; };
    if (holds(start) || holds("ftyp"))
        image.unproven.push_back({"videos and pictures in a JPEG file's trailer", hashOf(bytes)});
    else if (trailer.find_first_not_of('\0') != std::string_view::npos)
        image.attributes.push_back({"bytes after the end", attributeText(bytes)});
    return image;
}

/// The pictures are upright and at full size, so only the colour model remains as their layout.
LumaChroma lumaChromaOfJpeg(Bytes bytes)
{
    Decompressor jpeg;
    jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    LumaChroma stored{"JPEG " + std::to_string(jpeg.jpeg_color_space), {}};
    for (const Page& page : readJpeg(bytes, JpegColours::AsStored).pages) {
        const auto view = page.groups.front().pixels.bytes();
        stored.hash += hashOfRows(reinterpret_cast<const std::uint8_t*>(view.data), view.width,
                                  view.height, view.step);
    }
    return stored;
}

} // namespace

Image decodeJpeg(Bytes bytes)
{
    Image image = readJpeg(bytes, JpegColours::Rgb);
    image.readLumaChroma = deferred(lumaChromaOfJpeg, bytes);
    return image;
}

} // namespace deltascope::core
