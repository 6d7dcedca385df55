#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/native/tokens.h"
#include "core/trace/read/readers.h"
#include "core/trace/words.h"

#include <charconv>
#include <unordered_map>

namespace deltascope::core {

namespace {

/// What one identifier code stands for. Several names may share it.
struct DumpedWire {
    Index bits = 1;
    bool isEvent = false;
    /// The row, and the value with its letter.
    std::vector<std::pair<Index, std::string_view>> changes{};
};

/// The bits of a value, with those on the left that a dump leaves out.
std::string bitsOf(std::string_view value, Index width)
{
    std::string bits = folded(value.substr(value.size() > 1 ? 1 : 0));
    const char fill = bits[0] == '1' ? '0' : bits[0];
    return bits.insert(0, std::max<Index>(width - std::ssize(bits), 0), fill);
}

/// A value as a number, which is NaN if no bit is known. Anything else has only its spelling.
std::variant<double, std::string> meaningOf(std::string_view value, Index width)
{
    if (value.size() > 1 && (value[0] == 'r' || value[0] == 'R'))
        return numberOf(value.substr(1));
    if (value.size() > 1 && (value[0] == 's' || value[0] == 'S'))
        return std::string(value.substr(1));
    const std::string bits = bitsOf(value, width);
    if (bits.find_first_not_of('x') == npos)
        return std::numeric_limits<double>::quiet_NaN();
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(bits.data(), bits.data() + bits.size(), number, 2);
    if (error == std::errc{} && end == bits.data() + bits.size() && number < std::uint64_t{1} << 53)
        return static_cast<double>(number);
    return bits.find_first_not_of('z') == npos ? "z" : 'b' + bits;
}

/// Numbers if all of the wire's values are, and else words.
Signal signalOfWire(const DumpedWire& wire, Index rows)
{
    std::vector<std::variant<double, std::string>> values{std::numeric_limits<double>::quiet_NaN()};
    // An event has no value, so it counts how often it has happened.
    for (const auto& [row, value] : wire.changes)
        values.push_back(wire.isEvent ? static_cast<double>(values.size())
                                      : meaningOf(value, wire.bits));
    const auto spread = [&]<class T>(std::vector<T> column, const auto& convert) {
        for (std::size_t i = 0; i < values.size(); ++i)
            std::fill(column.begin() + (i == 0 ? 0 : wire.changes[i - 1].first),
                      column.begin() + (i < wire.changes.size() ? wire.changes[i].first : rows),
                      convert(values[i]));
        return column;
    };
    if (std::ranges::all_of(values, [](const auto& value) { return value.index() == 0; })) {
        const auto number = [](const auto& value) { return std::get<double>(value); };
        return {{}, {}, Samples(spread(std::vector<double>(rows), number)), false, {}, true};
    }
    WordCodes codes;
    return codes.signalOf(spread(std::vector<std::uint32_t>(rows), [&](const auto& value) {
        const double* number = std::get_if<double>(&value);
        return codes.codeOf(!number               ? std::get<std::string>(value)
                            : std::isnan(*number) ? "x"
                                                  : Exact(*number).text());
    }));
}

class VcdReader {
public:
    explicit VcdReader(std::string_view text) : m_text(text) {}

    Trace read()
    {
        for (std::string_view token; !(token = takeToken(m_text)).empty();) {
            if (token[0] == '$')
                readCommand(token);
            else if (!m_defined)
                throwDamaged("it has values before the end of its definitions");
            else if (token[0] == '#')
                advanceTo(countOf(token.substr(1)));
            else if (token.size() > 1 && token.find_first_of("bBrRsS") == 0)
                change(token, takeToken(m_text));
            else
                change(token.substr(0, 1), token.substr(1));
        }
        if (!m_defined)
            throwTruncated();
        if (m_names.empty())
            throw DecodeError("it holds no variables", "Check the step that writes it");
        checkTableSize(std::ssize(m_wires), std::ssize(m_times));

        m_trace.format = "VCD";
        m_trace.named = true;
        m_trace.missingWord = "x";
        m_trace.axisColumn = 0;
        std::ranges::transform(m_times, m_times.begin(), m_timescale.value_or(Conversion()));
        m_trace.columns.push_back({"time", m_timescale ? "s" : "", Samples(m_times)});
        std::unordered_map<std::string_view, Signal> signals;
        for (const auto& [name, code] : m_names) {
            if (!signals.contains(code))
                signals[code] = signalOfWire(m_wires.at(code), std::ssize(m_times));
            m_trace.columns.emplace_back(signals[code]).name = name;
        }
        return std::move(m_trace);
    }

private:
    static constexpr Index widestBus = 1 << 16;

