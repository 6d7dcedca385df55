#include "core/model/npy_header.h"

#include "core/base/exact.h"
#include "core/base/numbers.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

constexpr std::string_view quotes = "'\"";
constexpr std::size_t npos = std::string_view::npos;

/// Where the header's text starts: version 1 gives its length in two bytes, and later ones in four.
Index dictionaryOffset(Bytes start)
{
    return littleEndian(start, npyMagic.size(), 1) == 1 ? 10 : 12;
}

std::string fromLatin1(std::string_view text)
{
    std::string utf8;
    for (const unsigned char letter : text) {
        if (letter >= 0x80)
            utf8 += static_cast<char>(0xC0 | letter >> 6);
        utf8 += static_cast<char>(letter >= 0x80 ? letter & 0xBF : letter);
    }
    return utf8;
}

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

NpyField fieldOf(std::string_view name, std::string_view type)
{
    const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto bytes =
        code.empty() ? std::nullopt : parseInteger(code.substr(1, code.find('[') - 1));
    if (!bytes || *bytes < 1 || *bytes > 32 || code[0] == 'U' || code[0] == 'S')
        rejectNpyType(type);
    return {std::string(name), std::string(code), static_cast<Index>(*bytes),
            type.starts_with('>')};
}

std::vector<NpyField> structuredFields(std::string_view list)
{
    std::vector<NpyField> fields;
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
        rejectNpyType("[]");
    return fields;
}

std::vector<Index> shapeOf(std::string_view tuple)
{
    if (!tuple.starts_with('('))
        throwDamaged("its header has no shape");
    std::vector<Index> shape;
    for (std::string_view rest = trimmed(tuple.substr(1, tuple.find(')') - 1)); !rest.empty();) {
        const std::string_view cell = rest.substr(0, rest.find(','));
        // Python 2 ends a long integer with L.
        const auto length = parseInteger(trimmed(cell.substr(0, cell.find('L'))));
        if (!length || *length < 0 || *length >= 0x1p63)
            throwDamaged("its header has no valid shape");
        shape.push_back(static_cast<Index>(*length));
        rest = trimmed(rest.substr(std::min(cell.size() + 1, rest.size())));
    }
    return shape;
}

} // namespace

Index NpyHeader::recordBytes() const
{
    Index bytes = 0;
    for (const NpyField& field : fields)
        bytes += field.bytes;
    return bytes;
}

bool NpyHeader::isTable() const
{
    const auto isLong = [](Index length) { return length > 1; };
    return shape.empty() ||
           std::count_if(shape.begin() + 1, shape.end(), isLong) <= (structured ? 0 : 1);
}

void NpyHeader::checkFileSize(Index bytes) const
{
    if (std::ranges::count(shape, 0) > 0)
        throw NoNumbers("it holds no samples", "Check the step that writes it");
    Exact needed = recordBytes();
    for (const Index length : shape)
        needed = needed * static_cast<double>(length);
    if (needed > bytes - dataOffset)
        throwTruncated();
    if (needed < bytes - dataOffset)
        throw DecodeError("more data follows its array",
                          "Save one array to a file, or several with numpy.savez");
}

Index npyHeaderBytes(Bytes start)
{
    constexpr Index longest = Index{16} << 20;
    const Index offset = dictionaryOffset(start);
    const auto length = static_cast<Index>(littleEndian(start, 8, static_cast<int>(offset - 8)));
    if (length > longest)
        throw DecodeError("its header is longer than 16 MiB", "Save fewer columns");
    return offset + length;
}

NpyHeader parseNpyHeader(Bytes start)
{
    NpyHeader header;
    header.dataOffset = npyHeaderBytes(start);
    if (header.dataOffset > std::ssize(start))
        throwTruncated();
    const int version = start[npyMagic.size()];
    if (version < 1 || version > 3)
        throw DecodeError(fmt::format("version {} of NPY is not supported", version),
                          "Save it as version 1, 2 or 3");
    const std::string_view stored =
        asText(start.first(header.dataOffset).subspan(dictionaryOffset(start)));
    const std::string dictionary = version < 3 ? fromLatin1(stored) : std::string(stored);

    std::string_view type = valueOf(dictionary, "descr");
    header.structured = type.starts_with('[');
    header.fields = header.structured ? structuredFields(trimmed(type.substr(1)))
                                      : std::vector{fieldOf({}, takeString(type))};
    header.fortran = valueOf(dictionary, "fortran_order").starts_with("True");
    header.shape = shapeOf(valueOf(dictionary, "shape"));
    return header;
}

void rejectNpyType(std::string_view code)
{
    std::string shown(code.substr(0, 40));
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte >= 0x80; }, '?');
    throw NoNumbers(fmt::format("its type '{}' is not numeric", shown),
                    "Save an array of integers, floats or complex numbers");
}

float widenedHalf(std::uint16_t bits)
{
    const int exponent = bits >> 10 & 0x1F;
    const int fraction = bits & 0x3FF;
    const float infinity = std::numeric_limits<float>::infinity();
    const float magnitude =
        exponent == 0x1F ? (fraction == 0 ? infinity : std::numeric_limits<float>::quiet_NaN())
                         : std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 0x400 : 0)),
                                      std::max(exponent, 1) - 25);
    return bits >> 15 != 0 ? -magnitude : magnitude;
}

} // namespace deltascope::core
