#include "core/trace/read_trace.h"

#include "core/data/error.h"
#include "core/data/text.h"
#include "core/io/format.h"
#include "core/trace/read/numbers.h"
#include "core/trace/read/readers.h"
#include "core/trace/units.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

constexpr Index sniffedBytes = 1024;

bool hasExtension(const Source& source, std::string_view list)
{
    const std::string extension = extensionOf(source.name());
    return !extension.empty() && list.find(extension + ' ') != std::string_view::npos;
}

bool isNamedAsText(const Source& source)
{
    return hasExtension(source, ".csv .tsv .txt ");
}

bool isAudio(std::string_view start)
{
    const bool riff = start.starts_with("RIF") || start.starts_with("RF64");
    return start.starts_with("fLaC") ||
           (riff && start.size() >= 12 && start.substr(8, 4) == "WAVE");
}

bool isText(std::string_view start)
{
    return hasWideMark(start) ||
           std::ranges::none_of(start, [](unsigned char byte) { return byte < '\t'; });
}

Trace decode(const Source& source, const Options& options)
{
    const std::string start = source.text(0, sniffedBytes);
    if (start.empty())
        throw DecodeError("the file is empty", "Check the step that writes it");
    if (start.starts_with("version https://git-lfs"))
        throw DecodeError("this is a Git LFS pointer, not the trace", "Run `git lfs pull`");
    if (start.starts_with(npyMagic))
        return readNpy(source);
    if (isAudio(start))
        return readAudio(source);
    if (!options.raw.empty() && !(isNamedAsText(source) && isText(start)))
        return readRaw(source, signalTypeNamed(options.raw).value());
    return readText(source, options);
}

void chooseAxis(const std::string& axis, Trace& trace)
{
    if (axis == "none") {
        trace.axisColumn.reset();
        trace.rate = 0;
        return;
    }
    std::vector<std::string> names;
    names.reserve(trace.columns.size());
    for (const Signal& column : trace.columns)
        names.push_back(column.name);
    const auto number = parseInteger(axis);
    // A table without names takes its axis from the other file, and audio has its rate.
    if (axis.empty() || trace.audio || (!number && !trace.named))
        return;
    const auto isMeant = [&](const Signal& column) {
        return isCalled(column.name, column.unit, axis);
    };
    const Exact index =
        number ? *number - 1 : std::ranges::find_if(trace.columns, isMeant) - trace.columns.begin();
    if (index < 0 || index >= std::ssize(names))
        throw DecodeError(fmt::format("it has no column '{}'", axis),
                          fmt::format("Give --axis none, a number from 1 to {}, or one of {}",
                                      names.size(), joined(names)));
    if (names.size() == 1)
        throw DecodeError("its only column cannot be the axis", "Leave --axis out");
    trace.axisColumn = static_cast<std::size_t>(index);
}

} // namespace

PairKind kindOf(const Source& source, const Options& options)
{
    const std::string start = source.text(0, sniffedBytes);
    if (start.starts_with(npyMagic) || isAudio(start))
        return PairKind::Trace;
    const bool namedAsImage = isNamedAsImage(source.name()) || hasExtension(source, ".svg ");
    const bool namedAsTrace =
        isNamedAsText(source) || hasExtension(source, ".dat .npy .wav .flac .bin .raw .iq ");
    if (imageFormatOf(asBytes(start))) {
        // A header such as "P1 P2" or arbitrary samples can look like a short signature.
        const bool mistaken =
            (namedAsTrace && isText(start)) || (!options.raw.empty() && !namedAsImage);
        return mistaken ? PairKind::Trace : PairKind::Image;
    }
    const bool readable = isText(start) || !options.raw.empty() || !options.encoding.empty();
    return namedAsTrace || (readable && !namedAsImage) ? PairKind::Trace : PairKind::Image;
}

PairKind kindOf(const std::filesystem::path& path, const Options& options)
{
    return kindOf(Source(path), options);
}

PairKind kindOfPair(const Source& reference, const Source& test, const Options& options)
{
    const PairKind kind = kindOf(reference, options);
    if (kind == kindOf(test, options))
        return kind;
    const bool imageFirst = kind == PairKind::Image;
    // A file that is neither, such as an error page, is best explained by the reader of the other.
    const Source& image = imageFirst ? reference : test;
    if (!imageFormatOf(asBytes(image.text(0, sniffedBytes))))
        return PairKind::Trace;
    std::ignore = readTrace(imageFirst ? test : reference, options);
    throw Error(test.name(),
                fmt::format("it is {}, and {} is {}", imageFirst ? "a trace" : "an image",
                            reference.name(), imageFirst ? "an image" : "a trace"),
                "Compare two images or two traces");
}

Trace readTrace(const std::filesystem::path& path, const Options& options)
{
    return readTrace(Source(path).inMemory(), options);
}

Trace readTrace(const Source& source, const Options& options)
try {
    Trace trace = decode(source, options);
    trace.name = source.name();
    if (trace.rows() == 0)
        throw DecodeError("it holds no samples", "Check the step that writes it");
    for (std::size_t i = 0; i < trace.columns.size(); ++i) {
        if (trace.columns[i].name.empty())
            trace.columns[i].name = std::to_string(i + 1);
    }
    for (std::string& note : trace.notes)
        note = fmt::format("{}: {}.", trace.name, note);
    chooseAxis(options.axis, trace);
    return trace;
} catch (const DecodeError& error) {
    throw Error(source.name(), error.what(), error.remedy());
} catch (const std::bad_alloc&) {
    throw Error(source.name(), "there is not enough memory to read it", "Compare it in parts");
}

std::vector<std::string> traceFormatNames()
{
    return {"text (CSV, TSV, blank-separated)", "NPY", "WAV", "FLAC", "raw samples"};
}

} // namespace deltascope::core
