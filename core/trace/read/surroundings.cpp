#include "core/trace/read/surroundings.h"

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

enum class Content { Text, Time, Number };

Content contentOf(std::string_view cell, char separator)
{
    Cell::Kind kind = parseCell(cell, {separator, '.'}).kind;
    if (kind == Cell::Kind::Text)
        kind = parseCell(cell, {separator, ','}).kind;
    if (kind == Cell::Kind::Text)
        return Content::Text;
    return kind == Cell::Kind::Date || kind == Cell::Kind::Clock ? Content::Time : Content::Number;
}

/// Whether a line could be a row of a table: it has two numbers side by side, or it starts with a
/// number or a time. In settings each number follows its own label, as in "Run,7,Gain,2".
bool mayHoldSamples(const std::vector<Content>& contents, char separator)
{
    if (std::ranges::count(contents, Content::Number) == 0)
        return false;
    // Blanks split titles too, so there one number before words, as in "3 phase motor", is no row.
    const Index words = std::ranges::count(contents, Content::Text);
    const bool prose = separator == ' ' && words > 0;
    if (contents[0] != Content::Text)
        return !prose || std::ssize(contents) - words > 1;
    return std::ranges::adjacent_find(contents, [&](Content left, Content right) {
               return right == Content::Number && (prose ? left == right : left != Content::Text);
           }) != contents.end();
}

/// A row such as "####,1.5", which starts as a comment does.
bool isOverflowedRow(Cells cells, char separator)
{
    std::erase(cells, "");
    return cells.size() > 1 && isOverflowMark(cells[0]) &&
           std::ranges::all_of(cells, [&](std::string_view cell) {
               return isOverflowMark(cell) || isSpreadsheetError(cell) ||
                      contentOf(cell, separator) != Content::Text;
           });
}

std::string joinedCells(std::span<const std::string_view> cells, char separator)
{
    return validText(joined(std::vector<std::string>(cells.begin(), cells.end()),
                            separator == ' ' ? " " : ", "));
}

/// "Gain: 2" and "Gain = 2" are named after their key.
Attribute attributeOf(std::string_view text, std::string_view fallbackName)
{
    const std::size_t mark = std::min(text.find(": "), text.find('='));
    if (mark == npos || mark == 0)
        return {std::string(fallbackName), validText(text)};
    return {validText(trimmed(text.substr(0, mark))), validText(trimmed(text.substr(mark + 1)))};
}

void addCells(Cells cells, Index number, char separator, Surroundings& into)
{
    std::erase(cells, "");
    if (cells.empty())
        return;
    std::vector<Content> contents;
    for (const std::string_view cell : cells)
        contents.push_back(contentOf(cell, separator));
    const bool labelled = contents[0] == Content::Text;
    const std::string text = joinedCells(cells, separator);
    const bool isSetting = cells[0].ends_with(':') || text.find('=') != npos;
    if (!(labelled && isSetting) && mayHoldSamples(contents, separator))
        into.unread.push_back({fmt::format("line {}", number), text, labelled});

    if (labelled && !isSetting && cells.size() > 1 && separator != ' ')
        into.attributes.push_back(
            {validText(cells[0]), joinedCells(std::span(cells).subspan(1), separator)});
    else
        into.attributes.push_back(attributeOf(text, "title"));
}

} // namespace

void Surroundings::addLine(std::string_view line, Index number, char separator)
{
    const std::size_t sign = commentSign(line, separator);
    Cells cells;
    if (sign == 0 || line.find("###") != npos)
        splitCells(line, separator, cells);
    if (sign == 0)
        addCells(std::move(cells), number, separator, *this);
    else if (isOverflowedRow(cells, separator))
        unread.push_back({fmt::format("line {}", number), joinedCells(cells, separator)});
    else
        attributes.push_back(attributeOf(trimmed(line.substr(sign)), "comment"));
}

void Surroundings::addSettings(const Cells& cells, Index number, const Layout& layout)
{
    // Each run of marked columns is a setting of its own.
    const std::size_t end = std::min(cells.size(), layout.skipped.size());
    for (std::size_t column = 0; column < end; ++column) {
        Cells setting;
        for (; column < end && layout.skipped[column]; ++column) {
            if (!cells[column].empty())
                setting.push_back(cells[column]);
        }
        addCells(std::move(setting), number, layout.dialect.separator, *this);
    }
}

void Surroundings::append(Surroundings later)
{
    std::ranges::move(later.attributes, std::back_inserter(attributes));
    std::ranges::move(later.unread, std::back_inserter(unread));
}

Surroundings surroundingsAbove(std::string_view text, const Layout& layout)
{
    const char separator = layout.dialect.separator;
    Surroundings found;
    Cells cells;
    std::string_view rest(text.begin(), layout.body.begin());
    for (Index number = 1; !rest.empty(); ++number) {
        const std::string_view line = takeLine(rest);
        const auto holdsLine = [&](std::string_view header) {
            return line.begin() >= header.begin() && line.begin() < header.end();
        };
        if (std::ranges::none_of(layout.headerLines, holdsLine)) {
            found.addLine(line, number, separator);
            continue;
        }
        splitCells(line, separator, cells);
        found.addSettings(cells, number, layout);
        if (layout.unitsInDoubt && holdsLine(layout.headerLines.back())) {
            std::erase(cells, "");
            found.unread.push_back({fmt::format("line {}", number), joinedCells(cells, separator)});
        }
    }
    return found;
}

} // namespace deltascope::core
