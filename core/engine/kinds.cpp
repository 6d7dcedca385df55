#include "core/engine/kinds.h"

#include "core/base/error.h"
#include "core/image/read/format.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/read/readers.h"
#include "core/trace/read/unsupported.h"

#include <fmt/core.h>

#include <fstream>

namespace deltascope::core {

namespace {

/// Whether some line holds nothing but numbers, as few lines of prose do.
bool hasNumericLine(std::string text)
{
    std::erase(text, '\0'); // Of UTF-16.
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line =
            std::string_view(text).substr(start, text.find('\n', start) - start);
        if (line.find_first_of("0123456789") != std::string_view::npos &&
            line.find_first_not_of("0123456789+-.eE,;:TZ\"()dB°\xb0 \t\rNnaIif") ==
                std::string::npos)
            return true;
        start += line.size() + 1;
    }
    return false;
}

/// Pictures and videos that have no signature in imageFormatOf(), so that the reader of images
/// goes by their extension.
bool isNamedAsRareImage(const std::filesystem::path& path)
{
    return hasExtension(path,
                        {".svg",  ".jxl", ".heif", ".hif", ".rla", ".iff", ".z",   ".zfile", ".pic",
                         ".tpic", ".dcm", ".ptex", ".ptx", ".vdb", ".cr3", ".crw", ".mrw",   ".orf",
                         ".raf",  ".rw2", ".x3f",  ".avi", ".mov", ".mp4", ".m4v", ".mpg"});
}

/// Whether raw samples may start like a file of this format by chance.
bool hasWeakSignature(const Format& format)
{
    constexpr auto weak = std::to_array<std::string_view>({"BMP", "ICO", "JPEG XL", "SGI", "TGA"});
    return std::ranges::count(weak, format.name) > 0;
}

} // namespace

PairKind kindOf(const Input& input, const Options& options)
{
    const std::string start = input.text(0, sniffedBytes);
    const Format* format = imageFormatOf(asBytes(start));
    if (hasTraceSignature(start))
        return format && format->key == "npy" ? PairKind::Image : PairKind::Trace;
    const bool namedAsImage = isNamedAsImage(input.name()) || isNamedAsRareImage(input.name());
    // The reader of traces explains a file that is neither kind, unless its name promises an image.
    if (!format)
        return namedAsImage ? PairKind::Image : PairKind::Trace;

    // A header such as "P1 P2", or arbitrary samples, can look like a short signature.
    const bool namedAsTrace =
        isNamedAsText(input.name()) ||
        hasExtension(input.name(), {".dat", ".npy", ".wav", ".flac", ".bin", ".raw", ".iq"});
    const bool weakSignature = hasWeakSignature(*format);
    const bool mistaken =
        (namedAsTrace && isText(start)) || (!options.raw.empty() && !namedAsImage) ||
        (weakSignature && (namedAsTrace || unsupportedSignalFormat(start, input.name())));
    return mistaken ? PairKind::Trace : PairKind::Image;
}

PairKind kindOfPair(const Input& reference, const Input& test, const Options& options)
{
    const PairKind kind = kindOf(reference, options);
    if (kind == kindOf(test, options))
        return kind;
    const bool imageFirst = kind == PairKind::Image;
    // A file that is neither, such as an error page, is best explained by the reader of the other.
    const Input& image = imageFirst ? reference : test;
    if (!imageFormatOf(asBytes(image.text(0, sniffedBytes))))
        return PairKind::Trace;
    std::ignore = readTrace(imageFirst ? test : reference, options);
    throw Error(test.name(),
                fmt::format("it is {}, and {} is {}", imageFirst ? "a trace" : "an image",
                            reference.name(), imageFirst ? "an image" : "a trace"),
                "Compare two images or two traces");
}

std::optional<PairKind> apparentKind(const std::filesystem::path& file)
{
    // macOS leaves such companions on foreign file systems, and BackstopJS its own pictures.
    if (const std::string name = file.filename();
        name.starts_with("._") || name.starts_with("failed_diff_"))
        return std::nullopt;
    if (isNamedAsImage(file))
        return PairKind::Image;

    if (hasExtension(file, {".csv", ".tsv", ".npy", ".wav", ".flac"}))
        return PairKind::Trace;
    std::error_code broken;
    if (is_other(file, broken) || is_directory(file, broken))
        return std::nullopt;

    std::ifstream stream(file, std::ios::binary);
    const bool maybeTable = hasExtension(file, {".txt", ".dat", ".prn", ".asc", ".out"});
    // Nothing shows that it is no trace, so it is left to the reader, which says what is wrong.
    if (!stream && maybeTable)
        return PairKind::Trace;
    std::string start(1 << 16, '\0');
    start.resize(stream.read(start.data(), std::ssize(start)).gcount());
    const bool binary = hasExtension(file, {".bin", ".raw", ".iq"});
    if (const Format* format = imageFormatOf(asBytes(start));
        format && !(binary && (format->module == oiioModule || hasWeakSignature(*format))))
        return PairKind::Image;
    if (start.starts_with(npyMagic) || (maybeTable && hasNumericLine(start)))
        return PairKind::Trace;
    return std::nullopt;
}

} // namespace deltascope::core
