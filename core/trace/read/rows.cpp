#include "core/trace/read/rows.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <ranges>

namespace deltascope::core {

namespace {

using Form = ColumnForm::Kind;

/// Whether a cell that is no value has a word in it, or is a rule of dashes or the like. Anything
/// else, such as "1.5e", is a damaged number.
bool isProse(std::string_view cell)
{
    const auto isLetter = [](unsigned char letter) {
        return letter > 127 || std::isalpha(letter) != 0;
    };
    const bool hasWord = !std::ranges::search_n(cell, 3, true, {}, isLetter).empty();
    const bool isRule = cell.size() > 1 && cell.find_first_not_of("-=_*+/\f ") == npos;
    return (hasWord || isRule) && !isFailedReading(cell) && !isSpreadsheetError(cell);
}

class ChunkParser {
public:
    ChunkParser(const Layout& layout, const ParsedColumns& table, Chunk& chunk)
        : m_layout(layout), m_table(table), m_chunk(chunk),
          m_plain(layout.skipped.empty() && std::ranges::all_of(layout.forms, [](ColumnForm form) {
                      return form.kind == Form::Numbers;
                  }))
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
            if (error != std::errc{} || std::signbit(value) || value >= leastWideInteger)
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
        if (commentSign(line, m_layout.dialect.separator) > 0 && !isRowOfWords(line)) {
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
        const bool fits = m_cells.size() >= m_layout.requiredCells && filled <= m_table.width();
        if (filled > 0 && isAside(line, fits)) {
            m_chunk.asides.push_back({line, m_line, m_chunk.rows,
                                      fits && !repeatsHeader(line) &&
                                          (m_table.width() == 1 || (hasValue() && !hasProse(1)))});
            return Row::None;
        }
        if (!fits)
            rejectWidth(filled);
        m_cells.resize(m_table.width());
        for (std::size_t column = 0; column < m_table.width(); ++column)
            store(column, m_cells[column]);
        return filled > 0 ? Row::Filled : Row::Empty;
    }

    [[nodiscard]] bool isText(std::string_view cell) const
    {
        return parseCell(cell, m_layout.dialect).kind == Cell::Kind::Text;
    }

    [[nodiscard]] bool hasValue() const
    {
        return std::ranges::any_of(
            m_cells, [&](std::string_view cell) { return !cell.empty() && !isText(cell); });
    }

