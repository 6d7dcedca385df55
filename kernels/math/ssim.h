#pragma once

#include "deltascope/kernels/ssim.h"
#include "kernels/math/host_device.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace deltascope::kernels::math {

/// Sums over some windows. Keeping 1 - SSIM loses no small difference to rounding.
struct SsimSums {
    double deficit = 0;
    double weight = 0;
};

/// One channel's SSIM, cut into strips: columns of windows that are summed one by one. The strips
/// of a tile, and then the tiles, are added in a fixed order.
template <class T, Memory M>
struct SsimStrips {
    static constexpr Index stripWindows = 64;
    static constexpr Index tileStrips = 128;

    View<const T, M> reference;
    View<const T, M> test;
    MaskView<M> mask;
    int channel = 0;
    double range = 1;
    View<float, M> map;
    View<const T, M> fallback; ///< What both images hold at masked pixels.

    [[nodiscard]] constexpr Size windows() const
    {
        return {std::max<Index>(0, test.width - ssimWindow + 1),
                std::max<Index>(0, test.height - ssimWindow + 1)};
    }
    [[nodiscard]] constexpr Size tiles() const
    {
        return {(windows().width + tileStrips - 1) / tileStrips,
                (windows().height + stripWindows - 1) / stripWindows};
    }
    /// The top-left pixels of a tile's windows. Tiles are numbered in row order.
    [[nodiscard]] constexpr Rect windowsOf(Index tile) const
    {
        const Point first{tile % tiles().width * tileStrips, tile / tiles().width * stripWindows};
        return {first.x, first.y, std::min(windows().width - first.x, Index{tileStrips}),
                std::min(windows().height - first.y, Index{stripWindows})};
    }

    /// What a masked pixel adds to its tile's hash. A sum of 0 stands for a tile with none.
    [[nodiscard]] constexpr std::uint64_t hashOfMasked(Index x, Index y) const
    {
        auto hash = static_cast<std::uint64_t>(y * mask.width + x + 1);
        for (int round = 0; round < 3; ++round)
            hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
        return hash ^ hash >> 32;
    }
    [[nodiscard]] constexpr SsimStrips forMaskHash(std::uint64_t hash) const
    {
        return {reference, test, hash == 0 ? MaskView<M>() : mask, channel, range, map, fallback};
    }

    /// Of `count` windows from `top` down.
    [[nodiscard]] DELTASCOPE_HOST_DEVICE SsimSums sumStrip(Index left, Index top, Index count) const
    {
        if (mask.empty() && isEqual({left, top, ssimWindow, count + ssimWindow - 1}))
            return {0, static_cast<double>(count * ssimWindow * ssimWindow)};

        SsimSums sums;
        std::array<Moments, ssimWindow> rows{};
        for (int i = 0; i < count + ssimWindow - 1; ++i) {
            rows[i % ssimWindow] = rowMoments(left, top + i);
            if (i < ssimWindow - 1)
                continue;
            Moments window;
            window.origin = rows[0].origin;
            for (const Moments& row : rows)
                window.add(row.about(window.origin));
            const double deficit = 1 - similarity(window);
            if (!map.empty())
                mark({left, top + i - ssimWindow + 1}, static_cast<float>(deficit));
            sums.deficit += window.unmasked * deficit;
            sums.weight += window.unmasked;
        }
        return sums;
    }

private:
    /// The squares of large floats would swamp their variance, so floats are summed as distances
    /// from a sample of their own window. The sums of integers are exact as they are.
    static constexpr bool centred = std::is_floating_point_v<T>;

    struct Origin {
        double x = 0;
        double y = 0;
    };
    struct NoOrigin {};

    struct Moments {
        double x = 0;
        double y = 0;
        double squares = 0; ///< Of both images.
        double products = 0;
        double unmasked = 0;
        [[no_unique_address]] std::conditional_t<centred, Origin, NoOrigin> origin{};

        /// The sums of one row of a window, taken from another origin.
        [[nodiscard]] constexpr Moments about([[maybe_unused]] decltype(origin) other) const
        {
            if constexpr (centred) {
                const double dx = origin.x - other.x;
                const double dy = origin.y - other.y;
                const double newX = x + ssimWindow * dx;
                const double newY = y + ssimWindow * dy;
                return {newX,
                        newY,
                        squares + (dx * (x + newX) + dy * (y + newY)),
                        products + (dx * newY + dy * x),
                        unmasked,
                        other};
            } else {
                return *this;
            }
        }

        constexpr void add(const Moments& other)
        {
            x += other.x;
            y += other.y;
            squares += other.squares;
            products += other.products;
            unmasked += other.unmasked;
        }
    };

