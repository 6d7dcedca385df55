#include "core/trace/read/cells.h"

#include "core/base/error.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/trace.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <utility>

namespace deltascope::core {

namespace {

constexpr std::string_view digits = "0123456789";

/// The position of the quote that closes the one at the start of `text`.
std::size_t closingQuote(std::string_view text)
{
    std::size_t at = text.find('"', 1);
    while (at != npos && text.substr(at).starts_with("\"\""))
        at = text.find('"', at + 2);
    return at;
}

/// Just after the bracket that closes all that are open at `end`: that is `end` if none is, and
/// npos if the line ends first.
std::size_t afterBrackets(std::string_view line, std::size_t from, std::size_t end)
{
    Index depth = 0;
    for (std::size_t at = from; at < line.size(); ++at) {
        if (at >= end && depth <= 0)
            return at;
        depth += int{line[at] == '(' || line[at] == '['} - int{line[at] == ')' || line[at] == ']'};
    }
    return depth <= 0 ? line.size() : npos;
}

/// The length of a mark between thousands at the start of `text`, or 0.
std::size_t groupMark(std::string_view text, char decimal)
{
    for (const std::string_view mark :
         {decimal == '.' ? "," : ".", " ", "'", "\u2019", "\u00a0", "\u202f", "\u2009"}) {
        if (text.starts_with(mark))
            return mark.size();
    }
    return 0;
}

/// "1234.5" for "1,234.5". Empty unless the marks are where thousands put them.
std::string withoutGroups(std::string_view text, char decimal)
{
    const std::size_t first = text.find_first_of(digits);
    const std::size_t end = text.find_first_not_of(digits, first);
    if (end == npos || end - first > 3 || text[first] == '0')
        return {};
    std::string plain(text.substr(0, end));
    text.remove_prefix(end);
    while (const std::size_t mark = groupMark(text, decimal)) {
        text.remove_prefix(mark);
        if (std::min(text.find_first_not_of(digits), text.size()) != 3)
            return {};
        plain += text.substr(0, 3);
        text.remove_prefix(3);
    }
    return plain.size() > end ? plain.append(text) : std::string();
}

std::optional<Cell> parseNumber(std::string_view text, char decimal)
{
    if (const auto integer = parseInteger(text))
        return Cell{Cell::Kind::Integer, *integer};
    const auto real = parseReal(text, decimal);
    if (!real)
        return std::nullopt;
    // 9007199254740993.0 is an integer too, and a double would round it.
    const std::size_t point = text.find(decimal);
    if (std::abs(*real) >= 0x1p53 && point != npos &&
        text.find_first_not_of('0', point + 1) == npos) {
        if (const auto whole = parseInteger(text.substr(0, point)); whole && *whole != *real)
            return Cell{Cell::Kind::Integer, *whole};
    }
    return Cell{Cell::Kind::Real, *real};
}

/// LTspice's "(20dB,45°)", whose degree sign comes in any encoding.
std::optional<Cell> parsePolar(std::string_view text)
{
    const std::size_t middle = text.find("dB,");
    if (!text.starts_with('(') || !text.ends_with(')') || middle == npos)
        return std::nullopt;
    std::string_view angle = text.substr(middle + 3, text.size() - middle - 4);
    while (!angle.empty() && static_cast<unsigned char>(angle.back()) >= 0x80)
        angle.remove_suffix(1);
    const auto decibels = parseReal(text.substr(1, middle - 1));
    const auto degrees = parseReal(angle);
    if (!decibels || !degrees)
        return std::nullopt;
    const double magnitude = std::pow(10.0, *decibels / 20);
    const double phase = *degrees * std::numbers::pi / 180;
    return Cell{Cell::Kind::Complex, magnitude * std::cos(phase), magnitude * std::sin(phase)};
}

/// "re,im". A point or an exponent in both halves tells it from a decimal comma.
std::optional<Cell> parseCartesian(std::string_view text)
{
    const auto half = [](std::string_view part) {
        return part.find_first_of(".eEnN") == npos ? std::nullopt : parseReal(trimmed(part));
    };
    const std::size_t comma = text.find(',');
    const auto re = comma == npos ? std::nullopt : half(text.substr(0, comma));
    const auto im = re ? half(text.substr(comma + 1)) : std::nullopt;
    return im ? std::optional(Cell{Cell::Kind::Complex, *re, *im}) : std::nullopt;
}

} // namespace

void splitCells(std::string_view line, char separator, Cells& cells)
{
    cells.clear();
    const bool blanks = separator == ' ';
    if (blanks)
        line = trimmed(line);
    bool bracketed =
        (blanks || separator == ',') && (line.find(')') != npos || line.find(']') != npos);
    while (std::ssize(cells) <= maxColumns + 1) {
        line.remove_prefix(std::min(line.find_first_not_of(blanks ? " \t" : " "), line.size()));
        const std::size_t closed = line.starts_with('"') ? closingQuote(line) : npos;
        const std::size_t from = closed == npos ? 0 : closed;
        const auto endFrom = [&](std::size_t at) {
            return blanks ? line.find_first_of(" \t", at) : line.find(separator, at);
        };
        std::size_t end = endFrom(from);
        for (std::size_t scanned = from; bracketed && end != npos && scanned < end;) {
            scanned = afterBrackets(line, scanned, end);
            bracketed = scanned != npos;
            end = bracketed ? endFrom(scanned) : end;
        }
        const std::string_view cell = trimmed(line.substr(0, end));
        const bool quoted = closed != npos && cell.size() == closed + 1;
        cells.push_back(quoted ? trimmed(cell.substr(1, closed - 1)) : cell);
        if (end == npos)
            return;
        line.remove_prefix(end + 1);
    }
    throw DecodeError(fmt::format("a line has more than {} columns", countText(maxColumns)),
                      "Put each sample on a line of its own, or split the table");
}

Cell parseCell(std::string_view text, Dialect dialect)
{
    if (text.empty())
        return {Cell::Kind::Empty, std::numeric_limits<double>::quiet_NaN()};
    if (const auto number = parseNumber(text, dialect.decimal))
        return *number;
    if (const auto complex = dialect.separator == '\t' ? parseCartesian(text) : std::nullopt)
        return *complex;
    if (const auto complex = parsePolar(text))
        return *complex;
    if (const auto date = parseWrittenDate(text))
        return {Cell::Kind::Date, 0, 0, *date};
    if (const auto seconds = parseClock(text))
        return {Cell::Kind::Clock, *seconds};
    if (const std::size_t count = parseVector(text).size())
        return {Cell::Kind::Vector, static_cast<Exact>(count)};
    if (const auto number = parseNumber(withoutGroups(text, dialect.decimal), dialect.decimal))
        return *number;
    const std::string word = folded(text);
    if (word == "true" || word == "false")
        return {Cell::Kind::Integer, word == "true" ? 1.0 : 0.0};
    return {};
}

std::vector<double> parseVector(std::string_view text)
{
    constexpr std::string_view between = "()[], ;\t";
    if (text.find_first_of("([") != 0 || !(text.ends_with(')') || text.ends_with(']')))
        return {};
    std::vector<double> numbers;
    for (std::size_t at = text.find_first_not_of(between); at != npos;) {
        const std::size_t end = text.find_first_of(between, at);
        const auto number = parseNumber(text.substr(at, end - at), '.');
        if (!number || (number->kind == Cell::Kind::Integer &&
                        static_cast<double>(number->value) != number->value))
            return {};
        numbers.push_back(static_cast<double>(number->value));
        at = text.find_first_not_of(between, end);
    }
    return numbers.size() > 1 ? numbers : std::vector<double>();
}

void CellCensus::add(std::string_view text, const Cell& cell, Index times)
{
    if (cell.kind == Cell::Kind::Text) {
        texts += times;
        words += isFailedReading(text) || isSpreadsheetError(text) ? 0 : times;
    } else if (!cell.value.isNan()) {
        numbers += times;
        fractions += cell.value != cell.value.floor() ? times : 0;
    }
}

void CellCensus::add(const CellCensus& other)
{
    numbers += other.numbers;
    fractions += other.fractions;
    texts += other.texts;
    words += other.words;
}

bool CellCensus::holdsWords(bool isFirstColumn) const
{
    return (texts > 0 && numbers == 0) || words > 2 * numbers ||
           (words > 1 && fractions == 0 && !isFirstColumn);
}

bool isSpreadsheetError(std::string_view text)
{
    const std::string_view word = text.substr(0, text.find_first_of(",;\t |\r"));
    const bool shouts = word.find_first_of("abcdefghijklmnopqrstuvwxyz") == npos && word.size() > 2;
    return word.starts_with('#') && shouts &&
           (word.ends_with('!') || word.ends_with('?') || word.starts_with("#N/") || word == "#NV");
}

bool isFailedReading(std::string_view text)
{
    constexpr std::string_view words =
        "|err|error|fail|failed|fault|invalid|missing|none|null|ol|"
        "over|overflow|overload|overrange|ovf|ovld|timeout|undefined|";
    return words.find('|' + folded(text) + '|') != npos ||
           (!text.empty() && text.find_first_not_of("*?") == npos);
}

std::size_t commentSign(std::string_view line, char separator)
{
    const std::size_t first = std::min(line.find_first_not_of(' '), line.size());
    line.remove_prefix(first);
    if (isSpreadsheetError(line))
        return 0;
    if (line.starts_with("//"))
        return first + 2;
    const bool found = line.starts_with('#') || line.starts_with('%') || line.starts_with('!') ||
                       (line.starts_with(';') && separator != ';');
    return found ? first + 1 : 0;
}

std::string_view takeLine(std::string_view& text)
{
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::optional<std::string> withWholeRecords(std::string_view text)
{
    // A stray quote must not swallow a table, nor be followed far.
    constexpr Index mostBreaks = 20;
    constexpr std::size_t longestCell = 4096;
    const auto isEdge = [&](std::size_t at) {
        return at >= text.size() || std::string_view(",;\t|\r\n").find(text[at]) != npos;
    };
    std::string joined;
    std::size_t copied = 0;
    Index owedBreaks = 0;
    const auto copyUpTo = [&](std::size_t end) {
        const std::size_t start = joined.size();
        joined += text.substr(copied, end - copied);
        if (const std::size_t feed = joined.find('\n', start); feed != npos)
            joined.insert(feed, std::exchange(owedBreaks, 0), '\n');
    };
    for (std::size_t open = text.find('"'); open != npos; open = text.find('"', open + 1)) {
        const std::size_t length =
            open == 0 || isEdge(open - 1) ? closingQuote(text.substr(open, longestCell)) : npos;
        if (length == npos || !isEdge(open + length + 1))
            continue;
        const std::string_view cell = text.substr(open, length);
        if (const Index breaks = std::ranges::count(cell, '\n');
            breaks > 0 && breaks <= mostBreaks) {
            copyUpTo(open);
            for (const char letter : cell)
                joined.append(letter == '\r' ? 0 : 1, letter == '\n' ? breakInCell : letter);
            owedBreaks += breaks;
            copied = open + length;
        }
        open += length;
    }
    if (copied == 0)
        return std::nullopt;
    copyUpTo(text.size());
    return joined;
}

void checkLength(std::string_view line, Index number)
{
    if (std::ssize(line) > maxLineBytes)
        throw DecodeError(fmt::format("line {} is longer than {} MiB", number, maxLineBytes >> 20),
                          "Put each sample on a line of its own, or give --raw for binary samples");
}

} // namespace deltascope::core
