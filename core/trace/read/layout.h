#pragma once

#include "core/model/options.h"
#include "core/trace/read/cells.h"

namespace deltascope::core {

struct Heading {
    std::string name; ///< Empty if the file gives none.
    std::string unit;
};

/// What the cells of a column hold.
struct ColumnForm {
    enum class Kind { Numbers, Clocks, Complex, Vectors, Words };

    Kind kind = Kind::Numbers;
    Index parts = 1; ///< The numbers in each cell.
};

/// An axis that the header gives as start + row * increment.
struct TimeBase {
    double start = 0;
    double increment = 0;
    bool indexed = false; ///< The first column counts the rows.
};

/// Where the table of a text file is, and what its header says.
struct Layout {
    Dialect dialect;
    std::string_view body;     ///< From the first row of data to the end.
    Index firstLine = 1;       ///< The number of the body's first line.
    std::vector<bool> skipped; ///< Cells of each line that are settings, not columns.
    std::vector<Heading> columns;
    std::vector<ColumnForm> forms; ///< For each column, as far as the first rows show.
    /// The columns after these have no numbers, so a row may end early.
    std::size_t requiredCells = 0;
    bool named = false;
    /// The names, and then the units if they have a line.
    std::vector<std::string_view> headerLines;
    std::optional<Index> doubtfulHeader; ///< See Trace::doubtfulHeader.
    bool unitsInDoubt = false; ///< The line of units has no known unit, so it may be a failed row.
    std::optional<TimeBase> timeBase;
    std::vector<std::string> notes;
};

/// Throws DecodeError if there is no table, or if it can be read in two ways.
[[nodiscard]] Layout findLayout(std::string_view text, Decimal decimal);

} // namespace deltascope::core
