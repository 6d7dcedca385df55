#include "core/trace/read/head.h"

#include "core/base/error.h"
#include "core/base/units.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

using Kind = Cell::Kind;

/// As takeLine(), but a header's quoted cells may run over line breaks.
std::string_view takeRecord(std::string_view& text, Index& number)
{
    const auto isOpen = [](std::string_view line) {
        return std::ranges::count(line, '"') % 2 != 0;
    };
    const std::string_view line = takeLine(text);
    checkLength(line, ++number);
    const std::size_t quote = line.rfind('"');
    if (!isOpen(line) || (quote > 0 && line.find_last_of(",;\t", quote) != quote - 1))
        return line;
    std::string_view rest = text;
    for (Index joined = 1;; ++joined) {
        const std::string_view next = takeLine(rest);
        if (next.find('"') == npos)
            return line;
        if (isOpen(next)) {
            text = rest;
            number += joined;
            return {line.begin(), next.end()};
        }
    }
}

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
        const Index first = number + 1;
        HeadLine line = classify(takeRecord(text, number), first, separator);
        if (line.cells.empty())
            continue;
        rows = line.isData() ? rows + 1 : 0;
        values += std::ssize(line.cells);
        head.lines.push_back(std::move(line));
    }
    head.skipped = findSettings(head.lines);
    for (HeadLine& line : head.lines)
        line.drop(head.skipped);
    std::erase_if(head.lines, [](const HeadLine& line) { return line.cells.empty(); });
    return head;
}

/// How well a separator fits: the number of rows of data, and where there are none the number of
/// values. With the second, a table with text in every row gets an error about the right cell.
std::pair<std::size_t, std::size_t> scoreOf(const Head& head,
                                            Index lastLine = std::numeric_limits<Index>::max())
{
    std::pair<std::size_t, std::size_t> score;
    for (const HeadLine& line : head.lines) {
        if (line.number > lastLine)
            break;
        score.first += line.isData() ? 1 : 0;
        score.second += line.comment ? 0 : line.values();
    }
    score.second = score.first > 0 ? 0 : score.second;
    return score;
}

/// Whether the separator occurs in lines of values, and not only in titles.
bool separatesValues(const Head& head)
{
    const bool hasData = scoreOf(head).first > 0;
    return std::ranges::any_of(head.lines, [&](const HeadLine& line) {
        return (hasData ? line.isData() : line.values() > 0) &&
               trimmed(line.text).find(head.separator) != npos;
    });
}

} // namespace

bool HeadLine::isValue(std::size_t cell) const
{
    return cell < kinds.size() && kinds[cell] != Kind::Text && kinds[cell] != Kind::Empty;
}

bool HeadLine::isText(std::size_t cell) const
{
    return cell < kinds.size() && kinds[cell] == Kind::Text;
}

std::size_t HeadLine::values() const
{
    return kinds.size() - std::ranges::count(kinds, Kind::Text) -
           std::ranges::count(kinds, Kind::Empty);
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
        if ((separator == noSeparator || separatesValues(head)) &&
            (!best || scoreOf(head, lastLine) > scoreOf(*best)))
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
