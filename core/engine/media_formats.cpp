#include "core/engine/media_formats.h"

#include "core/base/file.h"

#include <array>

namespace deltascope::core {

namespace {

using namespace std::string_view_literals;

struct MediaFormat {
    Medium medium;
    std::string_view extensions;  ///< Each is followed by a blank.
    std::string_view signature{}; ///< Empty if these formats share none.
    std::size_t signatureAt = 0;
};

/// Signals that have a name of their own are in unsupportedSignalFormat().
constexpr auto mediaFormats = std::to_array<MediaFormat>({
    {Medium::RareImage, ".psd .psb ", "8BPS"},
    {Medium::RareImage, ".jxl ", "JXL \r\n", 4},
    {Medium::RareImage, ".dcm ", "DICM", 128},
    {Medium::RareImage, ".ktx .ktx2 ", "\xabKTX"},
    {Medium::RareImage, ".qoi ", "qoif"},
    {Medium::RareImage, ".xcf ", "gimp xcf"},
    {Medium::RareImage, ".heif .hif .rla .iff .z .zfile .pic .tpic .ptex .ptx .vdb .tx .sxr .rgb "
                        ".rgba .bw .pcx .xpm .xbm .ras .icns .cur .jxr .wdp .jls .mng .astc .pvr "
                        ".basis .kra .ora .nii .nrrd .mha .mrc .czi .nd2 .lif .fit .fts "},
    {Medium::RareImage, ".arw .cr2 .cr3 .crw .dng .mrw .nef .orf .pef .raf .rw2 .srw .x3f "},
    {Medium::Drawing, ".svg ", "<svg"},
    {Medium::Drawing, ".svgz .emf .wmf .ai .cgm .dxf .pgf "},
    {Medium::Video, ".mp4 .m4v .mov .3gp ", "ftyp", 4},
    {Medium::Video, ".mkv .webm ", "\x1a\x45\xdf\xa3"},
    {Medium::Video, ".avi ", "AVI LIST", 8},
    {Medium::Video, ".y4m ", "YUV4MPEG2"},
    {Medium::Video, ".mpg .mpeg ", "\0\0\1\xba"sv},
    {Medium::Video, ".m2ts .ogv .wmv .flv .mxf .ivf .h264 .h265 .264 .265 .hevc "},
    {Medium::Document, ".pdf ", "%PDF-"},
    {Medium::Document, ".ps .eps ", "%!PS"},
    {Medium::Document, ".rtf ", "{\\rtf"},
    {Medium::Document, ".doc .docx .ppt .pptx .odt .odp .odg .xps .epub .djvu .dvi "},
    {Medium::Signal,
     ".raw .yuv .bin .iq .pcm .dat .cf32 .cs16 .cs8 .cu8 .sigmf-data .mat .vcd .lvm "
     ".s1p .s2p .s3p .s4p .h5 .hdf5 .tdm .sr .wv .ape .wma .mid .segy .sgy .mseed .root "},
});

} // namespace

std::optional<Medium> mediumOf(std::string_view start, const std::filesystem::path& path)
{
    for (const MediaFormat& format : mediaFormats) {
        if (!format.signature.empty() && start.size() > format.signatureAt &&
            start.substr(format.signatureAt).starts_with(format.signature))
            return format.medium;
    }
    if (start.starts_with("<?xml") && start.find("<svg") != std::string_view::npos &&
        start.find("<html") == std::string_view::npos)
        return Medium::Drawing;
    const std::string extension = extensionOf(path) + ' ';
    for (const MediaFormat& format : mediaFormats) {
        if (extension.size() > 2 && format.extensions.find(extension) != std::string_view::npos)
            return format.medium;
    }
    return std::nullopt;
}

} // namespace deltascope::core
