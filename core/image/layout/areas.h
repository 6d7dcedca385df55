#pragma once

#include "core/base/geometry.h"

#include <array>
#include <functional>
#include <span>
#include <vector>

namespace deltascope::core::layout {

/// The sides of a box.
enum class Edge { Top, Bottom, Left, Right };
inline constexpr std::array allEdges{Edge::Top, Edge::Bottom, Edge::Left, Edge::Right};

/// Whether the lines along this edge are rows.
[[nodiscard]] constexpr bool runsAcross(Edge edge)
{
    return edge == Edge::Top || edge == Edge::Bottom;
}

/// The `lines` rows or columns just outside an edge.
[[nodiscard]] Rect beyond(Rect box, Edge edge, Index lines);

/// With an edge moved outward by `lines`, or inward if that is negative.
[[nodiscard]] Rect extended(Rect box, Edge edge, Index lines);

/// How many lines lie between an edge and the nearest part of an `obstacle` that is beyond it.
[[nodiscard]] Index linesUpTo(Rect box, Edge edge, Rect obstacle);

/// Without the outer lines at these edges that are `dispensable`. Empty if all are.
[[nodiscard]] Rect trimmed(Rect box, std::span<const Edge> edges,
                           const std::function<bool(Rect line)>& dispensable);

/// The same where a strip is dispensable only if each of its lines is. It asks far less often.
[[nodiscard]] Rect trimmedByStrips(Rect box, std::span<const Edge> edges,
                                   const std::function<bool(Rect strip)>& dispensable);

/// An area, as boxes that do not overlap.
using Area = std::vector<Rect>;

void subtract(Area& area, Rect box);

/// Joins boxes that share a whole edge.
void coalesce(Area& area);

/// Joins items until `belong` holds for no two. `join` adds its second argument to its first.
template <class Item>
void joinAll(std::vector<Item>& items, const auto& belong, const auto& join)
{
    std::vector<Item> joined;
    for (Item item : items) {
        const auto fits = [&](const Item& other) { return belong(item, other); };
        for (auto other = std::ranges::find_if(joined, fits); other != joined.end();
             other = std::ranges::find_if(joined, fits)) {
            join(item, *other);
            joined.erase(other);
        }
        joined.push_back(item);
    }
    items = std::move(joined);
}

/// The area of the box around two, over the sum of their own.
[[nodiscard]] double looseness(Rect a, Rect b);

/// Few boxes that lie within `area`, and cover all its parts that are `needed`.
[[nodiscard]] Area fewBoxesOver(const Area& area, const std::function<bool(Rect)>& needed);

} // namespace deltascope::core::layout
