#pragma once

#include "kernels/flip/filters.h"
#include "kernels/math/light.h"

namespace deltascope::kernels::cpu {

/// The working memory for one tile of FLIP's map and the pixels around it, which fits a core's
/// second cache. Every row starts on a cache line, and has room for whole vectors.
class FlipTile {
public:
    static constexpr Size largest{128, 72};

    explicit FlipTile(Index reach)
        : m_step((largest.width + 2 * reach + lineFloats - 1) / lineFloats * lineFloats),
          m_rows(largest.height + 2 * reach),
          m_floats((planes * m_rows + flipping::FilterCount + 2) * m_step)
    {
    }

    /// Floats from one row to the next.
    [[nodiscard]] Index step() const { return m_step; }
    [[nodiscard]] float* light(math::Side side, int channel, Index y)
    {
        return row(0, side, channel, y);
    }
    [[nodiscard]] float* opponent(math::Side side, int channel, Index y)
    {
        return row(1, side, channel, y);
    }
    /// One row for each filter, after the pass down the columns.
    [[nodiscard]] float* halfFiltered() { return first() + planes * m_rows * m_step; }

private:
    static constexpr Index lineFloats = 16;
    static constexpr Index planes = 12;

    [[nodiscard]] float* first()
    {
        const auto address = reinterpret_cast<std::uintptr_t>(m_floats.data());
        return m_floats.data() + lineFloats - address / sizeof(float) % lineFloats;
    }
    [[nodiscard]] float* row(int stage, math::Side side, int channel, Index y)
    {
        return first() + ((stage * 6 + static_cast<int>(side) * 3 + channel) * m_rows + y) * m_step;
    }

    Index m_step;
    Index m_rows;
    std::vector<float> m_floats;
};

} // namespace deltascope::kernels::cpu
