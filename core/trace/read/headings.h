#pragma once

#include "core/trace/read/head.h"
#include "core/trace/read/layout.h"

namespace deltascope::core {

/// Whether a first column with this name or unit is an axis.
[[nodiscard]] bool isAxisHeading(std::string_view name, std::string_view unit = {});

/// A header's cells, as many as `width` if they can be split that way: blank-separated names may
/// hold blanks themselves.
[[nodiscard]] Cells headerCells(const HeadLine& line, char separator, std::size_t width);

/// Whether a cell is a known unit, anything in brackets, or the dash that stands for no unit.
[[nodiscard]] bool isUnitCell(std::string_view cell);

/// Whether `lower` gives the units of the names in `upper`.
[[nodiscard]] bool isUnitRow(const Cells& upper, const Cells& lower);

/// Splits "Time (s)" into name and unit, and takes units from `units`, which may be empty.
[[nodiscard]] std::vector<Heading> headingsOf(const Cells& names, const Cells& units);

/// Takes the cells that give a time base out of a header and its unit row.
[[nodiscard]] std::optional<TimeBase> takeTimeBase(Cells& names, Cells& units);

/// With U+FFFD in place of bytes that are not UTF-8.
[[nodiscard]] std::string validText(std::string_view text);

} // namespace deltascope::core
