#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace deltascope::core {

namespace {

constexpr std::string_view quotes = "'\"";

/// A column of a structured array, or the one type of any other.
struct Field {
    std::string name;
    std::string_view code; ///< Such as "f8".
    Index bytes = 0;
    bool swapped = false;
};

struct NpyHeader {
    std::vector<Field> fields;
    bool structured = false;
    bool fortran = false;
    std::vector<Index> shape;
};

/// What follows a key of the Python dictionary, without blanks in front.
std::string_view valueOf(std::string_view dictionary, std::string_view key)
{
    for (const char quote : quotes) {
        const std::size_t at = dictionary.rfind(fmt::format("{0}{1}{0}:", quote, key));
        if (at != npos)
            return trimmed(dictionary.substr(at + key.size() + 3));
    }
    throwDamaged(fmt::format("its header has no {}", key));
}

std::string_view takeString(std::string_view& text)
{
    const std::size_t open = text.find_first_of(quotes);
    const std::size_t close = open == npos ? npos : text.find(text[open], open + 1);
    if (close == npos)
        throwDamaged("its header names no type");
    const std::string_view content = text.substr(open + 1, close - open - 1);
    text = trimmed(text.substr(close + 1));
    return content;
}

[[noreturn]] void rejectType(std::string_view type)
{
    throw DecodeError(fmt::format("its type '{}' is not numeric", validText(type.substr(0, 40))),
                      "Save an array of integers, floats or complex numbers");
}

Field fieldOf(std::string_view name, std::string_view type)
{
    const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto bytes =
        code.empty() ? std::nullopt : parseInteger(code.substr(1, code.find('[') - 1));
    if (!bytes || *bytes < 1 || *bytes > 32)
        rejectType(type);
    return {validText(name), code, static_cast<Index>(*bytes), type.starts_with('>')};
}

std::vector<Field> structuredFields(std::string_view list)
{
    std::vector<Field> fields;
    while (!list.starts_with(']')) {
        const std::string_view name = takeString(list);
        const bool nested = list.find_first_of("[(") < list.find_first_of(quotes);
        fields.push_back(fieldOf(name, takeString(list)));
        if (nested || !list.starts_with(')'))
            throw DecodeError("a field of its records is itself an array or a record",
                              "Save plain columns");
        list.remove_prefix(std::min(list.find_first_not_of("), "), list.size()));
    }
    if (fields.empty())
        rejectType("[]");
    return fields;
}

std::vector<Index> shapeOf(std::string_view tuple)
{
    if (!tuple.starts_with('('))
        throwDamaged("its header has no shape");
    Cells cells;
    splitCells(tuple.substr(1, tuple.find(')') - 1), ',', cells);
    std::erase(cells, "");
    std::vector<Index> shape;
    for (const std::string_view cell : cells) {
        const auto length = parseInteger(cell.substr(0, cell.find('L')));
        if (!length || *length < 0 || *length >= 0x1p63)
            throwDamaged("its header has no valid shape");
        shape.push_back(static_cast<Index>(*length));
    }
    return shape;
}

NpyHeader parseHeader(std::string_view dictionary)
{
    NpyHeader header;
    std::string_view type = valueOf(dictionary, "descr");
    header.structured = type.starts_with('[');
    header.fields = header.structured ? structuredFields(trimmed(type.substr(1)))
                                      : std::vector{fieldOf({}, takeString(type))};
    header.fortran = valueOf(dictionary, "fortran_order").starts_with("True");
    header.shape = shapeOf(valueOf(dictionary, "shape"));
    return header;
}

float widened(std::uint16_t half)
{
    const int exponent = half >> 10 & 0x1F;
    const int fraction = half & 0x3FF;
    const float infinity = std::numeric_limits<float>::infinity();
    const float magnitude =
        exponent == 0x1F ? (fraction == 0 ? infinity : std::numeric_limits<float>::quiet_NaN())
                         : std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 0x400 : 0)),
                                      std::max(exponent, 1) - 25);
    return half >> 15 != 0 ? -magnitude : magnitude;
}

