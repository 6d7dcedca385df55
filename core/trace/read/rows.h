#pragma once

#include "core/trace/read/surroundings.h"
#include "core/trace/words.h"

/// The rows of a text file, on their way from lines to signals.
namespace deltascope::core {

/// From here on a double no longer holds every integer.
inline constexpr double leastWideInteger = 0x1p53;

/// An integer that is too long for the double in its place.
struct WideCell {
    Exact value = 0;
    Index row = 0; ///< Within its chunk.
    std::uint32_t column = 0;
};

struct DateCell {
    WrittenDate date;
    std::string_view text;
    Index line = 0;
    Index row = 0; ///< Within its chunk.
    std::uint32_t column = 0;
};

/// The text that one chunk has in one column.
struct ColumnText {
    WordCodes codes;           ///< In a column of words, whose doubles are these codes.
    std::vector<Index> counts; ///< For each code.
    CellCensus strays;         ///< In any other column, whose doubles are then NaN.
    std::string_view firstStray;
    Index firstStrayLine = 0;
};

/// A line in or below the table that is no row, such as "Run 2 of 3" or a closing sentence.
struct Aside {
    std::string_view text;
    Index line = 0;
    Index rowsBefore = 0;      ///< Within its chunk.
    bool looksLikeRow = false; ///< But for its first cell, as "Mean,1.5" does.
};

/// Whole lines that one thread parses.
struct Chunk {
    std::string_view text;
    Index lines = 0;
    Index firstLine = 0;
    Index firstRow = 0;
    Index rows = 0;
    Index filledRows = 0; ///< Up to the last row that has any cell.
    std::vector<WideCell> wideCells;
    std::vector<DateCell> dateCells;
    std::map<std::size_t, ColumnText> texts; ///< By column.
    std::vector<Aside> asides;
    Surroundings surroundings;
    std::exception_ptr error;
};

/// The parsed doubles, column after column.
class ParsedColumns {
public:
    ParsedColumns(std::span<const ColumnForm> forms, Index capacity)
    {
        Index doubles = 0;
        for (const ColumnForm& form : forms) {
            m_columns.push_back({doubles, form.parts});
            doubles += capacity * m_columns.back().parts;
        }
        m_buffer.reshape({doubles * Index{sizeof(double)}, 1});
        m_values = reinterpret_cast<double*>(m_buffer.view().data);
    }

    [[nodiscard]] std::size_t width() const { return m_columns.size(); }
    [[nodiscard]] double* at(std::size_t column, Index row) const
    {
        return m_values + m_columns[column].start + row * m_columns[column].parts;
    }
    [[nodiscard]] Index offsetOf(std::size_t column) const
    {
        return m_columns[column].start * Index{sizeof(double)};
    }
    /// at() stays valid as long as the source lives.
    [[nodiscard]] Input release() { return {{}, std::move(m_buffer)}; }

private:
    struct Column {
        Index start = 0;
        Index parts = 1;
    };

    std::vector<Column> m_columns;
    Input::Buffer m_buffer;
    double* m_values = nullptr;
};

struct ParsedRows {
    ParsedColumns table;
    std::vector<Chunk> chunks;
    Index rows = 0;
};

/// Parses the body on all threads. Throws DecodeError for the first line of a wrong width.
[[nodiscard]] ParsedRows parseRows(const Layout& layout);

/// The signals of the layout's body, named as its header says. Whatever else is among the rows is
/// added to `surroundings`, and what was assumed to `notes`. Throws DecodeError.
[[nodiscard]] std::vector<Signal> readColumns(Layout layout, DateOrder order,
                                              Surroundings& surroundings,
                                              std::vector<std::string>& notes);

/// Throws DecodeError. Lines and columns count from 1.
[[noreturn]] void rejectCell(std::string_view cell, Index line, std::size_t column);

} // namespace deltascope::core
