#include "core/base/text.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace deltascope::core {

namespace {

Samples widenHalves(const Samples& bits)
{
    Samples::Scratch scratch;
    std::vector<float> values(bits.size());
    std::ranges::transform(std::get<ConstSpan<std::uint16_t>>(bits.block(0, bits.size(), scratch)),
                           values.begin(), widenedHalf);
    return Samples(values);
}

/// Long doubles, real or complex, which are read only if no bit is lost.
template <class T>
Samples narrowLongDoubles(const Input& source, const SampleLayout& layout)
{
    constexpr std::size_t parts = kernels::ComplexSample<T> ? 2 : 1;
    const Input content = source.inMemory();
    std::vector<T> values(layout.count);
    for (std::size_t i = 0; i < values.size() * parts; ++i) {
        long double value = 0;
        std::memcpy(&value,
                    &content.bytes()[layout.offset + i / parts * layout.stride + i % parts * 16],
                    sizeof(value));
        const auto narrow = static_cast<double>(value);
        if (layout.swapped || (narrow != value && !std::isnan(value)))
            throw DecodeError("it holds long doubles that a double would round",
                              "Save it as float64");
        reinterpret_cast<double*>(values.data())[i] = narrow;
    }
    return Samples(values);
}

/// The unit in the brackets of a type such as "m8[10ms]". NumPy's single letters are spelled out,
/// because m and M would be taken for metres.
std::string timeUnitOf(std::string_view code)
{
    constexpr auto words = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"Y]", "year"}, {"M]", "month"}, {"W]", "week"}, {"D]", "day"}, {"m]", "min"}});
    const std::size_t open = code.find('[');
    if (open == npos || !code.ends_with(']'))
        return {};
    const std::string_view unit = code.substr(open + 1);
    for (const auto& [letter, word] : words) {
        if (unit.ends_with(letter))
            return validText(unit.substr(0, unit.size() - letter.size())).append(word);
    }
    return validText(unit.substr(0, unit.size() - 1));
}

Signal columnOf(const Input& source, const NpyField& field, SampleLayout layout)
{
    const std::string_view code = field.code;
    const std::string name = validText(field.name);
    const Index bits = 8 * field.bytes;
    layout.swapped = field.swapped;
    if (code == "f16")
        return {name, {}, narrowLongDoubles<double>(source, layout)};
    if (code == "c32")
        return {name, {}, narrowLongDoubles<kernels::Complex<double>>(source, layout)};

    std::optional<SignalType> type;
    if (code[0] == 'u' || code == "b1" || code == "f2")
        type = signalTypeNamed(fmt::format("{}u", bits));
    else if (code[0] == 'i' || code[0] == 'm' || code[0] == 'M')
        type = signalTypeNamed(fmt::format("{}s", bits));
    else if (code[0] == 'f' || code[0] == 'c')
        type = signalTypeNamed(code[0] == 'f' ? fmt::format("{}f", bits)
                                              : fmt::format("{}fc", bits / 2));
    if (!type)
        rejectNpyType(code);
    layout.type = *type;
    const Samples samples(source, layout);
    return {name, timeUnitOf(code), code == "f2" ? widenHalves(samples) : samples};
}

/// Where a column of an array in Fortran's order lies, counted in columns. Columns are numbered as
/// in C, with the last index fastest, so that both orders of one array pair alike.
Index fortranPlace(std::span<const Index> shape, Index column)
{
    Index place = 0;
    for (Index dimension = std::ssize(shape) - 1; dimension > 0; --dimension) {
        place = place * shape[dimension] + column % shape[dimension];
        column /= shape[dimension];
    }
    return place;
}

} // namespace

NpyHeader npyHeaderOf(const Input& source)
{
    const Index length = npyHeaderBytes(asBytes(source.text(0, 12)));
    NpyHeader header = parseNpyHeader(asBytes(source.text(0, length)));
    header.checkFileSize(source.size());
    return header;
}

Trace readNpyColumns(const Input& source, const NpyHeader& header)
{
    const Index record = header.recordBytes();
    const Index rows = header.shape.empty() ? 1 : header.shape[0];
    const Index columns = (source.size() - header.dataOffset) / record / rows;
    if (columns > maxColumns / std::ssize(header.fields))
        throw DecodeError(fmt::format("it has more than {} columns", countText(maxColumns)),
                          "Transpose it, so that each row holds one sample");
    const Index stride = header.fortran ? record : record * columns;
    const Input content = header.structured || stride > record ? source.inMemory() : source;

    Trace trace;
    trace.format = "NPY";
    trace.named = header.structured;
    for (Index column = 0; column < columns; ++column) {
        Index offset =
            header.dataOffset +
            record * (header.fortran ? fortranPlace(header.shape, column) * rows : column);
        for (const NpyField& field : header.fields) {
            // Unnamed raw bytes pad aligned records.
            if (!header.structured || !field.name.empty() || field.code[0] != 'V')
                trace.columns.push_back(columnOf(content, field, {{}, offset, rows, stride}));
            offset += field.bytes;
        }
    }
    if (trace.columns.empty())
        rejectNpyType(header.fields[0].code);
    for (const NpyField& field : header.fields) {
        if (field.code[0] == 'M' || field.code[0] == 'm')
            trace.attributes.push_back(
                {"kind of time" + (field.name.empty() ? "" : " in " + validText(field.name)),
                 field.code[0] == 'M' ? "a date" : "a duration", Attribute::Role::Meaning});
    }
    return trace;
}

Trace readNpy(const Input& source)
{
    const NpyHeader header = npyHeaderOf(source);
    if (!header.isTable())
        throw DecodeError(header.isImage() ? "its array is an image, of height x width x channels"
                                           : "its array has too many dimensions",
                          "A trace is rows x signals, and an image height x width x channels");
    Trace trace = readNpyColumns(source, header);
    if (trace.named && trace.columns.size() > 1 && isAxisHeading(trace.columns[0].name))
        trace.axisColumn = 0;
    return trace;
}

} // namespace deltascope::core
