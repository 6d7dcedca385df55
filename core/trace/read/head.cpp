#include "core/trace/read/head.h"

#include "core/base/error.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <map>
#include <tuple>

namespace deltascope::core {

namespace {

using Kind = Cell::Kind;

HeadLine classify(std::string_view text, Index number, char separator)
{
    const std::size_t sign = commentSign(text, separator);
    HeadLine line{text, number, sign > 0, {}, {}};
    splitCells(text.substr(sign), separator, line.cells);
    for (const std::string_view cell : line.cells) {
        const Kind kind = parseCell(cell, {separator, '.'}).kind;
        line.kinds.push_back(kind == Kind::Text ? parseCell(cell, {separator, ','}).kind : kind);
    }
    line.drop({});
    return line;
}

/// Instruments may write settings, an empty column and then the table on the same lines, and do so
/// again further right for each channel.
std::vector<bool> findSettings(const std::vector<HeadLine>& lines)
{
    const auto fromEnd = std::find_if(lines.rbegin(), lines.rend(), [](const HeadLine& line) {
        return !line.comment && line.values() > 1;
    });
    if (fromEnd == lines.rend() || fromEnd->isValue(0))
        return {};
    const std::size_t gap =
        std::find(fromEnd->kinds.begin() + 1, fromEnd->kinds.end(), Kind::Empty) -
        fromEnd->kinds.begin();
    if (gap == fromEnd->kinds.size())
        return {};
    std::size_t start = gap;
    while (start < fromEnd->kinds.size() && !fromEnd->isValue(start))
        ++start;

    const HeadLine* labelled = nullptr;
    for (const HeadLine& line : lines) {
        if (line.comment || !line.isValue(start))
            continue;
        if (line.isValue(0) || line.isValue(start - 1))
            return {};
        if (!labelled && line.isText(0))
            labelled = &line;
    }
    if (!labelled)
        return {};
    std::vector<bool> skipped(labelled->cells.size());
    for (std::size_t column = 0; column + start < skipped.size(); ++column) {
        if (labelled->cells[column] == labelled->cells[0])
            std::fill_n(skipped.begin() + column, start, true);
    }
    return skipped;
}

/// Of the runs of lines that start with a value, or else with a word, the one with the most values.
/// Only a line without any value ends a run.
std::vector<HeadLine*> richestRun(std::span<HeadLine> lines, bool startsWithValue)
{
    std::vector<HeadLine*> richest;
    std::vector<HeadLine*> run;
    std::size_t most = 0;
    std::size_t values = 0;
    const auto endRun = [&] {
        if (values > 0 && values >= most) {
            most = values;
            richest = run;
        }
        run.clear();
        values = 0;
    };
    for (HeadLine& line : lines) {
        if (!line.comment && line.values() == 0) {
            endRun();
        } else if (!line.comment && line.startsWithValue() == startsWithValue) {
            run.push_back(&line);
            values += line.values();
        }
    }
    endRun();
    return richest;
}

std::size_t valuesIn(std::span<HeadLine* const> lines)
{
    std::size_t values = 0;
    for (const HeadLine* line : lines)
        values += line->values();
    return values;
}

std::size_t commonestWidth(std::span<HeadLine* const> lines)
{
    std::map<std::size_t, int> counts;
    std::size_t commonest = 0;
    for (const HeadLine* line : lines) {
        if (++counts[line->cells.size()] >= counts[commonest])
            commonest = line->cells.size();
    }
    return commonest;
}

/// Marks the text in columns of words, so that their rows count as data. Rows that start with a
/// word look like settings, so they are the table only if no other rows follow them.
void markWords(Head& head)
{
    std::vector<HeadLine*> rows = richestRun(head.lines, true);
    const std::span<HeadLine> below =
        rows.empty() ? head.lines : std::span(head.lines).subspan(rows.back() - head.lines.data());
    const std::vector<HeadLine*> labelled = richestRun(below, false);
    const bool startsWithWord = valuesIn(labelled) > valuesIn(rows);
    if (startsWithWord)
        rows = labelled;
    const std::size_t width = commonestWidth(rows);
    if (startsWithWord) {
        std::erase_if(rows, [&](const HeadLine* row) {
            return row->cells.size() > width && head.separator == ' ';
        });
        // Without a header, a sentence or a lone setting would pass for such a table.
        const bool headed = rows[0] != head.lines.data() && rows[0][-1].cells.size() >= width &&
                            rows[0][-1].values() == 0;
        if (!headed && (head.separator == ' ' || rows.size() < 2))
            return;
    }
    std::vector<HeadLine> sample;
    sample.reserve(rows.size());
    for (const HeadLine* row : rows)
        sample.push_back(*row);
    std::vector<CellCensus> census = censusOf(sample, head.separator);
    census.resize(head.separator == ' ' ? width : census.size());
    for (HeadLine& line : head.lines) {
        const bool isRow =
            startsWithWord ? &line >= rows[0] && line.values() > 0 : line.startsWithValue();
        for (std::size_t i = 0; isRow && i < std::min(census.size(), line.kinds.size()); ++i) {
            // Between blanks, such a cell shows that the line has another separator.
            const bool isSplit =
                head.separator == ' ' && line.cells[i].find_first_of(",;|") != npos;
            if (line.isText(i) && !isSplit && census[i].holdsWords(i == 0))
                line.kinds[i] = Kind::Word;
        }
    }
}

/// Splits lines at `separator` until enough rows in a run show that the table has begun.
Head headWith(std::string_view text, char separator)
{
    constexpr Index enoughRows = 64;
    constexpr Index enoughValues = 20'000;
    constexpr Index mostLines = 5000;
    constexpr std::size_t mostBytes = std::size_t{64} << 20;
    Head head{separator, {}, {}};
    const std::size_t size = text.size();
    Index number = 0;
    Index rows = 0;
    Index values = 0;
    while (!text.empty() && rows < enoughRows && (rows < 4 || values < enoughValues) &&
           std::ssize(head.lines) < mostLines && size - text.size() < mostBytes) {
        const std::string_view next = takeLine(text);
        checkLength(next, ++number);
        HeadLine line = classify(next, number, separator);
        if (line.cells.empty())
            continue;
        // Between blanks, a line of prose may start with a number too.
        const bool isRow = line.isData() || (!line.comment && line.startsWithValue() &&
                                             (separator != ' ' || rows == 0 ||
                                              line.cells.size() == head.lines.back().cells.size()));
        rows = isRow ? rows + 1 : 0;
        values += std::ssize(line.cells);
        head.lines.push_back(std::move(line));
    }
    head.skipped = findSettings(head.lines);
    for (HeadLine& line : head.lines)
        line.drop(head.skipped);
    std::erase_if(head.lines, [](const HeadLine& line) { return line.cells.empty(); });
    markWords(head);
    return head;
}

/// How well a separator fits. Each member counts only where those before it are equal.
struct Fit {
    std::size_t plainRows = 0; ///< Rows of data without words.
    std::size_t rows = 0;
    bool headed = false; ///< The line above the rows has as many cells as they have.
    /// Of the cells of the rows. Without rows, it is the number of values, so that a damaged table
    /// gets an error about the right cell.
    double shareOfValues = 0;

