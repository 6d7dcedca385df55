#include "core/trace/read/layout.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/trace.h"

#include <fmt/core.h>

#include <map>

namespace deltascope::core {

namespace {

using Lines = std::span<const HeadLine>;
using Kind = Cell::Kind;

/// The most common number of cells in rows of data.
std::size_t usualWidth(Lines lines)
{
    std::map<std::size_t, int> counts;
    std::size_t usual = 0;
    for (const HeadLine& line : lines) {
        if (line.isData() && ++counts[line.cells.size()] >= counts[usual])
            usual = line.cells.size();
    }
    return usual;
}

/// A row such as "ERR,ERR" or "OVLD,1.5". One column may well be called "error", but not "ERR".
bool isFailedRow(const HeadLine& line)
{
    const auto failures = std::ranges::count_if(line.cells, isFailedReading);
    const auto texts = std::ranges::count(line.kinds, Kind::Text);
    const auto shouts = [](std::string_view cell) {
        return std::ranges::none_of(cell,
                                    [](char letter) { return letter >= 'a' && letter <= 'z'; });
    };
    if (line.comment || failures == 0 || failures < texts)
        return false;
    return line.values() > 0 || std::ranges::all_of(line.cells, shouts) ||
           std::ranges::count(line.cells, line.cells[0]) > 1;
}

/// Text in every cell, or the name of an axis before numbered channels.
bool looksLikeHeader(const HeadLine& line)
{
    if (std::ranges::any_of(line.cells, isSpreadsheetError) || isFailedRow(line))
        return false;
    return line.values() == 0 || (line.isText(0) && isAxisHeading(line.cells[0]));
}

enum class Damaged { No, Yes, IfPreviousIs };

/// Whether the last line `above` the rows, which holds text, is itself a row with a bad value. The
/// table then starts there and the value is reported, where taking the line for a setting would
/// leave its samples uncompared. `header` is the nearest line that looks like a header, if any.
Damaged isDamagedRow(Lines above, const HeadLine* header, std::size_t width, char separator)
{
    const auto yesIf = [](bool damaged) { return damaged ? Damaged::Yes : Damaged::No; };
    const HeadLine& line = above.back();
    if (std::ranges::any_of(line.cells, isSpreadsheetError) ||
        (isFailedRow(line) && (line.cells.size() == width || &line - 1 == header)))
        return Damaged::Yes;
    if (line.cells.size() != width) {
        // A row may have a remark after its values. With one column split at blanks, that cannot be
        // told from a title that starts with a number.
        const bool remarked = line.values() >= width && (width > 1 || separator != ' ');
        const bool headed = header && !header->comment && header->cells.size() >= width &&
                            header->cells.size() >= line.cells.size() && separator != ' ';
        return yesIf(line.isValue(0) && (remarked || headed));
    }
    if (line.isValue(0))
        return Damaged::Yes;
    if (above.size() == 1)
        return yesIf(std::ranges::count(line.kinds, Kind::Real) > 0 && separator != ' ');
    if (header && header->cells.size() == width &&
        (isAxisHeading(header->cells[0]) || (header == &line - 1 && !header->comment)))
        return Damaged::Yes;
    return line.values() > 1 ? Damaged::IfPreviousIs : Damaged::No;
}

/// Where the table starts, given the lines `above` its first sound row.
std::size_t firstDamagedRow(Lines above, std::size_t width, char separator)
{
    const auto nearest = std::find_if(above.rbegin(), above.rend(), [&](const HeadLine& line) {
        return looksLikeHeader(line) && (!line.comment || line.cells.size() == width);
    });
    const HeadLine* header = nearest == above.rend() ? nullptr : &*nearest;
    std::size_t first = above.size();
    for (bool pastComment = false; !above.empty(); above = above.first(above.size() - 1)) {
        const HeadLine& line = above.back();
        // A comment often parts the settings from the rows, so a line above a comment is taken for
        // a row only if it starts with a value.
        if (&line == header || (pastComment && !line.comment && !line.isValue(0)))
            break;
        pastComment |= line.comment;
        if (line.comment)
            continue;
        const Damaged damaged = isDamagedRow(above, header, width, separator);
        if (damaged == Damaged::No)
            break;
        if (damaged == Damaged::Yes)
            first = above.size() - 1;
    }
    return first;
}

/// Refuses a second table among the titles. A few numbers there are left to Surroundings.
void checkTitles(Lines titles, const HeadLine& firstRow)
{
    constexpr std::size_t mostValues = 3;
    std::size_t values = 0;
    for (const HeadLine& line : titles)
        values += line.isData() ? line.values() : 0;
    if (values > mostValues && std::ranges::count_if(titles, &HeadLine::isData) > 1)
        throw DecodeError(fmt::format("it holds two tables, from line {} and from line {}",
                                      std::ranges::find_if(titles, &HeadLine::isData)->number,
                                      firstRow.number),
                          "Save each to a file of its own, or start the first one's lines with #");
}

/// The index of the first row of the table.
std::size_t findFirstRow(Lines lines, char separator)
{
    const std::size_t width = usualWidth(lines);
    if (width == 0) {
        const auto mixed = std::ranges::find_if(lines, [](const HeadLine& line) {
            return !line.comment && !looksLikeHeader(line) &&
                   2 * line.values() >= line.cells.size();
        });
        if (mixed == lines.end())
            throw DecodeError("it holds no rows of numbers",
                              "Check the step that writes it. For text that is not UTF-8 give "
                              "--encoding, and for binary samples --raw");
        return mixed - lines.begin();
    }
    std::size_t first = std::ranges::find_if(lines, &HeadLine::isData) - lines.begin();
    // A lone number or date among the titles is no row if a header follows it.
    bool headed = false;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const bool fits = lines[i].cells.size() >= width;
        if (lines[i].isData() && (fits || headed)) {
            first = headed ? i : first;
            break;
        }
        headed |= fits && !lines[i].comment && looksLikeHeader(lines[i]);
    }
    checkTitles(lines.first(first), lines[first]);
    return firstDamagedRow(lines.first(first), width, separator);
}

bool isRule(const HeadLine& line)
{
    return line.text.find_first_not_of("-=_*#+|,; \t\r") == std::string_view::npos;
}

/// A comment or a sentence that holds neither names nor units.
bool isRemark(const HeadLine& line, const HeadLine* previous, std::size_t width, char separator)
{
    const bool underHeader = previous && !previous->comment && previous->cells.size() == width &&
                             isAxisHeading(previous->cells[0]);
    if (!line.comment)
        return underHeader && width > 1 && line.cells.size() == 1 &&
               line.cells[0].find(": ") != npos;
    if (headerCells(line, separator, width).size() != width || !looksLikeHeader(line))
        return true;
    return underHeader && !isUnitRow({""}, line.cells);
}

/// Whether the line above the rows, whose names would be `cells`, is more than a title or a
/// setting.
bool isHeader(const HeadLine& line, const Cells& cells, std::size_t width, char separator)
{
    const std::size_t names = cells.size();
    // As in "Input: bench".
    if (names == 2 && cells[0].ends_with(':') && !cells[1].ends_with(':'))
        return false;
    // Blanks split titles too, so there only a header that starts with an axis may have a spare
    // name.
    if (separator == ' ')
        return (names == width ||
                (names == width + 1 && isAxisHeading(cells[0]) && !line.comment)) &&
               looksLikeHeader(line);
    if (names == width)
        return looksLikeHeader(line) || std::ranges::count(line.kinds, Kind::Real) == 0;
    // The last columns may be empty, or else the rows are wrong and will be reported.
    return line.values() == 0 && (names > width || (names > 1 && isAxisHeading(line.cells[0])));
}

struct Header {
    Cells names;
    Cells units;
    std::optional<TimeBase> timeBase;
    std::vector<std::string_view> lines{};
    std::optional<Index> doubtfulLine{};
};

Header findHeader(Lines above, std::size_t width, char separator)
{
    std::vector<const HeadLine*> nearest;
    for (auto line = above.rbegin(); line != above.rend() && nearest.size() < 2; ++line) {
        const HeadLine* previous = line + 1 == above.rend() ? nullptr : &line[1];
        if (!isRule(*line) && !isRemark(*line, previous, width, separator))
            nearest.push_back(&*line);
    }
    if (nearest.empty())
        return {};
    Header header{headerCells(*nearest[0], separator, width), {}, {}};
    if (nearest.size() > 1) {
        Header two{headerCells(*nearest[1], separator, width), header.names, {}};
        two.timeBase = takeTimeBase(two.names, two.units);
        const bool names =
            two.names.size() >= std::max(width, two.units.size()) && looksLikeHeader(*nearest[1]);
        two.lines = {nearest[1]->text, nearest[0]->text};
        if (two.timeBase || (names && isUnitRow(two.names, two.units)))
            return two;
    }
    header.lines = {nearest[0]->text};
    // Under another line that could name the columns, or with numbers in it, it may be a row.
    const bool underNames =
        nearest.size() > 1 && nearest[1]->cells.size() == width && looksLikeHeader(*nearest[1]);
    if (!nearest[0]->comment && !isAxisHeading(header.names[0]) &&
        (underNames || nearest[0]->values() > 0))
        header.doubtfulLine = nearest[0]->number;
    header.timeBase = takeTimeBase(header.names, header.units);
    return isHeader(*nearest[0], header.names, width, separator) ? header : Header{};
}

/// Without a header, 1,234 may be one number or two. Refuses rows where either is likely, and
/// notes the choice for the others.
void checkLoneComma(Lines rows, Layout& layout)
{
    bool thousands = true;
    bool leadingZero = false;
    for (const HeadLine& row : rows) {
        if (row.comment)
            continue;
        if (parseCell(trimmed(row.text), {noSeparator, ','}).kind == Kind::Text)
            return;
        const std::string_view second = row.cells.size() == 2 ? row.cells[1] : "";
        thousands &= second.size() == 3;
        leadingZero |= second.empty() || (second.size() > 1 && second[0] == '0');
    }
    if (thousands || leadingZero)
        throw DecodeError(fmt::format("'{}' in line {} may be one number or two",
                                      trimmed(rows[0].text), rows[0].number),
                          "Give --decimal comma for one, or --decimal point for two");
    layout.notes.emplace_back("its comma is taken to separate two columns; if it is a decimal "
                              "sign, give --decimal comma");
}

/// A header of one name over rows such as 1,5 shows that their comma is a decimal sign.
bool isOneColumn(Lines above, Lines rows)
{
    const auto isOneNumber = [](const HeadLine& row) {
        return row.comment || parseCell(trimmed(row.text), {noSeparator, ','}).kind != Kind::Text;
    };
    return !above.empty() && !above.back().comment && above.back().cells.size() == 1 &&
           std::ranges::all_of(rows, isOneNumber);
}

/// Fills in the number of columns if no header gives it, and the form of each.
void findForms(Lines rows, Layout& layout)
{
    constexpr std::size_t mostSpareNames = 16;
    for (const HeadLine& row : rows) {
        if (!layout.named && (row.isData() || &row == rows.data()))
            layout.columns.resize(std::max(layout.columns.size(), row.cells.size()));
    }
    const std::size_t width = layout.columns.size();
    std::vector<CellCensus> census = censusOf(rows, layout.dialect.separator);
    census.resize(width);
    layout.forms.resize(width);
    for (const HeadLine& row : rows) {
        for (std::size_t i = 0; row.isData() && i < std::min(row.cells.size(), width); ++i) {
            if (row.kinds[i] == Kind::Complex)
                layout.forms[i] = {ColumnForm::Kind::Complex, 2};
            else if (row.kinds[i] == Kind::Vector)
                layout.forms[i] = {ColumnForm::Kind::Vectors,
                                   std::ssize(parseVector(row.cells[i]))};
            else if (row.kinds[i] == Kind::Clock && layout.forms[i].parts == 1)
                layout.forms[i].kind = ColumnForm::Kind::Clocks;
        }
    }
    layout.requiredCells = width - std::min(width - 1, mostSpareNames);
    Index signals = 0;
    for (std::size_t i = 0; i < width; ++i) {
        if (census[i].holdsWords(i == 0))
            layout.forms[i] = {ColumnForm::Kind::Words};
        else if (census[i].numbers > 0)
            layout.requiredCells = std::max(layout.requiredCells, i + 1);
        signals += layout.forms[i].kind == ColumnForm::Kind::Vectors ? layout.forms[i].parts : 1;
    }
    if (signals > maxColumns)
        throw DecodeError(fmt::format("it has more than {} columns", countText(maxColumns)),
                          "Split the table");
}

} // namespace

