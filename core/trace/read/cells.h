#pragma once

#include "core/base/dates.h"
#include "core/trace/samples.h"

/// Lines of text as cells, and cells as values.
namespace deltascope::core {

inline constexpr std::size_t npos = std::string_view::npos;

/// The separator of a single column.
inline constexpr char noSeparator = '\n';

/// What withWholeRecords() puts for a line break between quotes.
inline constexpr char breakInCell = '\v';

struct Dialect {
    char separator = ','; ///< A blank stands for any run of blanks and tabs.
    char decimal = '.';
};

using Cells = std::vector<std::string_view>;

/// Replaces `cells` with those of `line`, trimmed and without the quotes around them. A comma or
/// a blank between brackets, as in der(w,1), splits nothing.
void splitCells(std::string_view line, char separator, Cells& cells);

struct Cell {
    /// parseCell() gives no Word: that is Text which is known to stand in a column of words.
    enum class Kind { Empty, Real, Integer, Date, Clock, Complex, Vector, Word, Text };

    Kind kind = Kind::Text;
    Exact value = 0; ///< NaN if empty. Seconds for a clock, and how many numbers a vector has.
    double imaginary = 0;
    WrittenDate date{};
};

/// The numbers in brackets such as "((1 2) (3 4))" or "[1, 2]". Empty for any other text.
[[nodiscard]] std::vector<double> parseVector(std::string_view text);

/// What the cells of a column hold, which decides whether it is a signal of words.
struct CellCensus {
    Index numbers = 0;
    Index fractions = 0; ///< Of the numbers.
    Index texts = 0;
    Index words = 0; ///< The texts that do not stand for a failed reading.

    void add(std::string_view text, const Cell& cell, Index times = 1);
    void add(const CellCensus& other);
    /// Text beside fractions is a damaged number, unless it is far more common. Beside whole
    /// numbers it is a state, as a gear is, except in the column that may be the axis.
    [[nodiscard]] bool holdsWords(bool isFirstColumn) const;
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

/// The text with each record on one line, or nothing if no quoted cell runs over a line break.
/// Blank lines follow such a record, so that later lines keep their numbers.
[[nodiscard]] std::optional<std::string> withWholeRecords(std::string_view text);

/// Throws DecodeError for a line beyond maxLineBytes. Lines count from 1.
void checkLength(std::string_view line, Index number);

} // namespace deltascope::core
