#include "core/image/layout/gaps.h"

namespace deltascope::core::layout {

namespace {

/// The gaps of one image.
class GapReader {
public:
    GapReader(const Matcher& matcher, const Tiling& tiling, Change::Kind kind)
        : m_matcher(matcher), m_tiling(tiling), m_inserted(kind == Change::Kind::Inserted),
          m_sheet(m_inserted ? matcher.test() : matcher.reference())
    {
    }

    void addAll(std::vector<Change>& changes) const
    {
        const Area& gaps = m_inserted ? m_tiling.onlyInTest : m_tiling.onlyInReference;
        Area content;
        for (const Rect gap : gaps) {
            const bool rows = consistsOfRows(gap);
            // Rows of a table that trade places leave their equal frames where they were.
            if (!pushesPage(rows) && m_matcher.isUnchanged(gap))
                continue;
            if (!isPlain(gap, true) && !isPlain(gap, false))
                content.push_back(contentOf(gap, rows));
            else if (isSpacing(gap, rows))
                changes.push_back(changeOf(gap, rows, true));
        }
        for (Rect& box : content)
            takeInEdits(box, changes);
        joinAll(content, belongTogether,
                [](Rect& box, Rect other) { box = boundingBox(box, other); });
        for (const Rect box : content) {
            // However narrow the content of some new rows is, it is no new column.
            const auto around =
                std::ranges::find(gaps, box, [&](Rect gap) { return intersection(gap, box); });
            changes.push_back(
                changeOf(box, consistsOfRows(around == gaps.end() ? box : *around), false));
        }
    }

private:
    [[nodiscard]] bool consistsOfRows(Rect gap) const
    {
        const Rect page = m_sheet.bounds();
        return gap.width == page.width || (gap.height != page.height && gap.width >= gap.height);
    }

    /// The column of a gap of rows, or the row of a gap of columns.
    static Rect crossLine(Rect gap, bool rows, Index number)
    {
        return rows ? Rect{gap.x + number, gap.y, 1, gap.height}
                    : Rect{gap.x, gap.y + number, gap.width, 1};
    }

    /// Whether the line only continues the colour before or after it.
    [[nodiscard]] bool isStretched(Rect line, bool rows) const
    {
        const auto continues = [&](Edge edge) {
            const Rect next = beyond(line, edge, 1);
            return meet(next, m_sheet.bounds()) &&
                   m_matcher.looksFilled(m_sheet, line, {next.x, next.y});
        };
        return continues(rows ? Edge::Top : Edge::Left) ||
               continues(rows ? Edge::Bottom : Edge::Right) ||
               (m_matcher.isMasked({line.x, line.y}) && isAllMasked(line));
    }

    [[nodiscard]] bool isAllMasked(Rect box) const
    {
        for (Index y = box.y; y < bottomOf(box); ++y) {
            for (Index x = box.x; x < rightOf(box); ++x) {
                if (!m_matcher.isMasked({x, y}))
                    return false;
            }
        }
        return true;
    }

    /// Whether the gap holds only background. Lines that run through it, such as a card's border,
    /// may continue, but a bar that grew is no background: where the gap differs from the other
    /// image, its colour must be a common one.
    [[nodiscard]] bool isPlain(Rect gap, bool rows) const
    {
        constexpr Index thinnestBackground = 8;
        const Index length = rows ? gap.width : gap.height;
        for (Index number = 0; number < length; ++number) {
            if (!isStretched(crossLine(gap, rows, number), rows))
                return false;
        }
        if (m_matcher.isUnchanged(gap) || m_sheet.isUniform(gap))
            return true;
        for (Index start = 0, end = 0; start < length; start = end) {
            const Rect first = crossLine(gap, rows, start);
            Rect stripe = first;
            for (end = start + 1;
                 end < length &&
                 m_matcher.looksFilled(m_sheet, crossLine(gap, rows, end), {first.x, first.y});
                 ++end)
                stripe = boundingBox(stripe, crossLine(gap, rows, end));
            if ((end - start) * thinnestBackground < length && start > 0 && end < length &&
                end - start > 2 && !m_matcher.isUnchanged(stripe))
                return false;
        }
        return true;
    }

    /// Without the background at its ends, such as a sidebar beside a new row.
    [[nodiscard]] Rect contentOf(Rect gap, bool rows) const
    {
        const std::array ends =
            rows ? std::array{Edge::Left, Edge::Right} : std::array{Edge::Top, Edge::Bottom};
        const Rect content = trimmed(gap, ends, [&](Rect line) { return isStretched(line, rows); });
        return isEmpty(content) ? gap : content;
    }

