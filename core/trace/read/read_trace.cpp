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
    if (!options.raw.empty() && !(isNamedAsText(source.name()) && isText(start)))
        return readRaw(source, signalTypeNamed(options.raw).value());
    if (const auto format = unsupportedSignalFormat(start, source.name()))
        throw DecodeError(fmt::format("{} files are not supported", *format),
                          "Export the signals as CSV, NPY, NPZ or WAV");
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
    return {"text (CSV, TSV, blank-separated)", "NPY", "NPZ", "WAV", "FLAC", "raw samples"};
}

} // namespace deltascope::core
