#pragma once

#include "core/model/options.h"
#include "core/trace/read/cells.h"

namespace deltascope::core {

/// A line near the top of a file that is not blank.
struct HeadLine {
    std::string_view text; ///< In the file, with its comment sign.
    Index number = 0;      ///< From 1.
    bool comment = false;
    Cells cells;                   ///< Without the comment sign, and without empty ones at the end.
    std::vector<Cell::Kind> kinds; ///< Of each cell, under whichever decimal sign gives a number.

    [[nodiscard]] bool isValue(std::size_t cell) const;
    [[nodiscard]] bool isText(std::size_t cell) const;
    [[nodiscard]] std::size_t values() const;
    /// Its first cell that is not empty is a value.
    [[nodiscard]] bool startsWithValue() const;
    /// It holds values, and no text but in columns of words.
    [[nodiscard]] bool isData() const;
    /// Leaves out the cells of the columns that are marked.
    void drop(const std::vector<bool>& skipped);
};

/// The top of a file, in which its table is looked for.
struct Head {
    char separator = ',';
    std::vector<HeadLine> lines;
    std::vector<bool> skipped; ///< Columns of settings beside the table. No line has their cells.
};

/// Of each column, in those of `lines` that hold a value.
[[nodiscard]] std::vector<CellCensus> censusOf(std::span<const HeadLine> lines, char separator);

/// Splits the first lines at whichever separator gives the most numbers. Throws DecodeError.
[[nodiscard]] Head readHead(std::string_view text, Decimal decimal);

/// The decimal sign of the rows in `body`, whose first line has the number `line`. Throws
/// DecodeError if nothing but commas before three digits could tell.
[[nodiscard]] char findDecimalSign(std::string_view body, Index line, char separator);

} // namespace deltascope::core