    [[nodiscard]] bool endsPage(Rect gap, bool rows) const
    {
        return !meet(beyond(gap, rows ? Edge::Bottom : Edge::Right, 1), m_sheet.bounds());
    }

    [[nodiscard]] bool pushesPage(bool rows) const
    {
        return std::ranges::any_of(m_tiling.blocks, [&](const Block& block) {
            return (rows ? block.shift.y : block.shift.x) != 0 && reachesFarEdge(m_matcher, block);
        });
    }

    [[nodiscard]] bool isSpacing(Rect gap, bool rows) const
    {
        const Rect page = m_sheet.bounds();
        const bool spansPage = rows ? 2 * gap.width >= page.width : 2 * gap.height >= page.height;
        if (!endsPage(gap, rows))
            return spansPage && pushesPage(rows);
        return !pushesPage(rows) && !meet(gap, rectOf(m_matcher.evidence().size()));
    }

    /// Whether they touch, and nearly fill a box.
    static bool belongTogether(Rect a, Rect b)
    {
        return meet(grown(a, 1), b) && looseness(a, b) <= 2.5;
    }

    void takeInEdits(Rect& box, std::vector<Change>& changes) const
    {
        const Sheet& other = m_inserted ? m_matcher.reference() : m_matcher.test();
        std::erase_if(changes, [&](const Change& change) {
            const auto [here, there] = m_inserted ? std::pair(change.test, change.reference)
                                                  : std::pair(change.reference, change.test);
            const bool belongs = change.kind == Change::Kind::Changed &&
                                 belongTogether(box, here) && other.isUniform(there);
            box = belongs ? boundingBox(box, here) : box;
            return belongs;
        });
    }

    /// The line in the other image at which the gap would lie: just after what comes before it.
    [[nodiscard]] Rect placeOpposite(Rect gap, bool rows) const
    {
        const Rect before = beyond(gap, rows ? Edge::Top : Edge::Left, 1);
        const Point middle{before.x + before.width / 2, before.y + before.height / 2};
        Rect place =
            extended(gap, rows ? Edge::Bottom : Edge::Right, rows ? -gap.height : -gap.width);
        for (const Block& block : m_tiling.blocks) {
            if (contains(m_inserted ? block.box : block.source(), middle))
                place = moved(place, m_inserted ? opposite(block.shift) : block.shift);
        }
        const Rect other = m_inserted ? m_matcher.reference().bounds() : m_matcher.test().bounds();
        place.x = std::clamp<Index>(place.x, 0, other.width);
        place.y = std::clamp<Index>(place.y, 0, other.height);
        return place;
    }

    [[nodiscard]] Change changeOf(Rect gap, bool rows, bool plain) const
    {
        const Rect place = placeOpposite(gap, rows);
        Change change{m_inserted ? Change::Kind::Inserted : Change::Kind::Removed,
                      m_inserted ? place : gap, m_inserted ? gap : place};
        change.differing = gap.size().area();
        change.blank = plain;
        // The page was pushed the other way, so this is what no longer fits, or what now does.
        change.pushed =
            endsPage(gap, rows) && std::ranges::any_of(m_tiling.blocks, [&](const Block& block) {
                const Index distance = rows ? block.shift.y : block.shift.x;
                return (m_inserted ? distance < 0 : distance > 0) &&
                       reachesFarEdge(m_matcher, block);
            });
        return change;
    }

    const Matcher& m_matcher;
    const Tiling& m_tiling;
    bool m_inserted;
    const Sheet& m_sheet;
};

} // namespace

bool reachesFarEdge(const Matcher& matcher, const Block& block)
{
    const auto reaches = [&](Edge edge) {
        const Rect page = matcher.test().bounds();
        const bool broad = runsAcross(edge) ? 3 * block.box.width >= page.width
                                            : 3 * block.box.height >= page.height;
        return broad && !(meet(beyond(block.box, edge, 1), page) &&
                          meet(beyond(block.source(), edge, 1), matcher.reference().bounds()));
    };
    return (block.shift.y != 0 && reaches(Edge::Bottom)) ||
           (block.shift.x != 0 && reaches(Edge::Right));
}

void addGaps(const Matcher& matcher, const Tiling& tiling, std::vector<Change>& changes)
{
    for (const Change::Kind kind : {Change::Kind::Inserted, Change::Kind::Removed})
        GapReader(matcher, tiling, kind).addAll(changes);

    // After a change of fractional height, lines of text round up and down by turns.
    constexpr Index mostHairlines = 2;
    const auto isHairline = [](const Change& change) {
        return change.blank && std::min(change.box().width, change.box().height) == 1;
    };
    if (std::ranges::count_if(changes, isHairline) > mostHairlines)
        std::erase_if(changes, isHairline);
}

} // namespace deltascope::core::layout
