#pragma once

#include "kernels/math/light.h"

namespace deltascope::kernels::math {

constexpr Size cellGrid(Size image)
{
    constexpr Index side = NoiseCell::side;
    return {(image.width + side - 1) / side, (image.height + side - 1) / side};
}

/// A cell's pixels and their neighbours, as planes.
struct CellPixels {
    static constexpr int side = NoiseCell::side + 2;
    using Plane = std::array<std::array<double, side>, side>;

    Plane counted; ///< 1 or 0. The other planes hold 0 where this does.
    std::array<Plane, 4> reference;
    std::array<Plane, 4> difference;
    Plane testLuminance;

    /// Sets one place of every plane.
    template <class T, Memory M>
    DELTASCOPE_HOST_DEVICE void load(const Colours<T, M>& colours, Point cell, int row, int column)
    {
        const Index x = cell.x * NoiseCell::side - 1 + column;
        const Index y = cell.y * NoiseCell::side - 1 + row;
        if (x < 0 || y < 0 || x >= colours.size().width || y >= colours.size().height ||
            colours.isMasked(x, y) ||
            !set(row, column, colours.at(Side::Reference, x, y), colours.at(Side::Test, x, y))) {
            set(row, column, {}, {});
            counted[row][column] = 0;
        }
    }

    /// Returns whether the colours are finite.
    DELTASCOPE_HOST_DEVICE bool set(int row, int column, const Rgb& before, const Rgb& after)
    {
        const double was = luminanceOf(before);
        const double is = luminanceOf(after);
        counted[row][column] = 1;
        reference[0][row][column] = was;
        testLuminance[row][column] = is;
        difference[0][row][column] = is - was;
        for (int c = 0; c < 3; ++c) {
            reference[c + 1][row][column] = before[c];
            difference[c + 1][row][column] = double{after[c]} - before[c];
        }
        return std::isfinite(was + is);
    }

    /// Parts 0 to 3 together set all of the cell.
    DELTASCOPE_HOST_DEVICE void sumPart(int part, NoiseCell& cell) const
    {
        cell.reference[part] = sum([&](int y, int x) { return std::abs(reference[part][y][x]); });
        cell.difference[part] = sum([&](int y, int x) { return difference[part][y][x]; });
        cell.roughness[part] = roughnessOf(difference[part]);
        const auto isUnequal = [&](int y, int x) {
            return std::abs(difference[1][y][x]) + std::abs(difference[2][y][x]) +
                               std::abs(difference[3][y][x]) >
                           0
                       ? 1.0
                       : 0.0;
        };
        if (part == 0)
            cell.referenceRoughness = roughnessOf(reference[0]);
        else if (part == 1)
            cell.testRoughness = roughnessOf(testLuminance);
        else if (part == 2)
            cell.pixels = sum([&](int y, int x) { return counted[y][x]; });
        else
            cell.unequal = sum(isUnequal);
    }

private:
    /// The sum of `term(row, column)` over the cell. Columns are summed apart, as in a vector.
    template <class Term>
    DELTASCOPE_HOST_DEVICE static double sum(const Term& term)
    {
        std::array<double, NoiseCell::side> columns{};
        for (int y = 1; y <= NoiseCell::side; ++y) {
            for (int x = 0; x < NoiseCell::side; ++x)
                columns[x] += term(y, x + 1);
        }
        double total = 0;
        for (const double column : columns)
            total += column;
        return total;
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE double roughnessOf(const Plane& plane) const
    {
        return sum([&](int y, int x) {
                   const auto step = [&](int toY, int toX) {
                       const double rise = plane[toY][toX] - plane[y][x];
                       return counted[toY][toX] * rise * rise;
                   };
                   return counted[y][x] *
                          (step(y - 1, x) + step(y + 1, x) + step(y, x - 1) + step(y, x + 1));
               }) /
               8;
    }
};

} // namespace deltascope::kernels::math
