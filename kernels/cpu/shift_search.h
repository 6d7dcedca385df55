#pragma once

#include "kernels/math/pixel_rules.h"

#include <cstring>
#include <optional>

namespace deltascope::kernels::cpu {

/// Gives the answers of math::isShifted() for one direction, without its search of every neighbour
/// for every pixel. It is fastest if asked in reading order.
class ShiftSearch {
public:
    using Layers = std::span<const AnyComparedLayer<Memory::Host>>;

    /// With `inTest`, the test is searched for the reference's pixels.
    ShiftSearch(Layers layers, int shift, bool inTest)
        : m_layers(layers), m_shift(shift), m_inTest(inTest),
          m_size(std::visit(
              [=](const auto& layer) { return (inTest ? layer.test : layer.reference).size(); },
              layers.front()))
    {
    }

    [[nodiscard]] bool finds(Point at)
    {
        // Content moves as a whole, so the last match shows where the next one lies.
        if (const Point guess{at.x + m_offset.x, at.y + m_offset.y};
            isInside(guess) && matches(m_layers, at, guess))
            return true;
        math::Neighbourhood around(at, m_size, m_shift);
        // What has been searched in vain for the same samples needs no second look.
        if (m_miss && m_miss->y == at.y && m_miss->x < at.x && haveSameSamples(*m_miss, at))
            around.first.x = std::max(around.first.x, m_miss->x + m_shift + 1);
        for (Index step = 0; step <= 2 * Index{m_shift}; ++step) {
            const Index y = at.y + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
            if (y >= around.first.y && y <= around.last.y &&
                findsInRow(at, y, around.first.x, around.last.x))
                return true;
        }
        m_miss = at;
        return false;
    }

private:
    [[nodiscard]] bool isInside(Point at) const
    {
        return at.x >= 0 && at.y >= 0 && at.x < m_size.width && at.y < m_size.height;
    }

    [[nodiscard]] bool matches(Layers layers, Point own, Point other) const
    {
        return math::matches<Memory::Host>(layers, m_inTest ? own : other, m_inTest ? other : own);
    }

    [[nodiscard]] bool haveSameSamples(Point a, Point b) const
    {
        return std::ranges::all_of(m_layers, [&](const auto& any) {
            return std::visit(
                [&](const auto& layer) {
                    const auto& own = m_inTest ? layer.reference : layer.test;
                    return std::memcmp(own.pixel(a.x, a.y), own.pixel(b.x, b.y),
                                       own.channels * sizeof *own.data) == 0;
                },
                any);
        });
    }

    /// Skips runs of a colour that has just failed in the first layer, as backgrounds are.
    [[nodiscard]] bool findsInRow(Point at, Index y, Index first, Index last)
    {
        return std::visit(
            [&](const auto& layer) {
                const auto& searched = m_inTest ? layer.test : layer.reference;
                const std::size_t pixelBytes = searched.channels * sizeof *searched.data;
                for (Index x = first; x <= last; ++x) {
                    if (math::matchesIn(layer, m_inTest ? at : Point{x, y},
                                        m_inTest ? Point{x, y} : at)) {
                        if (!matches(m_layers.subspan(1), at, {x, y}))
                            continue;
                        m_offset = {x - at.x, y - at.y};
                        return true;
                    }
                    const auto* run = reinterpret_cast<const std::byte*>(searched.pixel(x, y));
                    x += static_cast<Index>(
                        repeatedBytes(run, pixelBytes, (last - x) * pixelBytes) / pixelBytes);
                }
                return false;
            },
            m_layers.front());
    }

    /// For how many bytes, up to `most`, the data equals itself `period` bytes on.
    static std::size_t repeatedBytes(const std::byte* data, std::size_t period, std::size_t most)
    {
        constexpr std::size_t word = 8;
        std::size_t count = 0;
        while (count + word <= most && std::memcmp(data + count, data + count + period, word) == 0)
            count += word;
        while (count < most && data[count] == data[count + period])
            ++count;
        return count;
    }

    Layers m_layers;
    int m_shift;
    bool m_inTest;
    Size m_size;
    Point m_offset{};
    std::optional<Point> m_miss;
};

} // namespace deltascope::kernels::cpu
