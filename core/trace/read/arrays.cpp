#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/native/modelica.h"
#include "core/trace/read/readers.h"
#include "core/trace/words.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

/// The samples with NaN after them, up to `rows`.
Samples padded(const Samples& samples, Index rows)
{
    std::vector<Exact> real(rows);
    samples.read(0, real);
    if (!isComplex(samples.type()))
        return Samples::exactly(real);
    std::vector<double> imaginary(rows);
    samples.read(0, imaginary, Part::Imaginary);
    std::vector<kernels::Complex<double>> values(rows);
    for (Index row = 0; row < rows; ++row)
        values[row] = {static_cast<double>(real[row]), imaginary[row]};
    return Samples(values);
}

/// Adds an array's columns as "name", "name[1]" and so on, or "name.field".
void addArray(const std::string& name, const Input& content, const NpyHeader& header, Trace& trace)
{
    Trace array = readNpyColumns(content, header);
    const std::size_t columns = array.columns.size();
    for (std::size_t i = 0; i < columns; ++i) {
        Signal& column = trace.columns.emplace_back(std::move(array.columns[i]));
        const bool numbered = columns > 1 && !(header.structured && header.isTable());
        column.name = name + (numbered ? fmt::format("[{}]", i) : "") +
                      (column.name.empty() ? "" : "." + column.name);
    }
    for (Attribute& attribute : array.attributes) {
        attribute.name += " of " + name;
        trace.attributes.push_back(std::move(attribute));
    }
    // The number of rows is left out: it is compared along the axis, or shows as missing samples.
    std::vector<std::string> lengths{"rows"};
    for (std::size_t i = 1; i < header.shape.size(); ++i) {
        if (header.shape[i] > 1)
            lengths.push_back(std::to_string(header.shape[i]));
    }
    trace.attributes.push_back(
        {"shape of " + name, joined(lengths, " x "), Attribute::Role::Meaning});
}

/// The first column that is named as a time or a frequency, if every array but the single numbers
/// is as long. In an archive, x is as likely to be a signal as an axis.
std::optional<std::size_t> archiveAxis(const std::vector<Signal>& columns, Index rows)
{
    const auto fits = [&](const Signal& column) {
        return column.samples.size() == rows || column.samples.size() == 1;
    };
    const auto axis = std::ranges::find_if(columns, [&](const Signal& column) {
        // Groups and structures come before the name.
        const std::string name = column.name.substr(column.name.find_last_of("/.") + 1);
        return column.samples.size() == rows && isAxisHeading(name) && folded(name) != "x" &&
               !column.words && !isComplex(column.samples.type());
    });
    if (axis == columns.end() || columns.size() < 2 || rows < 2 ||
        !std::ranges::all_of(columns, fits))
        return std::nullopt;
    for (Index row = 1; row < rows; ++row) {
        if (!(axis->samples.at(row - 1) <= axis->samples.at(row)))
            return std::nullopt;
    }
    return axis - columns.begin();
}

/// Finds the axis, and fills the shorter columns up.
void makeOneTable(Trace& trace)
{
    if (trace.columns.empty())
        throw DecodeError("it holds no array of numbers", "Check the step that writes it");

    const auto lengthOf = [](const Signal& column) { return column.samples.size(); };
    const Index rows = lengthOf(*std::ranges::max_element(trace.columns, {}, lengthOf));
    const Index shorter =
        std::ssize(trace.columns) - std::ranges::count(trace.columns, rows, lengthOf);
    if (shorter > maxDecodedBytes / Index{sizeof(Exact)} / rows)
        throw DecodeError("its arrays are too unlike in length to be compared as one table",
                          "Save its arrays to several files");
    trace.axisColumn = archiveAxis(trace.columns, rows);
    for (Signal& column : trace.columns) {
        if (lengthOf(column) < rows)
            column.samples = padded(column.samples, rows);
    }
}

/// MATLAB has no vectors, only matrices of one row. And Simulink writes a sample in each column.
void putSamplesInRows(StoredArray& array, std::vector<Attribute>& attributes)
{
    std::vector<Index>& shape = array.header.shape;
    if (shape.size() != 2 || shape[0] >= shape[1])
        return;
    if (shape[0] > 1)
        attributes.push_back({"layout of " + array.name, "a sample in each column"});
    std::swap(shape[0], shape[1]);
    array.header.fortran = false;
}

Trace traceOfArrays(const StoredArrays& stored, std::string format)
{
    Trace trace;
    trace.format = std::move(format);
    trace.named = true;
    for (const auto& [name, value, role, implied] : stored.attributes)
        trace.attributes.push_back({validText(name), validText(value), role, implied});
    for (const StoredArray& array : stored.arrays) {
        const std::size_t first = trace.columns.size();
        if (!array.texts) {
            array.header.checkFileSize(array.content.size());
            addArray(validText(array.name), array.content, array.header, trace);
        }
        for (Signal& column : std::span(trace.columns).subspan(first))
            column.unit = validText(array.unit);
        checkTableSize(std::ssize(trace.columns), 0);
    }
    makeOneTable(trace);
    for (const StoredArray& array : stored.arrays) {
        if (array.texts && std::ssize(*array.texts) == trace.rows())
            trace.columns.emplace_back(wordSignalOf(*array.texts)).name = validText(array.name);
        else if (array.texts)
            trace.unread.push_back({"the text " + validText(array.name),
                                    array.name + '=' + joined(*array.texts, "\n")});
    }
    return trace;
}

} // namespace

Trace readNpz(const Input& source)
{
    constexpr std::string_view extension = ".npy";
    Trace trace;
    trace.format = "NPZ";
    trace.named = true;
    for (const Input& member :
         openModule<ArchiveModule>("archives").unzip(source.inMemory().bytes())) {
        std::string name = validText(member.name());
        name.resize(name.size() - (name.ends_with(extension) ? extension.size() : 0));
        const auto keepUnread = [&] {
            trace.unread.push_back({"the entry " + name, "content " + hashOf(member.bytes())});
        };
        try {
            if (asText(member.bytes()).starts_with(npyMagic))
                addArray(name, member, npyHeaderOf(member), trace);
            else
                keepUnread();
        } catch (const NoNumbers&) {
            keepUnread();
        } catch (const DecodeError& error) {
            throw DecodeError(fmt::format("in its array '{}': {}", name, error.what()),
                              error.remedy());
        }
        if (std::ssize(trace.columns) > maxColumns)
            throw DecodeError(fmt::format("it has more than {} columns", countText(maxColumns)),
                              "Save its arrays to several files");
    }
    makeOneTable(trace);
    return trace;
}

Trace readMat(const Input& source)
{
    StoredArrays stored = openModule<ArraysModule>("arrays").decodeMat(source.inMemory().bytes());
    if (std::optional<Trace> result = modelicaResult(stored.arrays))
        return std::move(*result);
    for (StoredArray& array : stored.arrays)
        putSamplesInRows(array, stored.attributes);
    return traceOfArrays(stored, "MAT");
}

Trace readHdf5(const Input& source)
{
    return traceOfArrays(openModule<ArraysModule>("arrays").decodeHdf5(source.inMemory().bytes()),
                         "HDF5");
}

} // namespace deltascope::core
