#pragma once

#include "core/compare/aligned_pair.h"
#include "core/data/error.h"
#include "deltascope/kernels/compare.h"
#include "deltascope/kernels/pixel_state.h"

#include <cstring>
#include <stop_token>

namespace deltascope::core {

using kernels::PixelState;

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

/// A compared page in host memory: what every explanation is drawn from.
struct Evidence {
    const AlignedPage* page = nullptr;
    kernels::HostView<const PixelState> states;
    kernels::MaskView<Memory::Host> mask;
    std::vector<kernels::ChannelSet> channels; ///< The compared ones of each layer.

    [[nodiscard]] Size size() const { return states.size(); }
    [[nodiscard]] PixelState stateAt(Point at) const { return *states.pixel(at.x, at.y); }
    [[nodiscard]] bool isCompared(Point at) const
    {
        return mask.empty() || *mask.pixel(at.x, at.y) != 0;
    }

    /// The pixel's largest error in any compared channel, as it is reported.
    [[nodiscard]] double errorAt(Point at) const;

    /// Calls `visit(at, state)` for the pixels of a row that are not Same.
    template <class Visitor>
    void forUnequal(Index y, const Visitor& visit) const
    {
        const PixelState* row = states.row(y);
        for (Index x = 0; x < states.width; ++x) {
            for (std::uint64_t eight = 0; x + 8 < states.width; x += 8) {
                std::memcpy(&eight, row + x, sizeof eight);
                if (eight != 0)
                    break;
            }
            if (row[x] != PixelState::Same)
                visit(Point{x, y}, row[x]);
        }
    }

    /// Whether `holds(at)` for every pixel that is not Same. Stops at the first exception to it.
    template <class Predicate>
    [[nodiscard]] bool allUnequal(const Predicate& holds) const
    {
        bool all = true;
        for (Index y = 0; y < states.height && all; ++y)
            forUnequal(y, [&](Point at, PixelState) { all = all && holds(at); });
        return all;
    }
};

} // namespace deltascope::core
