#include "core/trace/read/surroundings.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/base/text.h"
#include "core/trace/read/headings.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <ranges>

namespace deltascope::core {

namespace {

/// From here on a double no longer holds every integer.
constexpr double wide = 0x1p53;

/// A date, or an integer that is too long for the double in its place.
struct WideCell {
    Exact value = 0;
    Index row = 0; ///< Within its chunk.
    std::uint32_t column = 0;
    bool date = false;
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
    Surroundings surroundings;
    std::exception_ptr error;
};

/// The parsed doubles, column after column.
class Table {
public:
    Table(const std::vector<bool>& complex, Index capacity)
    {
        Index doubles = 0;
        for (const bool twoParts : complex) {
            m_columns.push_back({doubles, twoParts ? 2 : 1});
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

class ChunkParser {
public:
    ChunkParser(const Layout& layout, const Table& table, Chunk& chunk)
        : m_layout(layout), m_table(table), m_chunk(chunk),
          m_plain(layout.skipped.empty() && std::ranges::count(layout.complex, true) == 0)
    {
    }

    void run()
    {
        std::string_view rest = m_chunk.text;
        for (m_line = m_chunk.firstLine; !rest.empty(); ++m_line) {
            const std::string_view line = takeLine(rest);
            checkLength(line, m_line);
            const Row row = m_plain && parsePlain(line) ? Row::Filled : parseAny(line);
            m_chunk.rows += row == Row::None ? 0 : 1;
            if (row == Row::Filled)
                m_chunk.filledRows = m_chunk.rows;
        }
    }

private:
    /// A comment or a blank line is no row. An empty one has its cells, but nothing in them.
    enum class Row { None, Empty, Filled };

    /// Nearly all lines hold nothing but ordinary numbers. Returns false for any other.
    bool parsePlain(std::string_view line)
    {
        const char separator = m_layout.dialect.separator;
        const fast_float::parse_options options(fast_float::chars_format::general,
                                                m_layout.dialect.decimal);
        if (separator == options.decimal_point || line.size() + 1 < m_table.width())
            return false;
        const char* at = line.begin();
        const char* const end = line.end();
        const Index row = m_chunk.firstRow + m_chunk.rows;
        for (std::size_t column = 0; column < m_table.width(); ++column) {
            if (column > 0 && (at == end || *at != separator))
                return false;
            at += column > 0 ? 1 : 0;
            while (at != end && *at == ' ')
                ++at;
            if (at == end)
                return false;
            // The sign is taken without a branch, which noisy data would often mispredict.
            const std::uint64_t negative = *at == '-';
            at += negative + (*at == '+');
            double value = 0;
            const auto [next, error] = fast_float::from_chars_advanced(at, end, value, options);
            if (error != std::errc{} || std::signbit(value) || value >= wide)
                return false;
            *m_table.at(column, row) =
                std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | negative << 63);
            at = next;
        }
        return std::all_of(at, end,
                           [&](char c) { return c == separator || c == '\r' || c == ' '; });
    }

    Row parseAny(std::string_view line)
    {
        if (commentSign(line, m_layout.dialect.separator) > 0) {
            m_chunk.surroundings.addLine(line, m_line, m_layout.dialect.separator);
            // In a single column, an overflow mark cannot be told from a rule.
            if (m_table.width() == 1 && isOverflowMark(trimmed(line)))
                m_chunk.surroundings.unread.push_back(
                    {fmt::format("line {}", m_line), std::string(trimmed(line))});
            return Row::None;
        }
        splitCells(line, m_layout.dialect.separator, m_cells);
        m_chunk.surroundings.addSettings(m_cells, m_line, m_layout);
        for (std::size_t i = std::min(m_cells.size(), m_layout.skipped.size()); i-- > 0;) {
            if (m_layout.skipped[i])
                m_cells.erase(m_cells.begin() + i);
        }
        std::size_t filled = m_cells.size();
        while (filled > 0 && m_cells[filled - 1].empty())
            --filled;
        const bool hasCells = m_cells.size() > 1 || line.find('"') != npos;
        if (filled == 0 && (!hasCells || m_cells.size() < m_table.width()))
            return Row::None;
        if (m_cells.size() < m_table.width() || filled > m_table.width())
            rejectWidth(filled);
        for (std::size_t column = 0; column < m_table.width(); ++column)
            store(column, parseCell(m_cells[column], m_layout.dialect));
        return filled > 0 ? Row::Filled : Row::Empty;
    }

    void store(std::size_t column, const Cell& cell)
    {
        const bool complex = m_layout.complex[column];
        if (cell.kind == Cell::Kind::Text || (cell.kind == Cell::Kind::Complex && !complex))
            rejectCell(column);
        double* const place = m_table.at(column, m_chunk.firstRow + m_chunk.rows);
        place[0] = static_cast<double>(cell.value);
        const bool date = cell.kind == Cell::Kind::Date;
        if (complex)
            place[1] = cell.imaginary;
        else if (date || (cell.kind == Cell::Kind::Integer && std::abs(cell.value) >= wide))
            m_chunk.wideCells.push_back(
                {cell.value, m_chunk.rows, static_cast<std::uint32_t>(column), date});
    }

    [[noreturn]] void rejectCell(std::size_t column) const
    {
        constexpr std::size_t shown = 40;
        throw DecodeError(fmt::format("line {} has '{}' in column {}, which is not a number",
                                      m_line, validText(m_cells[column].substr(0, shown)),
                                      column + 1),
                          "Correct or remove it. Dates must be as in 2025-03-01 10:00:00, and "
                          "--decimal sets the decimal sign");
    }

    [[noreturn]] void rejectWidth(std::size_t filled) const
    {
        if (parseCell(m_cells[0], m_layout.dialect).kind == Cell::Kind::Text)
            rejectCell(0);
        throw DecodeError(fmt::format("line {} has {} where the table has {}", m_line,
                                      countText(static_cast<Index>(filled), "value"),
                                      countText(static_cast<Index>(m_table.width()), "column")),
                          filled < m_table.width() ? "If the file was cut short, write it again"
                                                   : "Correct the line or the header");
    }

    const Layout& m_layout;
    const Table& m_table;
    Chunk& m_chunk;
    bool m_plain;
    Index m_line = 0;
    Cells m_cells;
};

Index linesIn(std::string_view text)
{
    Index lines = text.ends_with('\n') ? 0 : 1;
    // Counted in pieces of under 256 bytes, so that the count is a byte too and the loop
    // vectorises.
    for (constexpr std::size_t piece = 240; !text.empty();) {
        const std::size_t size = std::min(piece, text.size());
        std::uint8_t count = 0;
#pragma omp simd reduction(+ : count)
        for (std::size_t i = 0; i < size; ++i)
            count += text[i] == '\n' ? 1 : 0;
        lines += count;
        text.remove_prefix(size);
    }
    return lines;
}

std::vector<Chunk> chunksOf(std::string_view body)
{
    constexpr std::size_t chunkBytes = std::size_t{1} << 19;
    std::vector<Chunk> chunks;
    while (!body.empty()) {
        const std::size_t size = std::min(body.find('\n', chunkBytes), body.size() - 1) + 1;
        chunks.emplace_back().text = body.substr(0, size);
        body.remove_prefix(size);
    }
    parallelFor(std::ssize(chunks),
                [&](Index index) { chunks[index].lines = linesIn(chunks[index].text); });
    return chunks;
}

/// Closes the gaps that blank lines and comments have left, and returns the number of rows.
Index pack(const Table& table, std::vector<Chunk>& chunks)
{
    Index rows = 0;
    for (Chunk& chunk : chunks) {
        for (std::size_t column = 0; rows != chunk.firstRow && column < table.width(); ++column)
            std::copy(table.at(column, chunk.firstRow),
                      table.at(column, chunk.firstRow + chunk.rows), table.at(column, rows));
        chunk.firstRow = std::exchange(rows, rows + chunk.rows);
    }
    return rows;
}

/// A summary of a column's wide cells, from which its type is chosen.
struct WideColumn {
    Index cells = 0;
    Index dates = 0;
    bool negative = false;
    Exact greatest = 0;
    bool rounded = false; ///< A double changes one of them.
    bool integers = false;
    std::vector<Exact> exact; ///< All its values, if it stays doubles and one of them is rounded.
};

/// Turns the doubles of a column into 64-bit integers if they all are whole, and returns its type.
SignalType settleType(std::span<double> values, WideColumn& column, std::size_t number)
{
    if (column.dates > 0 && column.dates < std::ssize(values))
        throw DecodeError(fmt::format("column {} has dates in some rows only", number),
                          "Give every row of it a value of one kind");
    Index large = 0;
    for (const double value : values) {
        if (!std::isfinite(value) || value != std::trunc(value))
            return TypeTag<double>{};
        large += std::abs(value) >= wide ? 1 : 0;
        column.negative |= value < 0;
    }
    const bool fitsSigned = column.greatest < 0x1p63;
    if ((!fitsSigned && column.negative) || (column.dates == 0 && large > column.cells))
        return TypeTag<double>{};
    column.integers = true;
    for (double& value : values)
        value =
            std::bit_cast<double>(std::abs(value) < wide ? static_cast<std::int64_t>(value) : 0);
    return fitsSigned ? SignalType(TypeTag<std::int64_t>{}) : TypeTag<std::uint64_t>{};
}

std::vector<Signal> signalsOf(Table& table, const Layout& layout, std::vector<Chunk>& chunks)
{
    const Index rows = pack(table, chunks);
    std::vector<WideColumn> columns(table.width());
    for (const Chunk& chunk : chunks) {
        for (const WideCell& cell : chunk.wideCells) {
            WideColumn& column = columns[cell.column];
            ++column.cells;
            column.dates += cell.date ? 1 : 0;
            column.greatest = std::max(column.greatest, cell.value);
            column.rounded |= static_cast<double>(cell.value) != cell.value;
        }
    }
    const Input source = table.release();
    std::vector<Signal> signals;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        SignalType type = TypeTag<double>{};
        if (layout.complex[i])
            type = TypeTag<kernels::Complex<double>>{};
        else if (columns[i].cells > 0)
            type = settleType(std::span(table.at(i, 0), rows), columns[i], i + 1);
        if (columns[i].rounded && !columns[i].integers)
            columns[i].exact.assign(table.at(i, 0), table.at(i, rows));
        signals.push_back(
            {{}, {}, {source, {type, table.offsetOf(i), rows}}, columns[i].dates > 0});
    }
    for (const Chunk& chunk : chunks) {
        for (const WideCell& cell : chunk.wideCells) {
            const auto bits = static_cast<std::uint64_t>(std::abs(cell.value));
            if (columns[cell.column].integers)
                *table.at(cell.column, chunk.firstRow + cell.row) =
                    std::bit_cast<double>(cell.value < 0 ? -bits : bits);
            else if (columns[cell.column].rounded)
                columns[cell.column].exact[chunk.firstRow + cell.row] = cell.value;
        }
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i].exact.empty())
            signals[i].samples = Samples::exactly(columns[i].exact);
    }
    return signals;
}

} // namespace