    /// Whether there is prose where no words belong, from this column on.
    [[nodiscard]] bool hasProse(std::size_t from) const
    {
        for (std::size_t i = from; i < m_cells.size(); ++i) {
            if ((i >= m_table.width() || m_layout.forms[i].kind != Form::Words) &&
                isProse(m_cells[i]) && isText(m_cells[i]))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool repeatsHeader(std::string_view line) const
    {
        return std::ranges::count(m_layout.headerLines, trimmed(line), trimmed) > 0;
    }

    /// A word in the first column may start as a comment does: "#3,1.5".
    bool isRowOfWords(std::string_view line)
    {
        if (m_layout.forms[0].kind != Form::Words)
            return false;
        splitCells(line, m_layout.dialect.separator, m_cells);
        return m_cells.size() >= m_layout.requiredCells && hasValue() && !hasProse(1);
    }

    [[nodiscard]] bool isAside(std::string_view line, bool fits) const
    {
        if (repeatsHeader(line))
            return true;
        // Blanks split a sentence too, and it may start with any word or number.
        if (m_layout.dialect.separator == ' ' && !fits)
            return hasProse(0) || !hasValue();
        if (m_layout.forms[0].kind == Form::Words)
            return !fits && !hasValue();
        const auto first = std::ranges::find_if_not(m_cells, &std::string_view::empty);
        const bool amongWords = fits && m_layout.forms[first - m_cells.begin()].kind == Form::Words;
        return !amongWords && isProse(*first) && isText(*first) &&
               (first == m_cells.begin() || !hasValue());
    }

    void store(std::size_t column, std::string_view text)
    {
        const ColumnForm form = m_layout.forms[column];
        const std::span place(m_table.at(column, m_chunk.firstRow + m_chunk.rows), form.parts);
        if (form.kind == Form::Words) {
            ColumnText& words = m_chunk.texts[column];
            const std::uint32_t code = words.codes.codeOf(
                text.find("\"\"") == npos ? text : m_unquoted = withSingleQuotes(text));
            words.counts.resize(std::max<std::size_t>(words.counts.size(), code + 1));
            ++words.counts[code];
            place[0] = code;
            return;
        }
        const Cell cell = parseCell(text, m_layout.dialect);
        const auto own = static_cast<std::uint32_t>(column);
        const bool isVector = cell.kind == Cell::Kind::Vector;
        std::ranges::fill(place, static_cast<double>(cell.value));
        if (cell.kind == Cell::Kind::Text ||
            (cell.kind == Cell::Kind::Complex && form.kind != Form::Complex) ||
            (form.kind == Form::Vectors ? !text.empty() && (!isVector || cell.value != form.parts)
                                        : isVector) ||
            (cell.kind == Cell::Kind::Date && form.parts > 1))
            storeStray(column, text, place);
        else if (isVector)
            std::ranges::copy(parseVector(text), place.begin());
        else if (form.kind == Form::Complex)
            place[1] = cell.imaginary;
        else if (cell.kind == Cell::Kind::Date)
            m_chunk.dateCells.push_back({cell.date, text, m_line, m_chunk.rows, own});
        else if (cell.kind == Cell::Kind::Integer && cell.value.magnitude() >= leastWideInteger)
            m_chunk.wideCells.push_back({cell.value, m_chunk.rows, own});
    }

    void storeStray(std::size_t column, std::string_view text, std::span<double> place)
    {
        ColumnText& found = m_chunk.texts[column];
        if (found.strays.texts == 0) {
            found.firstStray = text;
            found.firstStrayLine = m_line;
        }
        found.strays.add(text, Cell());
        std::ranges::fill(place, std::numeric_limits<double>::quiet_NaN());
    }

    static std::string withSingleQuotes(std::string_view text)
    {
        std::string single;
        for (std::size_t i = 0; i < text.size(); i += text.substr(i).starts_with("\"\"") ? 2 : 1)
            single += text[i];
        return single;
    }

    [[noreturn]] void rejectWidth(std::size_t filled) const
    {
        if (m_layout.forms[0].kind != Form::Words && isText(m_cells[0]))
            rejectCell(m_cells[0], m_line, 1);
        throw DecodeError(fmt::format("line {} has {} where the table has {}", m_line,
                                      countText(static_cast<Index>(filled), "value"),
                                      countText(static_cast<Index>(m_table.width()), "column")),
                          filled < m_table.width() ? "If the file was cut short, write it again"
                                                   : "Correct the line or the header");
    }

    const Layout& m_layout;
    const ParsedColumns& m_table;
    Chunk& m_chunk;
    bool m_plain;
    Index m_line = 0;
    Cells m_cells;
    std::string m_unquoted;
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
Index pack(const ParsedColumns& table, std::vector<Chunk>& chunks)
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

} // namespace

void rejectCell(std::string_view cell, Index line, std::size_t column)
{
    constexpr std::size_t shown = 40;
    throw DecodeError(
        fmt::format("line {} has '{}' in column {}, which is not a number like the others there",
                    line, validText(cell.substr(0, shown)), column),
        "Correct or remove it. --decimal sets the decimal sign");
}

ParsedRows parseRows(const Layout& layout)
{
    std::vector<Chunk> chunks = chunksOf(layout.body);
    Index line = layout.firstLine;
    Index capacity = 0;
    for (Chunk& chunk : chunks) {
        chunk.firstLine = std::exchange(line, line + chunk.lines);
        // A row needs at least a byte for each column. That bound keeps many blank lines under a
        // wide header from claiming memory.
        const Index most = std::ssize(chunk.text) / static_cast<Index>(layout.requiredCells) + 2;
        chunk.firstRow = std::exchange(capacity, capacity + std::min(chunk.lines, most));
    }
    Index parts = 0;
    for (const ColumnForm& form : layout.forms)
        parts += form.parts;
    if (capacity > maxDecodedBytes / Index{sizeof(double)} / parts)
        throw DecodeError("its table would take more than 16 GiB", "Compare it in parts");
    ParsedColumns table(layout.forms, capacity);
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
    }
    // Spreadsheets write empty rows below a table.
    for (Chunk& chunk : std::views::reverse(chunks)) {
        chunk.rows = chunk.filledRows;
        if (chunk.rows > 0)
            break;
    }
    const Index rows = pack(table, chunks);
    return {std::move(table), std::move(chunks), rows};
}

} // namespace deltascope::core