Layout findLayout(std::string_view text, Decimal decimal)
{
    const Head head = readHead(text, decimal);
    const std::size_t first = findFirstRow(head.lines, head.separator);
    const Lines above = Lines(head.lines).first(first);
    const Lines rows = Lines(head.lines).subspan(first);
    const bool loneComma = head.separator == ',' && decimal == Decimal::Auto;
    if (loneComma && isOneColumn(above, rows) && text.find('"') == std::string_view::npos) {
        Layout column = findLayout(text, Decimal::Comma);
        column.notes.emplace_back("its comma is taken for a decimal sign; if it separates two "
                                  "columns, give --decimal point");
        return column;
    }

    Layout layout;
    layout.body = {rows[0].text.begin(), text.end()};
    layout.firstLine = rows[0].number;
    layout.skipped = head.skipped;
    layout.dialect = {head.separator, decimal == Decimal::Comma ? ',' : '.'};
    if (decimal == Decimal::Auto)
        layout.dialect.decimal = findDecimalSign(layout.body, layout.firstLine, head.separator);

    const std::size_t usual = usualWidth(rows);
    const Header header =
        findHeader(above, usual > 0 ? usual : rows[0].cells.size(), head.separator);
    layout.named = !header.names.empty();
    layout.timeBase = header.timeBase;
    layout.headerLines = header.lines;
    layout.doubtfulHeader = header.doubtfulLine;
    layout.unitsInDoubt = header.lines.size() > 1 && !header.timeBase &&
                          std::ranges::none_of(header.units, isUnitCell);
    layout.columns = headingsOf(header.names, header.units);
    if (loneComma && !layout.named)
        checkLoneComma(rows, layout);
    findForms(rows, layout);
    return layout;
}

} // namespace deltascope::core