std::vector<Signal> parseRows(const Layout& layout, Surroundings& surroundings)
{
    std::vector<Chunk> chunks = chunksOf(layout.body);
    Index line = layout.firstLine;
    Index capacity = 0;
    for (Chunk& chunk : chunks) {
        chunk.firstLine = std::exchange(line, line + chunk.lines);
        // A row needs at least a byte for each column. That bound keeps many blank lines under a
        // wide header from claiming memory.
        const Index most = std::ssize(chunk.text) / std::ssize(layout.columns) + 2;
        chunk.firstRow = std::exchange(capacity, capacity + std::min(chunk.lines, most));
    }
    Table table(layout.complex, capacity);
    parallelFor(std::ssize(chunks), [&](Index index) {
        // Each thread works on a copy, since neighbours in the list share a cache line.
        Chunk chunk = chunks[index];
        try {
            ChunkParser(layout, table, chunk).run();
        } catch (const DecodeError&) {
            chunk.error = std::current_exception();
        }
        chunks[index] = std::move(chunk);
    });
    for (Chunk& chunk : chunks) {
        if (chunk.error)
            std::rethrow_exception(chunk.error);
        surroundings.append(std::move(chunk.surroundings));
    }
    // Spreadsheets write empty rows below a table.
    for (Chunk& chunk : std::views::reverse(chunks)) {
        chunk.rows = chunk.filledRows;
        if (chunk.rows > 0)
            break;
    }
    return signalsOf(table, layout, chunks);
}

} // namespace deltascope::core
