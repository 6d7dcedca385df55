#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/native/tokens.h"
#include "core/trace/read/readers.h"

#include <complex>
#include <numbers>

namespace deltascope::core {

namespace {

/// The 4 of ".s4p", or 0 for an extension of another form.
Index portsByExtension(const std::filesystem::path& path)
{
    const std::string extension = extensionOf(path);
    if (extension.size() < 4 || extension.size() > 6 || extension.find_first_of("syzgh") != 1 ||
        !extension.ends_with('p'))
        return 0;
    return std::max<Index>(
        static_cast<Index>(parseInteger(extension.substr(2, extension.size() - 3)).value_or(0)), 0);
}

class TouchstoneReader {
public:
    explicit TouchstoneReader(Index ports) : m_ports(ports) {}

    void readLine(std::string_view line)
    {
        if (const std::size_t mark = line.find('!'); mark != npos) {
            m_attributes.push_back({"comment", validText(trimmed(line.substr(mark + 1)))});
            line = line.substr(0, mark);
        }
        line = trimmed(line);
        if (line.starts_with('['))
            readKeyword(folded(line.substr(1, line.find(']') - 1)),
                        trimmed(line.substr(std::min(line.find(']'), line.size() - 1) + 1)));
        else if (m_section == Section::Information)
            m_attributes.push_back({"information", validText(line)});
        else if (line.starts_with('#'))
            readOptions(line.substr(1));
        else if (!line.empty())
            readNumbers(line);
    }

    [[nodiscard]] std::vector<TitledTable> tables()
    {
        const Index record = recordSize();
        const Index rows = std::ssize(m_network) / record;
        if (rows == 0)
            throw DecodeError("it holds no whole matrix of parameters",
                              "Check the number of ports in its name, and that it is complete");
        if (std::ssize(m_network) % record != 0 || std::ssize(m_noise) % noiseRecord != 0 ||
            rows < m_statedRows)
            throwTruncated();
        if (m_versionTwo && m_section != Section::End)
            throw DecodeError("it lacks the [End] of Touchstone 2, so it may be truncated",
                              "Add that line if it is whole");
        // One impedance stands for that of every port.
        if (!m_impedances.empty() &&
            std::ranges::count(m_impedances, m_impedances[0]) == std::ssize(m_impedances))
            m_impedances.resize(1);
        m_attributes.push_back({"reference impedance",
                                m_impedances.empty() ? "50" : joined(m_impedances, " "),
                                Attribute::Role::Meaning});
        m_attributes.push_back({"kind of parameter", {m_parameter}, Attribute::Role::Meaning});
        // Version 1 divides these by the reference impedance, and version 2 does not.
        if (m_parameter != 'S')
            m_attributes.push_back({"scale of the parameters",
                                    m_versionTwo ? "absolute" : "normalised",
                                    Attribute::Role::Meaning});

        std::vector<TitledTable> found{{"network data", startTable(m_network, record)}};
        Index at = 1;
        for (const auto& [to, from] : entries()) {
            std::vector<kernels::Complex<double>> values(rows);
            for (Index row = 0; row < rows; ++row)
                values[row] =
                    valueOf(m_network[row * record + at], m_network[row * record + at + 1]);
            found[0].trace.columns.push_back(
                {fmt::format("{}{}{}{}", m_parameter, to, m_ports > 9 ? "," : "", from),
                 {},
                 Samples(values)});
            at += 2;
        }
        if (m_noise.empty())
            return found;
        Trace noise = startTable(m_noise, noiseRecord);
        for (Index i = 1; const auto& [name, unit] : {std::pair{"minimum noise figure", "dB"},
                                                      {"optimal reflection", ""},
                                                      {"optimal reflection angle", "°"},
                                                      {"noise resistance", ""}})
            noise.columns.push_back({name, unit, everyNth(m_noise, i++, noiseRecord)});
        found.push_back({"noise data", std::move(noise)});
        return found;
    }

private:
    enum class Section { Network, Noise, Reference, Information, End };

    static constexpr Index noiseRecord = 5;

    static Samples everyNth(const std::vector<double>& numbers, Index first, Index step)
    {
        std::vector<double> column;
        for (Index i = first; i < std::ssize(numbers); i += step)
            column.push_back(numbers[i]);
        return Samples(column);
    }

    [[nodiscard]] Trace startTable(const std::vector<double>& numbers, Index record) const
    {
        Trace trace;
        trace.format = "Touchstone";
        trace.named = true;
        trace.columns = {{"frequency", m_unit, everyNth(numbers, 0, record)}};
        trace.axisColumn = 0;
        trace.attributes = m_attributes;
        return trace;
    }

    [[nodiscard]] Index recordSize() const
    {
        if (m_ports == 0)
            throw DecodeError("it does not state its number of ports", "End its name as in .s2p");
        checkTableSize(std::min(m_ports, maxColumns) * std::min(m_ports, maxColumns), 0);
        return 1 + (m_matrix == "full" ? 2 * m_ports * m_ports : m_ports * (m_ports + 1));
    }

    /// The row and the column of each parameter, from 1, in the order of the file.
    [[nodiscard]] std::vector<std::pair<Index, Index>> entries() const
    {
        std::vector<std::pair<Index, Index>> places;
        for (Index row = 1; row <= m_ports; ++row) {
            for (Index column = m_matrix == "upper" ? row : 1;
                 column <= (m_matrix == "lower" ? row : m_ports); ++column)
                places.emplace_back(row, column);
        }
        if (places.size() == 4 && m_twoPortByColumn)
            std::swap(places[1], places[2]);
        return places;
    }

