#include "core/image/layout/areas.h"

#include <limits>

namespace deltascope::core::layout {

namespace {

/// An area cut along all the edges of its boxes. Boxes of cells are in units of cells.
class CellGrid {
public:
    enum class Cell : std::uint8_t { Outside, Spare, Needed };

    CellGrid(const Area& area, const std::function<bool(Rect)>& needed)
    {
        for (const Rect box : area) {
            m_columns.insert(m_columns.end(), {box.x, rightOf(box)});
            m_rows.insert(m_rows.end(), {box.y, bottomOf(box)});
        }
        for (std::vector<Index>* cuts : {&m_columns, &m_rows}) {
            std::ranges::sort(*cuts);
            cuts->erase(std::ranges::unique(*cuts).begin(), cuts->end());
        }
        m_size = {std::ssize(m_columns) - 1, std::ssize(m_rows) - 1};
        m_cells.resize(m_size.area(), Cell::Outside);
        for (const Rect box : area)
            forEach(cellsOf(box), [&](Rect one, Cell& cell) {
                cell = needed(pixelsOf(one)) ? Cell::Needed : Cell::Spare;
            });
    }

    /// Uses the grid up. Boxes lie in bands, unless `mayStand` and an upright one covers more.
    [[nodiscard]] Area cover(bool mayStand) &&
    {
        Area boxes;
        forEach(rectOf(m_size), [&](Rect first, Cell cell) {
            if (cell != Cell::Needed)
                return;
            using enum Edge;
            const Rect wide = bandFrom(grownTo(first, {Left, Right}));
            const Rect tall = mayStand ? grownTo(first, {Top, Bottom, Left, Right}) : wide;
            const Rect best = count(tall, Cell::Needed) > count(wide, Cell::Needed) ? tall : wide;
            forEach(best, [](Rect, Cell& covered) { covered = Cell::Outside; });
            boxes.push_back(pixelsOf(best));
        });
        return boxes;
    }

private:
    void forEach(Rect cells, const auto& visit)
    {
        for (Index y = cells.y; y < bottomOf(cells); ++y) {
            for (Index x = cells.x; x < rightOf(cells); ++x)
                visit(Rect{x, y, 1, 1}, m_cells[y * m_size.width + x]);
        }
    }

    [[nodiscard]] Index count(Rect cells, Cell kind)
    {
        Index found = 0;
        forEach(cells, [&](Rect, Cell cell) { found += cell == kind ? 1 : 0; });
        return found;
    }

    [[nodiscard]] Rect grownTo(Rect cells, std::initializer_list<Edge> edges)
    {
        for (const Edge edge : edges) {
            while (meet(beyond(cells, edge, 1), rectOf(m_size)) &&
                   count(beyond(cells, edge, 1), Cell::Outside) == 0)
                cells = extended(cells, edge, 1);
        }
        return cells;
    }

    /// Extends a run of cells downward for as long as no needed cell lies beside it.
    [[nodiscard]] Rect bandFrom(Rect run)
    {
        for (Rect next = beyond(run, Edge::Bottom, 1);
             meet(next, rectOf(m_size)) && count(next, Cell::Outside) == 0 &&
             count(grownTo(next, {Edge::Left, Edge::Right}), Cell::Needed) ==
                 count(next, Cell::Needed);
             ++next.y)
            ++run.height;
        return run;
    }

    [[nodiscard]] Rect cellsOf(Rect box) const
    {
        const auto place = [](const std::vector<Index>& cuts, Index at) {
            return std::ranges::lower_bound(cuts, at) - cuts.begin();
        };
        const Point first{place(m_columns, box.x), place(m_rows, box.y)};
        return {first.x, first.y, place(m_columns, rightOf(box)) - first.x,
                place(m_rows, bottomOf(box)) - first.y};
    }

    [[nodiscard]] Rect pixelsOf(Rect cells) const
    {
        const Point first{m_columns[cells.x], m_rows[cells.y]};
        return {first.x, first.y, m_columns[rightOf(cells)] - first.x,
                m_rows[bottomOf(cells)] - first.y};
    }

    std::vector<Index> m_columns;
    std::vector<Index> m_rows;
    Size m_size;
    std::vector<Cell> m_cells;
};

} // namespace

Rect beyond(Rect box, Edge edge, Index lines)
{
    if (runsAcross(edge))
        return {box.x, edge == Edge::Top ? box.y - lines : bottomOf(box), box.width, lines};
    return {edge == Edge::Left ? box.x - lines : rightOf(box), box.y, lines, box.height};
}

Rect extended(Rect box, Edge edge, Index lines)
{
    (runsAcross(edge) ? box.height : box.width) += lines;
    box.x -= edge == Edge::Left ? lines : 0;
    box.y -= edge == Edge::Top ? lines : 0;
    return box;
}

Index linesUpTo(Rect box, Edge edge, Rect obstacle)
{
    constexpr Index far = std::numeric_limits<std::int32_t>::max();
    const Rect ahead = intersection(beyond(box, edge, far), obstacle);
    if (isEmpty(ahead))
        return far;
    if (runsAcross(edge))
        return edge == Edge::Top ? box.y - bottomOf(ahead) : ahead.y - bottomOf(box);
    return edge == Edge::Left ? box.x - rightOf(ahead) : ahead.x - rightOf(box);
}

Rect trimmed(Rect box, std::span<const Edge> edges, const std::function<bool(Rect)>& dispensable)
{
    for (const Edge edge : edges) {
        while (!isEmpty(box) && dispensable(beyond(extended(box, edge, -1), edge, 1)))
            box = extended(box, edge, -1);
    }
    return isEmpty(box) ? Rect() : box;
}

Rect trimmedByStrips(Rect box, std::span<const Edge> edges,
                     const std::function<bool(Rect)>& dispensable)
{
    for (const Edge edge : edges) {
        const auto thickness = [&] { return runsAcross(edge) ? box.height : box.width; };
        for (Index step = thickness(); step > 0; step = std::min(step, thickness())) {
            if (dispensable(beyond(extended(box, edge, -step), edge, step)))
                box = extended(box, edge, -step);
            else
                step /= 2;
        }
    }
    return isEmpty(box) ? Rect() : box;
}

void subtract(Area& area, Rect box)
{
    Area rest;
    for (const Rect whole : area) {
        const Rect cut = intersection(whole, box);
        if (isEmpty(cut)) {
            rest.push_back(whole);
            continue;
        }
        const Rect band{whole.x, cut.y, whole.width, cut.height};
        for (const Rect part :
             {beyond(band, Edge::Top, cut.y - whole.y), beyond(cut, Edge::Left, cut.x - whole.x),
              beyond(cut, Edge::Right, rightOf(whole) - rightOf(cut)),
              beyond(band, Edge::Bottom, bottomOf(whole) - bottomOf(cut))}) {
            if (!isEmpty(part))
                rest.push_back(part);
        }
    }
    area = std::move(rest);
}

void coalesce(Area& area)
{
    joinAll(
        area, [](Rect a, Rect b) { return looseness(a, b) == 1; },
        [](Rect& box, Rect other) { box = boundingBox(box, other); });
}

double looseness(Rect a, Rect b)
{
    return static_cast<double>(boundingBox(a, b).size().area()) /
           static_cast<double>(a.size().area() + b.size().area());
}

Area fewBoxesOver(const Area& area, const std::function<bool(Rect)>& needed)
{
    if (area.empty())
        return {};
    const CellGrid grid(area, needed);
    return std::ranges::min({CellGrid(grid).cover(false), CellGrid(grid).cover(true)}, {},
                            &Area::size);
}

} // namespace deltascope::core::layout
