#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/math/delta_e.h"
#include "kernels/math/noise_cell.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/colour.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Flattened, so that the compiler vectorises the sums for this target.
HWY_FLATTEN NoiseCell sumsOf(const math::CellPixels& pixels)
{
    NoiseCell cell;
    for (int part = 0; part < 4; ++part)
        pixels.sumPart(part, cell);
    return cell;
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels {

namespace {

using namespace cpu;

constexpr Index costPerPixel = 64;

template <class T>
void loadCell(const math::Colours<T, Memory::Host>& colours, Point cell, math::CellPixels& pixels)
{
    constexpr int side = math::CellPixels::side;
    const Point first{cell.x * NoiseCell::side - 1, cell.y * NoiseCell::side - 1};
    bool done = colours.isPlain() && first.x >= 0 && first.y >= 0 &&
                first.x + side <= colours.size().width && first.y + side <= colours.size().height;
    for (int row = 0; row < side && done; ++row) {
        const T* before = colours.reference.pixel(first.x, first.y + row);
        const T* after = colours.test.pixel(first.x, first.y + row);
        for (int column = 0; column < side; ++column) {
            const int offset = column * colours.test.channels;
            done &= pixels.set(row, column, colours.plainLight(before + offset),
                               colours.plainLight(after + offset));
        }
    }
    for (int i = 0; i < side * side && !done; ++i)
        pixels.load(colours, cell, i / side, i % side);
}

} // namespace

template <>
double largestDeltaE(CpuContext& /*context*/, const ColourPair<Memory::Host>& pair,
                     HostView<float> map)
{
    return math::withColours(pair, map, [&](const auto& colours) {
        const Size size = colours.size();
        std::vector<float> rows(size.height + 1);
        parallelFor(size.height, size.area() * costPerPixel, [&](Index y) {
            float largest = 0;
            for (Index x = 0; x < size.width; ++x)
                largest = std::max(largest, math::deltaEAt(colours, map, x, y));
            rows[y] = largest;
        });
        return std::ranges::max(rows);
    });
}

template <>
HostBuffer<NoiseCell> noiseCells(CpuContext& /*context*/, const ColourPair<Memory::Host>& pair)
{
    const auto sumsOf = DELTASCOPE_DISPATCH(sumsOf);
    return math::withColours(pair, {}, [&](const auto& colours) {
        const Size grid = math::cellGrid(colours.size());
        HostBuffer<NoiseCell> cells(grid);
        parallelFor(grid.height, colours.size().area() * costPerPixel, [&](Index y) {
            math::CellPixels pixels{};
            for (Index x = 0; x < grid.width; ++x) {
                loadCell(colours, {x, y}, pixels);
                *cells.view().pixel(x, y) = sumsOf(pixels);
            }
        });
        return cells;
    });
}

} // namespace deltascope::kernels
#endif