    void readCommand(std::string_view command)
    {
        // These enclose ordinary changes of value.
        if (command.starts_with("$dump") || command == "$end")
            return;
        std::vector<std::string> words;
        std::string_view code;
        for (std::string_view token; (token = takeToken(m_text)) != "$end";) {
            if (token.empty())
                throwTruncated();
            code = words.size() == 2 ? token : code;
            words.push_back(validText(token));
        }
        if (command == "$scope") {
            m_scopes.push_back(words.size() > 1 ? words[1] + '.' : "");
        } else if (command == "$upscope") {
            m_scopes.resize(m_scopes.size() - (m_scopes.empty() ? 0 : 1));
        } else if (command == "$var") {
            define(words, code);
        } else if (command == "$timescale") {
            readTimescale(joined(words, ""));
        } else if (command == "$enddefinitions") {
            m_defined = true;
        } else {
            m_trace.attributes.push_back(
                {validText(command.substr(1)), joined(words, " "),
                 command == "$timezero" ? Attribute::Role::Meaning : Attribute::Role::Metadata});
        }
    }

    void readTimescale(const std::string& text)
    {
        const auto [number, unit] = splitQuantity(text);
        m_timescale = conversionOf(unit, "s");
        if (!m_timescale)
            throwDamaged("its timescale has no unit of time");
        m_timescale->times *= numberOf(number);
    }

    /// `words` are the type, the width, the code, the name and perhaps its range.
    void define(const std::vector<std::string>& words, std::string_view code)
    {
        if (words.size() < 4 || countOf(words[1]) > widestBus)
            throwDamaged("a $var lacks its name, or has an impossible width");
        m_wires.emplace(code, DumpedWire{countOf(words[1]), words[0] == "event"});
        // A range gives the order of the bits, but a single index tells the bits of a bus apart.
        std::string name = joined(m_scopes, "") + joined(std::span(words).subspan(3), "");
        if (const std::size_t range = name.rfind('[');
            range != npos && name.ends_with(']') && name.find(':', range) != npos) {
            m_trace.attributes.push_back({"range of " + name.substr(0, range), name.substr(range),
                                          Attribute::Role::Meaning});
            name.resize(range);
        }
        m_names.emplace_back(std::move(name), code);
        checkTableSize(std::ssize(m_names), 0);
    }

    void advanceTo(Index time)
    {
        if (!m_times.empty() && static_cast<double>(time) < m_times.back())
            throwDamaged(fmt::format("its time runs backwards at #{}", time));
        if (m_times.empty() || static_cast<double>(time) > m_times.back())
            m_times.push_back(static_cast<double>(time));
    }

    void change(std::string_view value, std::string_view code)
    {
        const auto wire = m_wires.find(code);
        if (wire == m_wires.end())
            throwDamaged(fmt::format("it changes '{}', which it has not defined",
                                     validText(code.substr(0, 40))));
        auto& changes = wire->second.changes;
        if (!changes.empty() && changes.back().second == value && !wire->second.isEvent)
            return;
        // A second change at one time is a glitch, which gets a row of its own.
        if (m_times.empty() ||
            (!changes.empty() && changes.back().first + 1 == std::ssize(m_times)))
            m_times.push_back(m_times.empty() ? 0 : m_times.back());
        changes.emplace_back(std::ssize(m_times) - 1, value);
    }

    std::string_view m_text;
    bool m_defined = false;
    std::optional<Conversion> m_timescale;
    std::vector<std::string> m_scopes;
    std::vector<std::pair<std::string, std::string_view>> m_names; ///< With their codes.
    std::unordered_map<std::string_view, DumpedWire> m_wires;
    std::vector<double> m_times;
    Trace m_trace;
};

} // namespace

bool isVcd(std::string_view start)
{
    const std::string_view first = takeToken(start);
    constexpr std::array commands{"$date", "$version", "$timescale", "$comment", "$scope", "$var"};
    return std::ranges::count(commands, first) > 0;
}

Trace readVcd(const Input& source)
{
    const Input content = source.inMemory();
    const std::string_view text = asText(content.bytes());
    // A cut value or time would read as another.
    if (!text.ends_with('\n') && !trimmed(text).ends_with("$end"))
        throwTruncated();
    return VcdReader(text).read();
}

} // namespace deltascope::core
