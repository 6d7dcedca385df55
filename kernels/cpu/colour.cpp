#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/math/delta_e.h"
#include "kernels/math/noise_cell.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/colour.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#ifndef DELTASCOPE_CPU_COLOUR_TYPES
#define DELTASCOPE_CPU_COLOUR_TYPES
namespace deltascope::kernels::cpu {

/// So many cells' planes fit the first-level cache.
constexpr int cellsAtOnce = 4;
using CellPixels = math::CellPixels<cellsAtOnce>;
/// Red, green and blue at each place of CellPixels.
using Lights = std::array<std::array<std::array<float, CellPixels::columns>, 3>, CellPixels::rows>;

} // namespace deltascope::kernels::cpu
#endif

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

// These are flattened, so that the compiler vectorises them for this target.

/// Returns whether all is finite.
HWY_FLATTEN bool setPixels(const Lights& HWY_RESTRICT before, const Lights& HWY_RESTRICT after,
                           CellPixels& HWY_RESTRICT pixels)
{
    int notFinite = 0;
    for (int y = 0; y < CellPixels::rows; ++y) {
        for (int x = 0; x < CellPixels::columns; ++x)
            notFinite += pixels.set(y, x, {before[y][0][x], before[y][1][x], before[y][2][x]},
                                    {after[y][0][x], after[y][1][x], after[y][2][x]})
                             ? 0
                             : 1;
    }
    return notFinite == 0;
}

HWY_FLATTEN std::array<NoiseCell, cellsAtOnce> sumsOf(const CellPixels& pixels)
{
    std::array<NoiseCell, cellsAtOnce> cells;
    for (int part = 0; part < 4; ++part)
        pixels.sumPart(part, cells.data());
    return cells;
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels {

namespace {

using namespace cpu;

constexpr Index costPerPixel = 64;
constexpr Index cacheLine = 64;

template <class T>
void readLights(const math::Colours<T, Memory::Host>& colours, math::Side side, Point first,
                Lights& HWY_RESTRICT lights)
{
    for (int y = 0; y < CellPixels::rows; ++y) {
        const T* pixel = colours.image(side).pixel(first.x, first.y + y);
        // The processor does not follow so many rows at once by itself.
        const Index samples = Index{CellPixels::columns} * colours.test.channels;
        const Index ahead = std::min(samples, colours.test.rowSamples() -
                                                  first.x * colours.test.channels - samples);
        for (Index i = 0; i < ahead; i += cacheLine / sizeof(T))
            __builtin_prefetch(pixel + samples + i);
        for (int x = 0; x < CellPixels::columns; ++x, pixel += colours.test.channels) {
            const math::Rgb light = colours.plainLight(pixel);
            for (int c = 0; c < 3; ++c)
                lights[y][c][x] = light[c];
        }
    }
}

template <class T>
void loadCells(const math::Colours<T, Memory::Host>& colours, Point cell, CellPixels& pixels)
{
    const Point first{cell.x * NoiseCell::side - 1, cell.y * NoiseCell::side - 1};
    if (colours.isPlain() && first.x >= 0 && first.y >= 0 &&
        first.x + CellPixels::columns <= colours.size().width &&
        first.y + CellPixels::rows <= colours.size().height) {
        Lights before;
        Lights after;
        readLights(colours, math::Side::Reference, first, before);
        readLights(colours, math::Side::Test, first, after);
        if (DELTASCOPE_DISPATCH(setPixels)(before, after, pixels))
            return;
    }
    for (int i = 0; i < CellPixels::rows * CellPixels::columns; ++i)
        pixels.load(colours, cell, i / CellPixels::columns, i % CellPixels::columns);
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
            CellPixels pixels{};
            for (Index x = 0; x < grid.width; x += cellsAtOnce) {
                loadCells(colours, {x, y}, pixels);
                std::copy_n(sumsOf(pixels).begin(), std::min<Index>(cellsAtOnce, grid.width - x),
                            cells.view().pixel(x, y));
            }
        });
        return cells;
    });
}

} // namespace deltascope::kernels
#endif
