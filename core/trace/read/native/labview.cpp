#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/native/tokens.h"
#include "core/trace/read/readers.h"
#include "core/trace/words.h"

namespace deltascope::core {

namespace {

/// A measurement file has a header, and then segments of rows. Each may have a header of its own,
/// whose lines have a cell above each channel.
class LabViewReader {
public:
    explicit LabViewReader(char separator) : m_dialect{separator} {}

    void readLine(std::string_view line, Index number)
    {
        checkLength(line, number);
        splitCells(line, m_dialect.separator, m_cells);
        while (!m_cells.empty() && m_cells.back().empty())
            m_cells.pop_back();
        if (m_cells.empty() || m_cells[0] == "***End_of_Header***")
            return;
        const bool isRow =
            !m_names.empty() && (m_cells[0].empty() || parseReal(m_cells[0], m_dialect.decimal));
        if (m_cells[0] == "***Start_Special***" || m_inSpecialBlock) {
            m_inSpecialBlock = m_cells[0] != "***End_Special***";
            m_trace.attributes.push_back({"special block", validText(trimmed(line))});
        } else if (m_cells[0] == "X_Value") {
            readNames(number);
        } else if (isRow) {
            readRow(number);
        } else {
            readSetting(line, number);
        }
    }

    [[nodiscard]] Trace finish()
    {
        if (m_comments.empty())
            throw DecodeError("it holds no rows of numbers", "Check the step that writes it");
        m_trace.format = "LabVIEW";
        m_trace.named = true;
        m_trace.axisColumn = 0;
        const std::string dimension = setting("X_Dimension", 1);
        const bool isTime = dimension.empty() || dimension == "Time";
        const std::string unit = setting("X_Unit_Label", 1);
        m_trace.columns.push_back({isTime ? "time" : dimension, unit.empty() && isTime ? "s" : unit,
                                   Samples(m_values[0])});
        for (std::size_t i = 1; i < m_names.size(); ++i) {
            // Where each channel has its own X_Value, its settings stand above that.
            const std::string own = setting("Y_Unit_Label", i);
            const bool afterAxis = m_names[i - 1] == "X_Value" && i > 1;
            if (m_names[i] != "X_Value")
                m_trace.columns.push_back(
                    {m_names[i], own.empty() && afterAxis ? setting("Y_Unit_Label", i - 1) : own,
                     Samples(m_values[i])});
            else if (m_values[i] != m_values[0] && i + 1 < m_names.size())
                m_trace.columns.push_back({"X_Value of " + m_names[i + 1], m_trace.columns[0].unit,
                                           Samples(m_values[i])});
            else if (m_values[i] != m_values[0])
                throwDamaged("its last X_Value belongs to no channel");
        }
        if (std::ranges::any_of(m_comments, std::not_fn(&std::string::empty))) {
            m_trace.columns.push_back(wordSignalOf(m_comments));
            m_trace.columns.back().name = "Comment";
        }
        return std::move(m_trace);
    }

private:
    [[nodiscard]] std::string setting(const std::string& key, std::size_t column) const
    {
        const auto found = m_settings.find(key);
        return found == m_settings.end() || column >= found->second.size()
                   ? ""
                   : validText(found->second[column]);
    }

    void readSetting(std::string_view line, Index number)
    {
        const std::string key = validText(m_cells[0]);
        if (key == "Decimal_Separator")
            m_dialect.decimal =
                trimmed(line).ends_with(',') && m_dialect.separator != ',' ? ',' : '.';
        if (key == "X0")
            m_rowsInSegment = 0;
        std::vector<std::string> values(m_cells.begin() + 1, m_cells.end());
        std::erase(values, "");
        const std::string text = validText(joined(values));
        // The axis follows the first channel, so the others' must be alike where they differ from
        // it.
        if ((key == "X0" || key == "Delta_X") &&
            std::ranges::adjacent_find(values, std::not_equal_to()) != values.end())
            m_trace.attributes.push_back(
                {key + " by channel", text, Attribute::Role::Meaning, "the same for all"});
        const bool meaning =
            key == "X_Dimension" || (key.ends_with("_Unit_Label") && !m_names.empty());
        m_trace.attributes.push_back(
            {key, text, meaning ? Attribute::Role::Meaning : Attribute::Role::Metadata});
        // Among the rows, a line that no segment's header has may be a row that went wrong.
        constexpr std::string_view known = " Channels Samples Date Time Y_Unit_Label Y_Dimension "
                                           "X_Unit_Label X_Dimension X0 Delta_X Notes ";
        if (!m_names.empty() && known.find(' ' + key + ' ') == npos && !key.starts_with("Test_") &&
            !key.starts_with("UUT_"))
            m_trace.unread.push_back({fmt::format("line {}", number), std::string(trimmed(line))});
        m_settings[key] = m_cells;
    }

    void readNames(Index number)
    {
        std::vector<std::string> names(m_cells.size() - (m_cells.back() == "Comment" ? 1 : 0));
        std::transform(m_cells.begin(), m_cells.begin() + std::ssize(names), names.begin(),
                       validText);
        if (names.size() < 2 || (!m_names.empty() && names != m_names))
            throw DecodeError(
                fmt::format("line {} names no channels, or others than those before it", number),
                "Save segments with other channels to a file of their own");
        m_names = std::move(names);
        m_values.resize(m_names.size());
    }

    [[nodiscard]] double valueOf(std::string_view cell, Index number) const
    {
        const std::optional<double> value = cell.empty() ? std::numeric_limits<double>::quiet_NaN()
                                                         : parseReal(cell, m_dialect.decimal);
        if (!value)
            throw DecodeError(fmt::format("line {} has '{}' where a number belongs", number,
                                          validText(cell.substr(0, 40))));
        return *value;
    }

    void readRow(Index number)
    {
        checkTableSize(std::ssize(m_names), std::ssize(m_comments));
        // Channels may differ in length, so a row may end early.
        m_cells.resize(std::max(m_cells.size(), m_names.size()));
        for (std::size_t i = 0; i < m_names.size(); ++i)
            m_values[i].push_back(valueOf(m_cells[i], number));
        if (m_cells[0].empty())
            m_values[0].back() =
                valueOf(setting("X0", 1), number) +
                static_cast<double>(m_rowsInSegment) * valueOf(setting("Delta_X", 1), number);
        ++m_rowsInSegment;
        m_comments.push_back(
            joined(std::vector<std::string>(m_cells.begin() + std::ssize(m_names), m_cells.end())));
    }

    Dialect m_dialect;
    Cells m_cells;
    std::map<std::string, Cells> m_settings; ///< The latest line of each, with its key.
    bool m_inSpecialBlock = false;
    Index m_rowsInSegment = 0;
    std::vector<std::string> m_names;
    std::vector<std::vector<double>> m_values;
    std::vector<std::string> m_comments;
    Trace m_trace;
};

} // namespace

Trace readLabView(const Input& source, const Options& options)
{
    const Input content = source.inMemory();
    std::string storage;
    std::string_view text = decodedText(asText(content.bytes()), options.encoding, storage);
    // LabVIEW ends every line, and a row may have fewer cells than the others.
    if (!text.ends_with('\n'))
        throwTruncated();
    LabViewReader reader(text.find("\nSeparator,Comma") == npos ? '\t' : ',');
    for (Index number = 1; !text.empty(); ++number)
        reader.readLine(takeLine(text), number);
    return reader.finish();
}

} // namespace deltascope::core
