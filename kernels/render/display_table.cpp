#include "deltascope/kernels/display_table.h"

#include "kernels/render/pane.h"

#include <cmath>

namespace deltascope::kernels {

namespace {

using render::Cube;

/// The inverse of octaves() in shading.h, whose parabola stands in for a logarithm.
float lightAt(double octaves)
{
    constexpr double bulge = 0.3466;
    const double rest = octaves - std::floor(octaves);
    const double fraction =
        (1 + bulge - std::sqrt((1 + bulge) * (1 + bulge) - 4 * bulge * rest)) / (2 * bulge);
    return static_cast<float>((std::ldexp(1 + fraction, static_cast<int>(octaves)) - 1) /
                              Cube::lightGain);
}

int nodesAlong(DisplayTable::Domain domain)
{
    return domain == DisplayTable::Domain::Light ? Cube::lightSide : Cube::encodedSide;
}

} // namespace

std::vector<DisplayTable::Rgb> DisplayTable::inputs(Domain domain)
{
    const int side = nodesAlong(domain);
    std::vector<float> steps(side);
    for (int i = 0; i < side; ++i)
        steps[i] = domain == Domain::Light ? lightAt(i * double{Cube::lightOctaves} / (side - 1))
                                           : static_cast<float>(i) / static_cast<float>(side - 1);
    std::vector<Rgb> colours;
    for (const float blue : steps) {
        for (const float green : steps) {
            for (const float red : steps)
                colours.push_back({red, green, blue});
        }
    }
    return colours;
}

DisplayTable::DisplayTable(Domain domain, std::span<const Rgb> shown) : m_domain(domain)
{
    if (const Index side = nodesAlong(domain); std::ssize(shown) != side * side * side)
        throw ShapeError("DisplayTable: it needs one colour for each of inputs()");
    for (const Rgb& colour : shown) {
        std::int32_t node = 0;
        for (const float value : colour) {
            const float share = (value - Cube::lowest) / (Cube::highest - Cube::lowest);
            node = node << 10 |
                   (share > 0 ? static_cast<std::int32_t>(std::lround(std::min(share, 1.0F) * 1023))
                              : 0);
        }
        m_nodes.push_back(node);
    }
}

} // namespace deltascope::kernels
