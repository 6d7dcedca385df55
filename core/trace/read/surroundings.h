#pragma once

#include "core/trace/read/layout.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// What a text file holds besides its table: titles, comments, and settings above the rows or
/// beside them. All of it is kept, so that none of it can change unseen.
struct Surroundings {
    std::vector<Attribute> attributes;
    std::vector<UnreadPart> unread; ///< The lines that may hold samples.

    /// Adds a whole line that is neither a row nor the header. Lines count from 1.
    void addLine(std::string_view line, Index number, char separator);
    /// Adds those of a line's cells that Layout::skipped marks.
    void addSettings(const Cells& cells, Index number, const Layout& layout);
    void append(Surroundings later);
};

/// Of the lines of `text` before the layout's body.
[[nodiscard]] Surroundings surroundingsAbove(std::string_view text, const Layout& layout);

} // namespace deltascope::core
