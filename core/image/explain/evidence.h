#pragma once

#include "core/base/error.h"
#include "core/image/compare/aligned_pair.h"
#include "deltascope/kernels/classify.h"

#include <array>
#include <cstring>
#include <functional>
#include <stop_token>

namespace deltascope::core {

using kernels::PixelState;

/// The tolerances of some channels of a layer.
struct LayerRules {
    std::size_t layer = 0;
    kernels::PixelRules rules;
};

/// A compared page in host memory: what every explanation is drawn from.
struct Evidence {
    const AlignedPage* page = nullptr;
    kernels::HostView<const PixelState> states;
    kernels::MaskView<Memory::Host> mask;
    std::vector<kernels::ChannelSet> channels; ///< The compared ones of each layer.
    // The tolerances that gave the states, for comparing pixels at other places.
    std::vector<LayerRules> rules{};
    int shift = 0;
    bool movesAreExcused = false; ///< The states then no longer say what matches in place.

    [[nodiscard]] Size size() const { return states.size(); }
    [[nodiscard]] PixelState stateAt(Point at) const { return *states.pixel(at.x, at.y); }
    [[nodiscard]] bool isCompared(Point at) const
    {
        return mask.empty() || *mask.pixel(at.x, at.y) != 0;
    }

    /// Pixels of a row that are worked on together. A run starts at a multiple of runPixels.
    struct PixelRun {
        Point first;
        std::span<const PixelState> states;
    };
    static constexpr Index runPixels = 8;

    /// Each pixel's largest error in any compared channel, as it is reported.
    [[nodiscard]] std::array<double, runPixels> errorsOf(const PixelRun& run) const;

    /// The largest of them in a box of the test, whose content has come from the reference `by` so
    /// much. Masks and states play no part.
    [[nodiscard]] double largestError(Rect box, Point by = {}) const;

    /// The first x from `at` on, and before `end`, whose pixel differs, or else is the opposite.
    /// `end` if there is none.
    [[nodiscard]] Index nextWhere(bool differs, Point at, Index end) const
    {
        // One bit tells the states that differ from the others.
        constexpr std::uint64_t bits = 0x0101010101010101 * static_cast<int>(PixelState::Differs);
        const PixelState* row = states.row(at.y);
        for (std::uint64_t eight = 0; at.x + Index{sizeof eight} <= end; at.x += sizeof eight) {
            std::memcpy(&eight, row + at.x, sizeof eight);
            if ((eight & bits) != (differs ? 0 : bits))
                break;
        }
        while (at.x < end && (row[at.x] >= PixelState::Differs) != differs)
            ++at.x;
        return at.x;
    }

    /// Calls `visit(stretch)` for each stretch of differing pixels in a `line` one pixel high.
    template <class Visitor>
    void forDiffering(Rect line, const Visitor& visit) const
    {
        const Index end = rightOf(line);
        for (Index x = line.x, last = 0; (x = nextWhere(true, {x, line.y}, end)) < end; x = last) {
            last = nextWhere(false, {x, line.y}, end);
            visit(Rect{x, line.y, last - x, 1});
        }
    }

    /// Calls `visit(run)` for the runs of a row that have a pixel that is not Same.
    template <class Visitor>
    void forUnequalRuns(Index y, const Visitor& visit) const
    {
        constexpr std::array<PixelState, runPixels> allSame{};
        const std::span row(states.row(y), states.width);
        // Most rows are all Same, which the library's wide comparison sees soonest.
        if (row.front() == PixelState::Same &&
            std::memcmp(&row[0], &row[0] + 1, row.size() - 1) == 0)
            return;
        Index x = 0;
        for (; x + runPixels <= std::ssize(row); x += runPixels) {
            if (std::memcmp(&row[x], allSame.data(), runPixels) != 0)
                visit(PixelRun{{x, y}, row.subspan(x, runPixels)});
        }
        if (std::memcmp(row.data() + x, allSame.data(), row.size() - x) != 0)
            visit(PixelRun{{x, y}, row.subspan(x)});
    }

    /// Calls `visit(at, state)` for the pixels of a row that are not Same.
    template <class Visitor>
    void forUnequal(Index y, const Visitor& visit) const
    {
        forUnequalRuns(y, [&](const PixelRun& run) { forUnequalIn(run, visit); });
    }

    template <class Visitor>
    static void forUnequalIn(const PixelRun& run, const Visitor& visit)
    {
        for (Index i = 0; i < std::ssize(run.states); ++i) {
            if (run.states[i] != PixelState::Same)
                visit(Point{run.first.x + i, run.first.y}, run.states[i]);
        }
    }

    /// The same, calling `visit(at, state, error)`.
    template <class Visitor>
    void forErrors(Index y, const Visitor& visit) const
    {
        forUnequalRuns(y, [&](const PixelRun& run) {
            const std::array errors = errorsOf(run);
            forUnequalIn(run, [&](Point at, PixelState state) {
                visit(at, state, errors[at.x - run.first.x]);
            });
        });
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

/// A page's evidence by its index. On the device, asking for it costs a download.
using EvidenceOf = std::function<const Evidence&(std::size_t)>;

} // namespace deltascope::core
