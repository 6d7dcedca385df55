#include "core/image/read/format.h"

#include "core/image/read/npy.h"
#include "core/image/read/png/chunks.h"

#include <array>

namespace deltascope::core {

namespace {

using namespace std::string_view_literals;

bool has(std::string_view content, std::size_t offset, std::string_view magic)
{
    return content.size() >= offset && content.substr(offset).starts_with(magic);
}

bool startsWithAny(std::string_view content, std::initializer_list<std::string_view> magics)
{
    return std::ranges::any_of(magics, [&](auto magic) { return content.starts_with(magic); });
}

bool isOneOf(std::string_view content, std::size_t offset, std::string_view letters)
{
    return offset < content.size() && letters.find(content[offset]) != std::string_view::npos;
}

bool isNetpbm(std::string_view content, std::string_view kinds)
{
    return content.starts_with('P') && isOneOf(content, 1, kinds) &&
           isOneOf(content, 2, " \t\r\n#");
}

/// TGA has no signature, only a header in which few values are valid.
bool isTarga(std::string_view content)
{
    return isOneOf(content, 1, "\0\1"sv) && isOneOf(content, 2, "\x01\x02\x03\x09\x0a\x0b") &&
           isOneOf(content, 16, "\x08\x0f\x10\x18\x20");
}

/// The signature is short, so the first picture must also start after the directory, and near it.
bool isIcon(std::string_view content)
{
    constexpr std::size_t firstEntryEnd = 22;
    if (!content.starts_with("\0\0\1\0"sv) || content.size() < firstEntryEnd)
        return false;
    const std::uint64_t pictures = littleEndian(asBytes(content), 4, 2);
    const std::uint64_t offset = littleEndian(asBytes(content), 18, 4);
    return pictures > 0 && pictures < 256 && offset >= 6 + 16 * pictures && offset < 1 << 24;
}

/// Whether an ISO media file lists one of the brands, as its main one or as a compatible one.
bool hasBrand(std::string_view content, std::initializer_list<std::string_view> brands)
{
    if (!has(content, 4, "ftyp"))
        return false;
    const std::string_view box = content.substr(0, bigEndian(asBytes(content), 0, 4));
    for (std::size_t offset = 8; offset < box.size(); offset += 4) {
        if (startsWithAny(box.substr(offset), brands))
            return true;
    }
    return false;
}

struct Signature {
    Format format;
    bool (*matches)(std::string_view content);
};

using Text = std::string_view;
constexpr Text oiio = oiioModule;
constexpr bool weak = true;

constexpr std::array signatures = std::to_array<Signature>({
    {{"PNG", "", "png"}, [](Text t) { return t.starts_with(png::signature); }},
    {{"JPEG", "codecs", "jpeg"}, [](Text t) { return t.starts_with("\xff\xd8\xff"); }},
    {{"GIF", "codecs", "gif"}, [](Text t) { return startsWithAny(t, {"GIF87a", "GIF89a"}); }},
    {{"WebP", "codecs", "webp"}, [](Text t) { return t.starts_with("RIFF") && has(t, 8, "WEBP"); }},
    {{"PNM", "", "pnm"}, [](Text t) { return isNetpbm(t, "1234567"); }},
    {{"PFM", "", "pfm"}, [](Text t) { return isNetpbm(t, "fF"); }},
    {{"NPY", "", "npy"}, isNpyImage},
    {{"OpenEXR", "openexr", "openexr"}, [](Text t) { return t.starts_with("v/1\x01"); }},
    {{"TIFF", "tiff", "tiff"},
     [](Text t) { return startsWithAny(t, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}); }},
    {{"BMP", "", "bmp", weak},
     [](Text t) { return t.starts_with("BM") && has(t, 15, "\0\0\0"sv); }},
    {{"Radiance HDR", oiio, "hdr"},
     [](Text t) { return startsWithAny(t, {"#?RADIANCE", "#?RGBE"}); }},
    {{"DPX", oiio, "dpx"}, [](Text t) { return startsWithAny(t, {"SDPX", "XPDS"}); }},
    {{"Cineon", oiio, "cineon"},
     [](Text t) { return startsWithAny(t, {"\x80\x2a\x5f\xd7", "\xd7\x5f\x2a\x80"}); }},
    {{"JPEG 2000", oiio, "jpeg2000"},
     [](Text t) { return has(t, 4, "jP  \r\n") || t.starts_with("\xff\x4f\xff\x51"); }},
    {{"JPEG XL", "jpegxl", "jpegxl", weak},
     [](Text t) { return t.starts_with("\xff\x0a") || has(t, 4, "JXL \r\n"); }},
    {{"AVIF", "heif", "avif"}, [](Text t) { return hasBrand(t, {"avif", "avis"}); }},
    {{"HEIF", "heif", "heif"},
     [](Text t) { return hasBrand(t, {"heic", "heix", "hevc", "mif1", "msf1"}); }},
    {{"Photoshop", oiio, "psd"}, [](Text t) { return t.starts_with("8BPS"); }},
    {{"DDS", "", "dds"}, [](Text t) { return t.starts_with("DDS |"); }},
    {{"FITS", "fits", "fits"}, [](Text t) { return t.starts_with("SIMPLE  ="); }},
    {{"SGI", oiio, "sgi", weak}, [](Text t) { return t.starts_with("\x01\xda"); }},
    {{"ICO", "", "ico", weak}, isIcon},
    {{"TGA", oiio, "targa", weak}, isTarga},
});

} // namespace

const Format* imageFormatOf(Bytes bytes)
{
    const auto* found = std::ranges::find_if(
        signatures, [&](const Signature& signature) { return signature.matches(asText(bytes)); });
    return found == signatures.end() ? nullptr : &found->format;
}

bool isKnownBySignature(std::string_view key)
{
    return std::ranges::any_of(signatures,
                               [&](const Signature& known) { return known.format.key == key; });
}

bool isNamedAsImage(const std::filesystem::path& path)
{
    return hasExtension(path,
                        {".png",  ".apng", ".jpg",  ".jpeg", ".gif", ".webp", ".exr",  ".tif",
                         ".tiff", ".bmp",  ".tga",  ".hdr",  ".pbm", ".pgm",  ".ppm",  ".pnm",
                         ".pam",  ".pfm",  ".dpx",  ".cin",  ".jp2", ".j2k",  ".heic", ".avif",
                         ".psd",  ".dds",  ".fits", ".sgi",  ".ico", ".jxl",  ".heif"});
}

std::vector<Format> imageFormats()
{
    std::vector<Format> formats(signatures.size());
    std::ranges::transform(signatures, formats.begin(), &Signature::format);
    return formats;
}

} // namespace deltascope::core