    [[nodiscard]] bool beats(const Fit& other) const
    {
        return std::tie(plainRows, rows, headed, shareOfValues) >
               std::tie(other.plainRows, other.rows, other.headed, other.shareOfValues);
    }
};

Fit fitOf(const Head& head, Index lastLine = std::numeric_limits<Index>::max())
{
    Fit fit;
    double values = 0;
    double words = 0;
    double valuesAnywhere = 0;
    for (const HeadLine& line : head.lines) {
        if (line.number > lastLine)
            break;
        valuesAnywhere += line.comment ? 0 : line.values();
        if (!line.isData())
            continue;
        const auto own = std::ranges::count(line.kinds, Kind::Word);
        if (fit.rows++ == 0 && own > 0 && &line != head.lines.data())
            fit.headed = (&line - 1)->cells.size() == line.cells.size();
        fit.plainRows += own == 0 ? 1 : 0;
        values += line.values();
        words += own;
    }
    fit.shareOfValues = fit.rows > 0 ? values / (values + words) : valuesAnywhere;
    return fit;
}

/// Whether the separator occurs in lines of values, and not only in titles.
bool separatesValues(const Head& head)
{
    const bool hasData = fitOf(head).rows > 0;
    return std::ranges::any_of(head.lines, [&](const HeadLine& line) {
        return (hasData ? line.isData() : line.values() > 0) &&
               trimmed(line.text).find(head.separator) != npos;
    });
}

} // namespace

bool HeadLine::isValue(std::size_t cell) const
{
    return cell < kinds.size() && kinds[cell] != Kind::Text && kinds[cell] != Kind::Word &&
           kinds[cell] != Kind::Empty;
}

bool HeadLine::isText(std::size_t cell) const
{
    return cell < kinds.size() && kinds[cell] == Kind::Text;
}

std::size_t HeadLine::values() const
{
    return kinds.size() - std::ranges::count(kinds, Kind::Text) -
           std::ranges::count(kinds, Kind::Word) - std::ranges::count(kinds, Kind::Empty);
}

bool HeadLine::startsWithValue() const
{
    return isValue(std::ranges::find_if(kinds, [](Kind kind) { return kind != Kind::Empty; }) -
                   kinds.begin());
}

bool HeadLine::isData() const
{
    return !comment && !cells.empty() && std::ranges::count(kinds, Kind::Text) == 0;
}

void HeadLine::drop(const std::vector<bool>& skipped)
{
    std::size_t kept = 0;
    std::size_t filled = 0;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (cell < skipped.size() && skipped[cell])
            continue;
        cells[kept] = cells[cell];
        kinds[kept] = kinds[cell];
        filled = cells[kept++].empty() ? filled : kept;
    }
    cells.resize(filled);
    kinds.resize(filled);
}

