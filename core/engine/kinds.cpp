#include "core/engine/kinds.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/engine/media_formats.h"
#include "core/image/read/format.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/read/readers.h"
#include "core/trace/read/unsupported.h"

#include <fmt/core.h>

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

/// Whether most of the words are numbers, as in a table that also has a column of text.
bool isMostlyNumbers(std::string_view text)
{
    constexpr std::string_view separators = " \t,;\r\n";
    Index lead = 0;
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        lead += parseReal(text.substr(start, end - start)) ? 1 : -1;
        start = text.find_first_not_of(separators, end);
    }
    return lead > 0;
}

/// Pictures and videos that have no signature in imageFormatOf(), so that the reader of images
/// goes by their extension.
bool isNamedAsRareImage(const std::filesystem::path& path)
{
    const std::optional<Medium> medium = mediumOf({}, path);
    return medium == Medium::RareImage || medium == Medium::Drawing || medium == Medium::Video;
}

/// Such a file is a trace if it has rows of numbers, and otherwise mostly prose.
bool isNamedAsTable(const std::filesystem::path& path)
{
    return hasExtension(path, {".txt", ".dat", ".prn", ".asc", ".out"});
}

constexpr std::size_t headBytes = 1 << 16;

/// Whether the reader of traces finds a table in this text that takes up most of its lines.
bool isMostlyTable(std::string_view head, const std::filesystem::path& file)
try {
    const bool isMarkup = hasExtension(file, {".json", ".xml", ".html", ".md", ".yaml", ".yml"});
    // The lines of a log often start with a time, which makes them look like rows.
    const bool isLog = hasExtension(file, {".log"}) && !hasNumericLine(std::string(head));
    if (isMarkup || isLog || !isText(head) || file.filename().string().starts_with('.'))
        return false;
    if (head.size() == headBytes)
        head = head.substr(0, head.rfind('\n'));
    const Trace trace = readTrace(Input(file.string(), asBytes(head)), {});
    // Settings and logs would pass for tables of words too.
    const auto words = std::ranges::count_if(
        trace.columns, [](const Signal& column) { return column.words != nullptr; });
    const bool isProse = words > 0 && (!trace.named || 2 * words > std::ssize(trace.columns));
    return !isProse && 2 * trace.rows() >= std::ranges::count(head, '\n');
} catch (const Error&) {
    return false;
}

/// For a file whose extension is none of those that our readers are known by.
std::optional<ApparentKind> kindByContent(const std::string& head,
                                          const std::filesystem::path& file, bool raw)
{
    if (isNativeTrace(head, file))
        return ApparentKind{PairKind::Trace, true};
    const std::optional<Medium> medium = mediumOf(head, file);
    const bool isSignal = medium == Medium::Signal || unsupportedSignalFormat(head, file);
    // Arbitrary samples can look like the short signature of a rare format.
    if (const Format* format = imageFormatOf(asBytes(head));
        format && !(isSignal && (format->module == oiioModule || format->weakSignature)))
        return ApparentKind{PairKind::Image, format->module == oiioModule || medium.has_value()};
    if (medium == Medium::RareImage)
        return ApparentKind{raw || isMostlyTable(head, file) ? PairKind::Trace : PairKind::Image,
                            true};
    if (medium && !isSignal)
        return ApparentKind{PairKind::FileBytes};
    if (raw)
        return ApparentKind{PairKind::Trace};
    if (unsupportedSignalFormat(head, file))
        return ApparentKind{PairKind::FileBytes};
    // An ID3 tag may stand before FLAC, which we read, or before MP3.
    if (hasTraceSignature(head))
        return ApparentKind{PairKind::Trace, head.starts_with("ID3")};
    if (isNamedAsTable(file) && hasNumericLine(head) && (isText(head) || !isSignal))
        return ApparentKind{PairKind::Trace};
    if (isMostlyTable(head, file) || ((isSignal || isNamedAsTable(file)) && isMostlyNumbers(head)))
        return ApparentKind{PairKind::Trace, true};
    return isSignal ? std::optional(ApparentKind{PairKind::FileBytes}) : std::nullopt;
}

} // namespace

PairKind kindOf(const Input& input, const Options& options)
{
    const std::string start = input.text(0, sniffedBytes);
    const Format* format = imageFormatOf(asBytes(start));
    if (hasTraceSignature(start))
        return format && format->key == "npy" ? PairKind::Image : PairKind::Trace;
    if (isNativeTrace(start, input.name()))
        return PairKind::Trace;
    if (!format && options.raw.empty() && mediumOf(start, {}) == Medium::Document)
        throw Error(input.name(), "documents such as PDF are not supported",
                    "Export it as an image, or compare its bytes with `compare --all-files`");
    // Extensions such as .rgb and .fit are also given to headerless samples and to tables.
    const bool mayBeSamples = mediumOf({}, input.name()) == Medium::RareImage &&
                              (!options.raw.empty() || (isText(start) && hasNumericLine(start)));
    const bool namedAsImage =
        isNamedAsImage(input.name()) || (isNamedAsRareImage(input.name()) && !mayBeSamples);
    // The reader of traces explains a file that is neither kind, unless its name promises an image.
    if (!format)
        return namedAsImage ? PairKind::Image : PairKind::Trace;

    // A header such as "P1 P2", or arbitrary samples, can look like a short signature.
    const bool namedAsTrace =
        isNamedAsText(input.name()) ||
        hasExtension(input.name(), {".dat", ".npy", ".wav", ".flac", ".bin", ".raw", ".iq"});

    const bool mistaken =
        (namedAsTrace && isText(start)) || (!options.raw.empty() && !namedAsImage) ||
        (format->weakSignature && (namedAsTrace || unsupportedSignalFormat(start, input.name())));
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

std::optional<ApparentKind> apparentKind(const std::filesystem::path& file, bool raw)
{
    // macOS leaves such companions on foreign file systems, and BackstopJS its own pictures.
    if (const std::string name = file.filename();
        name.starts_with("._") || name.starts_with("failed_diff_"))
        return std::nullopt;
    if (isNamedAsImage(file))
        return ApparentKind{PairKind::Image, isNamedAsRareImage(file)};
    if (hasExtension(file, {".csv", ".tsv", ".npz", ".wav", ".flac"}))
        return ApparentKind{PairKind::Trace};

    const std::optional<std::string> head = startOfFile(file, headBytes);
    if (hasExtension(file, {".npy"}))
        return ApparentKind{head && imageFormatOf(asBytes(*head)) ? PairKind::Image
                                                                  : PairKind::Trace};
    // Nothing shows that it is no trace, so it is left to the reader, which says what is wrong.
    if (std::error_code broken; !head && isNamedAsTable(file) && !is_other(file, broken))
        return ApparentKind{PairKind::Trace};
    // A file that shows no content is taken for binary, so that its extension decides.
    return kindByContent(head && !head->empty() ? *head : std::string(1, '\0'), file, raw);
}

} // namespace deltascope::core
