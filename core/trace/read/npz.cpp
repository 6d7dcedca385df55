#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/readers.h"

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
void addArray(const std::string& name, const Input& content, Trace& trace)
{
    const NpyHeader header = npyHeaderOf(content);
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
        return column.samples.size() == rows && isAxisHeading(column.name) &&
               folded(column.name) != "x";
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
                addArray(name, member, trace);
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
    return trace;
}

} // namespace deltascope::core