    /// A window gives its value to its centre, and at the image's edge to the pixels beyond that.
    DELTASCOPE_HOST_DEVICE void mark(Point window, float value) const
    {
        constexpr Index half = ssimWindow / 2;
        const Index right = window.x + (window.x + 1 == windows().width ? 2 * half : half);
        const Index bottom = window.y + (window.y + 1 == windows().height ? 2 * half : half);
        for (Index y = window.y == 0 ? 0 : window.y + half; y <= bottom; ++y) {
            for (Index x = window.x == 0 ? 0 : window.x + half; x <= right; ++x)
                *map.pixel(x, y) = std::max(*map.pixel(x, y), value);
        }
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE bool isEqual(Rect area) const
    {
        for (Index y = area.y; y < area.y + area.height; ++y) {
            for (Index x = area.x; x < area.x + area.width; ++x) {
                if (reference.pixel(x, y)[channel] != test.pixel(x, y)[channel])
                    return false;
            }
        }
        return true;
    }

    static DELTASCOPE_HOST_DEVICE double finiteOrZero(T sample)
    {
        if constexpr (std::is_floating_point_v<T>)
            return std::isfinite(sample) ? sample : 0;
        else
            return sample;
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE Moments rowMoments(Index left, Index y) const
    {
        Moments row;
        for (Index x = left; x < left + ssimWindow; ++x) {
            const bool unmasked = mask.empty() || *mask.pixel(x, y) != 0;
            double a = finiteOrZero((unmasked ? reference : fallback).pixel(x, y)[channel]);
            double b = unmasked ? finiteOrZero(test.pixel(x, y)[channel]) : a;
            if constexpr (centred) {
                if (x == left)
                    row.origin = {a, b};
                a -= row.origin.x;
                b -= row.origin.y;
            }
            row.add({a, b, a * a + b * b, a * b, unmasked ? 1.0 : 0.0});
        }
        return row;
    }

    [[nodiscard]] DELTASCOPE_HOST_DEVICE double similarity(const Moments& sums) const
    {
        constexpr double samples = ssimWindow * ssimWindow;
        constexpr double perSample = 1 / samples;
        constexpr double unbiased = samples / (samples - 1);
        const double c1 = (0.01 * range) * (0.01 * range);
        const double c2 = (0.03 * range) * (0.03 * range);
        double meanX = sums.x * perSample;
        double meanY = sums.y * perSample;
        const double variances =
            unbiased * (sums.squares * perSample - (meanX * meanX + meanY * meanY));
        const double covariance = unbiased * (sums.products * perSample - meanX * meanY);
        if constexpr (centred) {
            meanX += sums.origin.x;
            meanY += sums.origin.y;
        }
        const double squaredMeans = meanX * meanX + meanY * meanY;
        return (2 * (meanX * meanY) + c1) * (2 * covariance + c2) /
               ((squaredMeans + c1) * (variances + c2));
    }
};

/// All of ssim() but the back end's loop: `sumTiles(strips, tiles, known)` fills in the tiles. If
/// they are `known`, it keeps those whose mask has the same hash.
template <Memory M, class SumTiles>
std::optional<double> meanSsim(Context<M>& context, const AnyView<M>& reference,
                               const AnyView<M>& test, int channel, double range, MaskView<M> mask,
                               View<float, M> map, const std::optional<AnyView<M>>& fallback,
                               SsimMemo<M>* memo, const SumTiles& sumTiles)
{
    SsimMemo<M> own;
    auto& tiles = (memo ? *memo : own).tiles;
    std::visit(
        [&]<class T>(View<const T, M> first) {
            const auto* second = std::get_if<View<const T, M>>(&test);
            const auto* third = std::get_if<View<const T, M>>(fallback ? &*fallback : &reference);
            const auto fits = [&](const View<const T, M>* other) {
                return other && other->size() == first.size() && other->channels == first.channels;
            };
            if (!fits(second) || !fits(third) || channel < 0 || channel >= first.channels ||
                (!mask.empty() && mask.size() != first.size()) ||
                (!map.empty() && map.size() != first.size()))
                throw ShapeError("ssim: the images, the mask and the channel do not fit together");
            const SsimStrips<T, M> strips{first, *second, mask, channel, range, map, *third};
            const bool known = map.empty() && tiles.size() == strips.tiles();
            tiles.reshape(strips.tiles());
            if (!tiles.view().empty())
                sumTiles(strips, tiles.view().data, known);
        },
        reference);

    HostBuffer<typename SsimMemo<M>::Tile> sums(tiles.size());
    copy(context, tiles.view(), sums.view());
    SsimSums total;
    for (const auto& tile : std::span(sums.view().data, sums.size().area())) {
        total.deficit += tile.deficit;
        total.weight += tile.weight;
    }
    if (total.weight == 0)
        return std::nullopt;
    return 1 - total.deficit / total.weight;
}

} // namespace deltascope::kernels::math
