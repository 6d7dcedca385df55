#include "core/trace/tools.h"

#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

std::string headingOf(const Signal& column)
{
    std::string quoted = "\"";
    for (const char letter :
         column.unit.empty() ? column.name : column.name + " [" + column.unit + "]")
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

std::string cellOf(const Signal& column, Index row)
{
    const Exact value = column.samples.at(row);
    if (column.dates)
        return momentText(value);
    if (fullScale(column.samples.type()) >= 0x1p63)
        return value.text();
    return fmt::format("{}", static_cast<double>(value));
}

std::string textOf(const Trace& trace, char separator)
{
    std::string text;
    for (Index row = trace.named ? -1 : 0; row < trace.rows(); ++row) {
        for (const Signal& column : trace.columns) {
            text += row < 0 ? headingOf(column) : cellOf(column, row);
            text += separator;
        }
        text.back() = '\n';
    }
    return text;
}

std::string npyTypeOf(const Signal& column)
{
    const SignalType type = column.samples.type();
    const char kind = nameOf(type).back();
    return column.dates ? "'<M8[ns]'"
                        : fmt::format("'<{}{}'", kind == 's' ? 'i' : kind, bytesOf(type));
}

/// Named columns become the fields of records.
std::string npyOf(const Trace& trace)
{
    const std::string first = npyTypeOf(trace.columns[0]);
    bool records = trace.named;
    std::string fields;
    for (const Signal& column : trace.columns) {
        std::string name = column.name;
        std::erase_if(name, [](char letter) { return letter == '\'' || letter == '\\'; });
        fields += fmt::format("('{}', {}), ", name, npyTypeOf(column));
        records |= npyTypeOf(column) != first;
    }
    const bool flat = records || trace.columns.size() == 1;
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},{}), }}",
                                     records ? "[" + fields + "]" : first, trace.rows(),
                                     flat ? "" : std::to_string(trace.columns.size()));
    constexpr std::size_t prefixBytes = 12;
    constexpr std::size_t alignment = 64;
    header.append(alignment - 1 - (prefixBytes + header.size()) % alignment, ' ') += '\n';

    // Version 3 has names in UTF-8.
    std::string bytes = std::string(npyMagic) + '\3' + '\0';
    for (int shift = 0; shift < 32; shift += 8)
        bytes += static_cast<char>(header.size() >> shift);
    bytes += header;
    Samples::Scratch scratch;
    for (Index row = 0; row < trace.rows(); ++row) {
        for (const Signal& column : trace.columns) {
            std::visit(
                [&](auto one) {
                    bytes.append(reinterpret_cast<const char*>(one.data()), one.size_bytes());
                },
                column.samples.block(row, 1, scratch));
        }
    }
    return bytes;
}

} // namespace

void writeTrace(const std::filesystem::path& path, const Trace& trace)
{
    const std::string extension = extensionOf(path);
    if (extension == ".npy")
        writeFile(path, npyOf(trace));
    else if (isNamedAsText(path))
        writeFile(path, textOf(trace, extension == ".csv" ? ',' : '\t'));
    else
        throw Error(path.string(), "a trace cannot be written in this format",
                    "End its name with .csv, .tsv, .txt or .npy");
}

} // namespace deltascope::core