    [[nodiscard]] kernels::Complex<double> valueOf(double first, double second) const
    {
        if (m_format == "ri")
            return {first, second};
        const double magnitude = m_format == "db" ? std::pow(10.0, first / 20) : first;
        const double angle = second * std::numbers::pi / 180;
        return {magnitude * std::cos(angle), magnitude * std::sin(angle)};
    }

    void readOptions(std::string_view line)
    {
        // The standard has later option lines ignored.
        if (std::exchange(m_hasOptions, true)) {
            m_attributes.push_back({"later option line", validText(trimmed(line))});
            return;
        }
        for (std::string word; !(word = folded(takeToken(line))).empty();) {
            if (word.ends_with("hz") && isKnownUnit(word))
                m_unit = word == "mhz" ? "MHz" : unitSymbol(word);
            else if (word.size() == 1 && word.find_first_of("syzgh") == 0)
                m_parameter = static_cast<char>(std::toupper(word[0]));
            else if (word == "ri" || word == "ma" || word == "db")
                m_format = word;
            else if (word != "r")
                m_impedances.push_back(fmt::format("{}", numberOf(word)));
        }
    }

    void readKeyword(const std::string& key, std::string_view value)
    {
        const bool informs = m_section == Section::Information && key != "end information";
        const bool changesLayout = key == "number of ports" || key == "matrix format";
        if (!informs && (m_section == Section::End || (changesLayout && !m_network.empty())))
            throwDamaged(fmt::format("[{}] comes too late", validText(key)));
        m_section = informs || key == "begin information" ? Section::Information
                    : key == "reference"                  ? Section::Reference
                    : key == "noise data"                 ? Section::Noise
                    : key == "end"                        ? Section::End
                                                          : Section::Network;
        if (informs || key == "mixed-mode order") {
            m_attributes.push_back(
                {validText(key), validText(value),
                 informs ? Attribute::Role::Metadata : Attribute::Role::Meaning});
        } else if (key == "version") {
            m_versionTwo = true;
        } else if (key == "number of ports") {
            m_ports = countOf(value);
        } else if (key == "number of frequencies") {
            m_statedRows = countOf(value);
        } else if (key == "two-port data order") {
            m_twoPortByColumn = value == "21_12";
        } else if (key == "matrix format") {
            m_matrix = folded(value);
            if (m_matrix != "full" && m_matrix != "upper" && m_matrix != "lower")
                throwDamaged("its matrix format is unknown");
        } else if (key == "reference") {
            m_impedances.clear();
            readNumbers(value);
        } else if (!value.empty()) {
            m_attributes.push_back({validText(key), validText(value)});
        }
    }

    void readNumbers(std::string_view line)
    {
        if (m_section == Section::End)
            throw DecodeError("more data follows its [End]");
        std::vector<double> numbers;
        for (std::string_view token; !(token = takeToken(line, true)).empty();)
            numbers.push_back(numberOf(token));
        if (m_section == Section::Reference) {
            for (const double impedance : numbers)
                m_impedances.push_back(fmt::format("{}", impedance));
            return;
        }
        const Index record = recordSize();
        const Index begun = std::ssize(m_network) % record;
        // In version 1 nothing announces the noise data of a two-port but their shorter lines.
        if (m_ports == 2 && !m_versionTwo && begun == 0 && !m_network.empty() &&
            std::ssize(numbers) == noiseRecord && numbers[0] <= m_network.end()[-record])
            m_section = Section::Noise;
        if (m_section == Section::Network && begun + std::ssize(numbers) > record)
            throw DecodeError(fmt::format("its lines do not fit {}", countText(m_ports, "port")),
                              "Check the number of ports in its name");
        std::ranges::copy(numbers,
                          std::back_inserter(m_section == Section::Noise ? m_noise : m_network));
    }

    Index m_ports;
    Index m_statedRows = 0;
    bool m_versionTwo = false;
    bool m_hasOptions = false;
    bool m_twoPortByColumn = true;
    std::string m_unit = "GHz";
    char m_parameter = 'S';
    std::string m_format = "ma";
    std::string m_matrix = "full";
    std::vector<std::string> m_impedances;
    Section m_section = Section::Network;
    std::vector<double> m_network;
    std::vector<double> m_noise;
    std::vector<Attribute> m_attributes;
};

} // namespace

bool isTouchstone(std::string_view start, const std::filesystem::path& path)
{
    std::string_view line;
    while (!start.empty() && (line.empty() || line.starts_with('!')))
        line = trimmed(takeLine(start));
    return portsByExtension(path) > 0 || folded(line).starts_with("[version] 2.");
}

Trace readTouchstone(const Input& source, const Options& options)
{
    const Input content = source.inMemory();
    std::string storage;
    TouchstoneReader reader(portsByExtension(source.name()));
    std::string_view text = decodedText(asText(content.bytes()), options.encoding, storage);
    for (Index number = 1; !text.empty(); ++number) {
        try {
            reader.readLine(takeLine(text));
        } catch (const DecodeError& error) {
            throw DecodeError(fmt::format("in line {}, {}", number, error.what()), error.remedy());
        }
    }
    return chooseTable(reader.tables(), 0, options);
}

} // namespace deltascope::core