std::vector<CellCensus> censusOf(std::span<const HeadLine> lines, char separator)
{
    std::vector<CellCensus> census;
    for (const HeadLine& line : lines) {
        if (line.comment || line.values() == 0)
            continue;
        census.resize(std::max(census.size(), line.cells.size()));
        for (std::size_t i = 0; i < line.cells.size(); ++i) {
            const Cell cell = line.isValue(i) || line.cells[i].empty()
                                  ? parseCell(line.cells[i], {separator, '.'})
                                  : Cell();
            const bool hasComma = cell.kind == Kind::Text && line.isValue(i);
            census[i].add(line.cells[i],
                          hasComma ? parseCell(line.cells[i], {separator, ','}) : cell);
        }
    }
    return census;
}

Head readHead(std::string_view text, Decimal decimal)
{
    const std::string_view top = text.substr(0, std::size_t{1} << 20);
    std::optional<Head> best;
    // Of separators that do equally well the earlier wins.
    for (const char separator : {'\t', ';', ',', '|', ' ', noSeparator}) {
        // With decimal commas, a comma separates only cells that are quoted.
        const bool ruledOut =
            separator == ',' && decimal == Decimal::Comma && top.find('"') == npos;
        if (ruledOut || (separator != noSeparator && top.find(separator) == npos))
            continue;
        Head head = headWith(text, separator);
        // A head that ends early has found its table, so a longer one must not win by its length.
        const Index lastLine = best && !best->lines.empty() ? best->lines.back().number : 0;
        Fit fit = fitOf(head, lastLine);
        // Blanks also cut a date from its time, and finding more values that way proves nothing.
        if (separator == ' ' && fit.rows > 0)
            fit.shareOfValues = 0;
        if ((separator == noSeparator || separatesValues(head)) &&
            (!best || fit.beats(fitOf(*best))))
            best = std::move(head);
    }
    return std::move(*best);
}

char findDecimalSign(std::string_view body, Index line, char separator)
{
    if (body.find(separator == ',' ? '"' : ',') == npos)
        return '.';
    Cells cells;
    std::string doubt;
    for (; !body.empty(); ++line) {
        const std::string_view text = takeLine(body);
        if (text.find_first_of(".,") == npos || commentSign(text, separator) > 0)
            continue;
        splitCells(text, separator, cells);
        for (const std::string_view cell : cells) {
            const Cell point = parseCell(cell, {separator, '.'});
            const Cell comma = parseCell(cell, {separator, ','});
            if ((point.kind == Kind::Text) != (comma.kind == Kind::Text))
                return point.kind == Kind::Text ? ',' : '.';
            if (doubt.empty() && point.kind != comma.kind && cell.find(',') != npos)
                doubt = fmt::format("the comma of '{}' in line {} may be a decimal sign or mark "
                                    "thousands",
                                    cell, line);
        }
    }
    if (!doubt.empty() && separator != ';')
        throw DecodeError(doubt, "Give --decimal comma or --decimal point");
    return doubt.empty() ? '.' : ',';
}

} // namespace deltascope::core