Samples widenHalves(const Samples& bits)
{
    Samples::Scratch scratch;
    std::vector<float> values(bits.size());
    std::ranges::transform(std::get<ConstSpan<std::uint16_t>>(bits.block(0, bits.size(), scratch)),
                           values.begin(), widened);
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

Signal columnOf(const Input& source, const Field& field, SampleLayout layout)
{
    const std::string_view code = field.code;
    const Index bits = 8 * field.bytes;
    layout.swapped = field.swapped;
    if (code == "f16")
        return {field.name, {}, narrowLongDoubles<double>(source, layout)};
    if (code == "c32")
        return {field.name, {}, narrowLongDoubles<kernels::Complex<double>>(source, layout)};

    std::optional<SignalType> type;
    if (code[0] == 'u' || code == "b1" || code == "f2")
        type = signalTypeNamed(fmt::format("{}u", bits));
    else if (code[0] == 'i' || code[0] == 'm' || code[0] == 'M')
        type = signalTypeNamed(fmt::format("{}s", bits));
    else if (code[0] == 'f' || code[0] == 'c')
        type = signalTypeNamed(code[0] == 'f' ? fmt::format("{}f", bits)
                                              : fmt::format("{}fc", bits / 2));
    if (!type)
        rejectType(code);
    layout.type = *type;
    const Samples samples(source, layout);
    // Times count in the unit that follows in brackets.
    const std::string_view unit = code.ends_with(']') ? code.substr(3, code.size() - 4) : "";
    return {field.name, std::string(unit), code == "f2" ? widenHalves(samples) : samples};
}

/// Rows and columns, once the file is known to hold exactly that many records.
std::pair<Index, Index> checkedShape(NpyHeader header, Index recordBytes, Index dataBytes)
{
    if (std::ranges::count(header.shape, 0) > 0)
        throw DecodeError("it holds no samples", "Check the step that writes it");
    Exact records = 1;
    for (const Index length : header.shape)
        records *= length;
    if (records * recordBytes > dataBytes)
        throwTruncated();
    if (records * recordBytes < dataBytes)
        throw DecodeError("more data follows its array", "Save one array to a file");
    const Index rows = header.shape.empty() ? 1 : header.shape[0];
    const Index columns = static_cast<Index>(records) / rows;
    if (header.shape.size() > 2)
        std::erase(header.shape, 1);
    if (header.shape.size() > 2 || (header.structured && columns > 1) ||
        (header.shape.size() == 2 && header.shape[0] != rows))
        throw DecodeError("its array has more than two dimensions",
                          "Reshape it to rows by signals");
    if (columns > maxColumns || std::ssize(header.fields) > maxColumns)
        throw DecodeError(fmt::format("it has more than {} columns", countText(maxColumns)),
                          "Transpose it, so that each row holds one sample");
    return {rows, columns};
}

} // namespace

Trace readNpy(const Input& source)
{
    const std::string start = source.text(0, 12);
    const int lengthBytes = littleEndian(asBytes(start), 6, 1) == 1 ? 2 : 4;
    const auto length = static_cast<Index>(littleEndian(asBytes(start), 8, lengthBytes));
    const Index data = 8 + lengthBytes + length;
    if (data > source.size() || length > maxLineBytes)
        throwTruncated();
    const std::string dictionary = source.text(8 + lengthBytes, length);
    const NpyHeader header = parseHeader(dictionary);

    Index record = 0;
    for (const Field& field : header.fields)
        record += field.bytes;
    if (header.fields[0].code.find_first_of("US") == 0)
        rejectType(header.fields[0].code);
    const auto [rows, columns] = checkedShape(header, record, source.size() - data);
    const bool interleaved = header.structured || (columns > 1 && !header.fortran);
    const Input content = interleaved ? source.inMemory() : source;

    Trace trace;
    trace.format = "NPY";
    trace.named = header.structured;
    for (Index column = 0; column < columns; ++column) {
        Index offset = data + column * record * (interleaved ? 1 : rows);
        for (const Field& field : header.fields) {
            // Unnamed raw bytes pad aligned records.
            if (!header.structured || !field.name.empty() || field.code[0] != 'V')
                trace.columns.push_back(columnOf(
                    content, field, {{}, offset, rows, interleaved ? record * columns : record}));
            offset += field.bytes;
        }
    }
    if (trace.columns.empty())
        rejectType(header.fields[0].code);
    if (trace.named && trace.columns.size() > 1 && isAxisHeading(trace.columns[0].name))
        trace.axisColumn = 0;
    return trace;
}

} // namespace deltascope::core
