#include "core/base/units.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/native/tokens.h"
#include "core/trace/read/readers.h"

namespace deltascope::core {

namespace {

using namespace std::string_view_literals;

constexpr std::string_view wideTitle = "T\0i\0t\0l\0e\0:\0"sv;

/// What a raw file says about one analysis, before its values.
struct SpiceHeader {
    std::string title;
    std::string flags;
    bool isLtspice = false;
    bool binary = false;
    Index points = -1;
    double offset = 0; ///< LTspice counts its times from here.
    std::vector<Signal> variables;
    std::vector<Attribute> attributes;

    [[nodiscard]] bool has(std::string_view flag) const { return flags.find(flag) != npos; }
};

std::string unitOfVariable(std::string_view type)
{
    constexpr auto units =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"time", "s"},
                                                                      {"frequency", "Hz"},
                                                                      {"voltage", "V"},
                                                                      {"current", "A"},
                                                                      {"power", "W"},
                                                                      {"impedance", "Ω"},
                                                                      {"decibel", "dB"}});
    // LTspice has device_current and subckt_current.
    const auto* found =
        std::ranges::find_if(units, [&](const auto& unit) { return type.ends_with(unit.first); });
    return found == units.end() ? "" : std::string(found->second);
}

SpiceHeader takeSpiceHeader(std::string_view& text)
{
    SpiceHeader header;
    Index variables = -1;
    for (bool listing = false;;) {
        if (text.empty())
            throwTruncated();
        std::string_view line = trimmed(takeLine(text));
        const std::string key = folded(line.substr(0, line.find(':')));
        const std::string_view value =
            line.find(':') == npos ? "" : trimmed(line.substr(line.find(':') + 1));
        if (key == "binary" || key == "values") {
            header.binary = key == "binary";
            break;
        }
        listing |= key == "variables";
        line = key == "variables" ? value : line;
        if (listing && !takeToken(line).empty()) {
            const std::string name = validText(takeToken(line));
            header.variables.push_back({name, unitOfVariable(takeToken(line)), {}});
            checkTableSize(std::ssize(header.variables), 0);
        } else if (key == "flags") {
            header.flags = folded(value);
        } else if (key == "no. variables") {
            variables = countOf(value);
        } else if (key == "no. points") {
            header.points = countOf(value);
        } else if (key == "offset") {
            header.offset = numberOf(value);
        } else if (!listing && !line.empty()) {
            header.attributes.push_back(
                {validText(line.substr(0, line.find(':'))), validText(value)});
            header.title = key == "plotname" ? validText(value) : header.title;
            header.isLtspice |= key == "command" && value.find("LTspice") != npos;
        }
    }
    if (header.points < 0 || header.variables.empty() || variables != std::ssize(header.variables))
        throwDamaged("its header does not count its points and variables rightly");
    if (header.has("unpadded"))
        throw DecodeError("SPICE raw files whose vectors differ in length are not supported",
                          "Write it without the option nopadding");
    return header;
}

/// LTspice stores all but the axis as floats, unless it was told otherwise.
void takeBinaryValues(const Input& content, std::string_view& text, SpiceHeader& header)
{
    const auto typeOf = [&](std::size_t variable) -> SignalType {
        if (header.has("complex"))
            return TypeTag<kernels::Complex<double>>{};
        return header.isLtspice && variable > 0 && !header.has("double")
                   ? SignalType(TypeTag<float>{})
                   : TypeTag<double>{};
    };
    const Index record =
        bytesOf(typeOf(0)) + (std::ssize(header.variables) - 1) * bytesOf(typeOf(1));
    if (header.points > std::ssize(text) / record)
        throwTruncated();
    const bool byVariable = header.has("fastaccess");
    Index offset = text.data() - asText(content.bytes()).data();
    for (std::size_t i = 0; i < header.variables.size(); ++i) {
        header.variables[i].samples = {content,
                                       {typeOf(i), offset, header.points, byVariable ? 0 : record}};
        offset += bytesOf(typeOf(i)) * (byVariable ? header.points : 1);
    }
    text.remove_prefix(header.points * record);
}

void takeTextValues(std::string_view& text, SpiceHeader& header)
{
    const Index parts = header.has("complex") ? 2 : 1;
    const Index record = parts * std::ssize(header.variables);
    if (header.points > std::ssize(text) / 2 / record)
        throwTruncated();
    std::vector<double> values;
    values.reserve(header.points * record);
    for (Index point = 0; point < header.points; ++point) {
        std::ignore = countOf(takeToken(text));
        for (Index i = 0; i < record; ++i)
            values.push_back(numberOf(takeToken(text, true)));
    }
    // Nothing else shows that the last number is whole.
    if (text.empty())
        throwTruncated();
    constexpr Index bytes = sizeof(double);
    const Input content(
        {}, {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * bytes});
    const SignalType type =
        parts == 2 ? SignalType(TypeTag<kernels::Complex<double>>{}) : TypeTag<double>{};
    for (Index i = 0; Signal & variable : header.variables)
        variable.samples = {content, {type, i++ * parts * bytes, header.points, record * bytes}};
}

