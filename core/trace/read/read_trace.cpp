#include "core/trace/read/read_trace.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/readers.h"
#include "core/trace/read/unsupported.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

/// A ZIP file whose first entry is an array.
bool isNpz(std::string_view start)
{
    constexpr std::size_t nameAt = 30;
    return start.starts_with("PK\3\4") && start.size() > nameAt &&
           start.substr(nameAt, littleEndian(asBytes(start), 26, 2)).ends_with(".npy");
}

/// A format of an instrument or a simulator, with a reader of its own.
struct NativeFormat {
    std::string_view name;
    bool (*recognises)(std::string_view start, const std::filesystem::path& path);
    Trace (*read)(const Input& source, const Options& options);
};

using Path = const std::filesystem::path&;

constexpr auto nativeFormats = std::to_array<NativeFormat>({
    {"SPICE raw", [](std::string_view start, Path) { return isSpice(start); }, readSpice},
    // Version 4 has no signature.
    {"MAT",
     [](std::string_view start, Path path) {
         return !isText(start) && (start.starts_with("MATLAB ") ||
                                   (hasExtension(path, {".mat"}) && !start.starts_with("\x89HDF")));
     },
     [](const Input& source, const Options&) { return readMat(source); }},
    {"HDF5",
     [](std::string_view start, Path) {
         return start.starts_with("\x89HDF\r\n") ||
                (start.size() > 512 && start.substr(512).starts_with("\x89HDF\r\n"));
     },
     [](const Input& source, const Options&) { return readHdf5(source); }},
    {"Touchstone", isTouchstone, readTouchstone},
    {"LabVIEW measurement",
     [](std::string_view start, Path) {
         return start.find("LabVIEW Measurement") <= std::string_view("\ufeff").size();
     },
     readLabView},
    {"VCD", [](std::string_view start, Path) { return isVcd(start); },
     [](const Input& source, const Options&) { return readVcd(source); }},
});

const NativeFormat* nativeFormatOf(std::string_view start, Path path)
{
    const auto* found = std::ranges::find_if(
        nativeFormats, [&](const NativeFormat& format) { return format.recognises(start, path); });
    return found == nativeFormats.end() ? nullptr : found;
}

Trace decode(const Input& source, const Options& options)
{
    const std::string start = source.text(0, sniffedBytes);
    if (start.empty())
        throw DecodeError("the file is empty", "Check the step that writes it");
    if (start.starts_with("version https://git-lfs"))
        throw DecodeError("this is a Git LFS pointer, not the trace", "Run `git lfs pull`");
    if (start.starts_with(npyMagic))
        return readNpy(source);
    if (isNpz(start) || (start.starts_with("PK") && hasExtension(source.name(), {".npz"})))
        return readNpz(source);
    if (isAudio(start))
        return readAudio(source);
    if (const NativeFormat* format = nativeFormatOf(start, source.name()))
        return format->read(source, options);
    if (!options.raw.empty() && !(isNamedAsText(source.name()) && isText(start)))
        return readRaw(source, signalTypeNamed(options.raw).value());
    if (const auto format = unsupportedSignalFormat(start, source.name()))
        throw DecodeError(fmt::format("{} files are not supported", format->name),
                          std::string(format->remedy));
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
    if (trace.columns[static_cast<std::size_t>(index)].words)
        throw DecodeError(fmt::format("its column '{}' holds words, and cannot be the axis", axis),
                          "Name a column of numbers or dates");
    if (names.size() == 1)
        throw DecodeError("its only column cannot be the axis", "Leave --axis out");
    trace.axisColumn = static_cast<std::size_t>(index);
}

} // namespace

bool isText(std::string_view start)
{
    return hasWideMark(start) ||
           std::ranges::none_of(start, [](unsigned char byte) { return byte < '\t'; });
}

bool isNamedAsText(const std::filesystem::path& path)
{
    return hasExtension(path, {".csv", ".tsv", ".txt"});
}

bool hasTraceSignature(std::string_view start)
{
    return start.starts_with(npyMagic) || isNpz(start) || isAudio(start);
}

bool isNativeTrace(std::string_view start, const std::filesystem::path& path)
{
    return nativeFormatOf(start, path) != nullptr;
}

Trace readTrace(const std::filesystem::path& path, const Options& options)
{
    return readTrace(Input(path).inMemory(), options);
}

Trace readTrace(const Input& source, const Options& options)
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
    std::vector<std::string> names{
        "text (CSV, TSV, blank-separated)", "NPY", "NPZ", "WAV", "FLAC", "raw samples"};
    for (const NativeFormat& format : nativeFormats)
        names.emplace_back(format.name);
    return names;
}

} // namespace deltascope::core
