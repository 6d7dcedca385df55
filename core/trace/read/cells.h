#pragma once

#include "core/trace/samples.h"

/// Lines of text as cells, and cells as values.
namespace deltascope::core {

inline constexpr std::size_t npos = std::string_view::npos;

/// The separator of a single column.
inline constexpr char noSeparator = '\n';

struct Dialect {
    char separator = ','; ///< A blank stands for any run of blanks and tabs.
    char decimal = '.';
};

using Cells = std::vector<std::string_view>;

/// Replaces `cells` with those of `line`, trimmed and without the quotes around them.
void splitCells(std::string_view line, char separator, Cells& cells);

struct Cell {
    enum class Kind { Empty, Real, Integer, Date, Complex, Text };

    Kind kind = Kind::Text;
    Exact value = 0; ///< NaN if empty. For a date, nanoseconds since 1970.
    double imaginary = 0;
};

[[nodiscard]] Cell parseCell(std::string_view text, Dialect dialect);

/// Such as #DIV/0!, which stands for a value although it starts as a comment does.
[[nodiscard]] bool isSpreadsheetError(std::string_view text);

/// Such as ####, which a spreadsheet shows for a number that is too wide for its column.
[[nodiscard]] inline bool isOverflowMark(std::string_view text)
{
    return text.size() > 2 && text.find_first_not_of('#') == npos;
}

/// A word such as ERR or OVLD, which loggers write in place of a value.
[[nodiscard]] bool isFailedReading(std::string_view text);

/// The length of the sign that makes `line` a comment, blanks before it included; 0 if it is none.
[[nodiscard]] std::size_t commentSign(std::string_view line, char separator);

/// Removes the first line from `text` and returns it, without its line feed.
[[nodiscard]] std::string_view takeLine(std::string_view& text);

/// Throws DecodeError for a line beyond maxLineBytes. Lines count from 1.
void checkLength(std::string_view line, Index number);

} // namespace deltascope::core