Trace traceOfAnalysis(SpiceHeader header)
{
    Trace trace;
    trace.format = "SPICE raw";
    trace.named = true;
    trace.columns = std::move(header.variables);
    trace.attributes = std::move(header.attributes);
    Signal& axis = trace.columns[0];
    if (trace.columns.size() == 1 || (header.points == 1 && !isAxisHeading(axis.name)))
        return trace;
    // The imaginary part of a frequency is unused, and LTspice keeps a flag in a time's sign.
    std::vector<double> positions(header.points);
    axis.samples.read(0, positions);
    if (header.isLtspice && axis.unit == "s")
        std::ranges::transform(positions, positions.begin(),
                               [&](double time) { return std::abs(time) + header.offset; });
    axis.samples = Samples(positions);
    trace.axisColumn = 0;
    return trace;
}

/// Results without an axis, such as an operating point, join every table that has one as constants.
void spreadSinglePoints(std::vector<TitledTable>& tables)
{
    const auto isSinglePoint = [](const TitledTable& table) {
        return table.trace.rows() == 1 && !table.trace.axisColumn &&
               !isComplex(table.trace.columns[0].samples.type());
    };
    const auto points = std::ranges::stable_partition(tables, std::not_fn(isSinglePoint));
    if (points.size() == tables.size())
        return;
    for (TitledTable& table : std::span(tables.begin(), points.begin())) {
        for (const TitledTable& point : points) {
            checkTableSize(std::ssize(table.trace.columns) + std::ssize(point.trace.columns), 0);
            for (const Signal& value : point.trace.columns)
                table.trace.columns.push_back(
                    {point.title + '/' + value.name, value.unit,
                     Samples::repeated(static_cast<double>(value.samples.at(0)),
                                       table.trace.rows())});
        }
    }
    tables.erase(points.begin(), points.end());
}

} // namespace

bool isSpice(std::string_view start)
{
    // A table may have any title.
    return (start.starts_with("Title:") && start.find("\nPlotname:") != npos) ||
           start.starts_with(wideTitle) ||
           (start.starts_with("\xff\xfe") && start.substr(2).starts_with(wideTitle) &&
            start.find("P\0l\0o\0t\0n\0a\0m\0e\0:"sv) != npos);
}

Trace readSpice(const Input& source, const Options& options)
{
    const Input content = source.inMemory();
    std::string_view rest = asText(content.bytes());
    std::string decoded;
    std::vector<TitledTable> tables;
    while (!trimmed(rest).empty()) {
        if (!isSpice(rest.substr(0, 1 << 16)) && !rest.starts_with("Plotname:"))
            throw DecodeError("more data follows the points that its header counts");
        SpiceHeader header;
        if (rest.starts_with("Title:") || rest.starts_with("Plotname:")) {
            header = takeSpiceHeader(rest);
        } else {
            constexpr std::string_view mark = "\n\0B\0i\0n\0a\0r\0y\0:\0\n\0"sv;
            const std::size_t end =
                rest.find(mark) == npos ? rest.size() : rest.find(mark) + mark.size();
            decoded =
                openModule<EncodingsModule>("encodings").toUtf8(rest.substr(0, end), "utf-16le");
            std::string_view text = std::string_view(decoded).substr(decoded.find("Title:"));
            header = takeSpiceHeader(text);
            header.isLtspice = true;
            if (!tables.empty() || (header.binary && !text.empty()))
                throwDamaged("its header is not where it belongs");
            rest = header.binary ? rest.substr(end) : text;
        }
        if (header.binary && !decoded.empty() && !tables.empty())
            throwDamaged("it changes its encoding");
        if (header.binary)
            takeBinaryValues(content, rest, header);
        else
            takeTextValues(rest, header);
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
        std::string title = header.title;
        tables.push_back({std::move(title), traceOfAnalysis(std::move(header))});
    }
    spreadSinglePoints(tables);
    const auto transient = std::ranges::find_if(
        tables, [](const TitledTable& table) { return table.title.starts_with("Transient"); });
    const std::size_t usual = transient == tables.end() ? 0 : transient - tables.begin();
    return chooseTable(std::move(tables), usual, options);
}

} // namespace deltascope::core
