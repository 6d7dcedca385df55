#pragma once

#include "kernels/math/light.h"

namespace deltascope::kernels::math {

constexpr Size cellGrid(Size image)
{
    constexpr Index side = NoiseCell::side;
    return {(image.width + side - 1) / side, (image.height + side - 1) / side};
}

/// The pixels of some cells in a row, and their neighbours, as planes.
template <int Cells>
struct CellPixels {
    static constexpr int rows = NoiseCell::side + 2;
    static constexpr int columns = Cells * NoiseCell::side + 2;
    using Plane = std::array<std::array<double, columns>, rows>;

    Plane counted; ///< 1 or 0. The other planes hold 0 where this does.
    std::array<Plane, 4> reference;
    std::array<Plane, 4> difference;
    Plane testLuminance;

    /// Sets one place of every plane. `cell` is the first of the cells.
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

    /// Parts 0 to 3 together set all of the cells.
    DELTASCOPE_HOST_DEVICE void sumPart(int part, NoiseCell* cells) const
    {
        const Sums references = sum([&](int y, int x) { return std::abs(reference[part][y][x]); });
        const Sums differences = sum([&](int y, int x) { return difference[part][y][x]; });
        const Sums roughness = roughnessOf(difference[part]);
        const auto isUnequal = [&](int y, int x) {
            const double distance = std::abs(difference[1][y][x]) + std::abs(difference[2][y][x]) +
                                    std::abs(difference[3][y][x]);
            return distance > 0 ? 1.0 : 0.0;
        };
        // Each part also takes one of the four sums that belong to no channel.
        const Sums others = part < 2    ? roughnessOf(part == 0 ? reference[0] : testLuminance)
                            : part == 2 ? sum([&](int y, int x) { return counted[y][x]; })
                                        : sum(isUnequal);
        for (int i = 0; i < Cells; ++i) {
            NoiseCell& cell = cells[i];
            cell.reference[part] = references[i];
            cell.difference[part] = differences[i];
            cell.roughness[part] = roughness[i];
            (part == 0   ? cell.referenceRoughness
             : part == 1 ? cell.testRoughness
             : part == 2 ? cell.pixels
                         : cell.unequal) = others[i];
        }
    }

private:
    using Sums = std::array<double, Cells>;

    /// The sum of `term(row, column)` over each cell. Columns are summed apart, as in a vector.
    template <class Term>
    DELTASCOPE_HOST_DEVICE static Sums sum(const Term& term)
    {
        std::array<double, columns - 2> ofColumns;
        for (int x = 0; x < columns - 2; ++x) {
            double own = 0;
            for (int y = 1; y <= NoiseCell::side; ++y)
                own += term(y, x + 1);
            ofColumns[x] = own;
        }
        Sums totals{};
        for (int x = 0; x < NoiseCell::side; ++x) {
            for (int cell = 0; cell < Cells; ++cell)
                totals[cell] += ofColumns[cell * NoiseCell::side + x];
        }
        return totals;
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE Sums roughnessOf(const Plane& plane) const
    {
        Sums sums = sum([&](int y, int x) {
            const auto step = [&](int toY, int toX) {
                const double rise = plane[toY][toX] - plane[y][x];
                return counted[toY][toX] * rise * rise;
            };
            return counted[y][x] *
                   (step(y - 1, x) + step(y + 1, x) + step(y, x - 1) + step(y, x + 1));
        });
        for (double& total : sums)
            total /= 8;
        return sums;
    }
};

} // namespace deltascope::kernels::math
