#pragma once

#include "deltascope/kernels/view.h"

#include <algorithm>

namespace deltascope::core {

using kernels::Index;
using kernels::Memory;
using kernels::Point;
using kernels::Rect;
using kernels::Size;

[[nodiscard]] constexpr Rect rectOf(Size size)
{
    return {0, 0, size.width, size.height};
}

[[nodiscard]] constexpr bool isEmpty(Rect box)
{
    return box.width <= 0 || box.height <= 0;
}

[[nodiscard]] constexpr bool contains(Rect box, Point at)
{
    return at.x >= box.x && at.y >= box.y && at.x < box.x + box.width && at.y < box.y + box.height;
}

/// All zeros if the boxes do not meet.
[[nodiscard]] constexpr Rect intersection(Rect a, Rect b)
{
    const Index x = std::max(a.x, b.x);
    const Index y = std::max(a.y, b.y);
    const Rect shared{x, y, std::min(a.x + a.width, b.x + b.width) - x,
                      std::min(a.y + a.height, b.y + b.height) - y};
    return isEmpty(shared) ? Rect{} : shared;
}

/// The smallest box around both. An empty box adds nothing.
[[nodiscard]] constexpr Rect boundingBox(Rect a, Rect b)
{
    if (isEmpty(a) || isEmpty(b))
        return isEmpty(a) ? b : a;
    const Index x = std::min(a.x, b.x);
    const Index y = std::min(a.y, b.y);
    return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
            std::max(a.y + a.height, b.y + b.height) - y};
}

[[nodiscard]] constexpr Rect grown(Rect box, Index margin)
{
    return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

[[nodiscard]] constexpr Index rightOf(Rect box)
{
    return box.x + box.width;
}

[[nodiscard]] constexpr Index bottomOf(Rect box)
{
    return box.y + box.height;
}

[[nodiscard]] constexpr bool meet(Rect a, Rect b)
{
    return !isEmpty(intersection(a, b));
}

[[nodiscard]] constexpr Rect moved(Rect box, Point by)
{
    return {box.x + by.x, box.y + by.y, box.width, box.height};
}

[[nodiscard]] constexpr Point opposite(Point step)
{
    return {-step.x, -step.y};
}

} // namespace deltascope::core
