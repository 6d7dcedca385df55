#pragma once

#include "core/image/compare/aligned_pair.h"
#include "deltascope/kernels/frame_renderer.h"

#include <array>
#include <bit>

namespace deltascope::core {

/// A histogram of positive errors of any size, with eight bins for each doubling.
class ErrorSpread {
public:
    static constexpr std::size_t bins = 2040; ///< The last one ends at float's infinity.

    void add(double error)
    {
        const auto narrow = static_cast<float>(std::clamp(error, 1e-37, 1e38));
        ++m_counts[(std::bit_cast<std::uint32_t>(narrow) - 1) >> droppedBits];
        m_largest = std::max(m_largest, error);
    }
    void add(const ErrorSpread& other);

    /// A bin holds the errors above its own edge, up to and including the next bin's.
    [[nodiscard]] static double edge(std::size_t bin)
    {
        return std::bit_cast<float>(static_cast<std::uint32_t>(bin << droppedBits));
    }
    [[nodiscard]] Index count(std::size_t bin) const { return m_counts.at(bin); }
    [[nodiscard]] Index total() const;
    [[nodiscard]] double largest() const { return m_largest; }

    /// A bound, at most an eighth too high, on all errors but the `skipped` largest.
    [[nodiscard]] double largestAfter(Index skipped) const;

private:
    static constexpr int droppedBits = 20; ///< Of a float's 23 bits of fraction.

    std::array<Index, bins> m_counts{};
    double m_largest = 0;
};

/// How errors are laid along a colour map. See kernels::FrameRequest.
struct HeatScale {
    double range = 0;
    double stretch = 0;

    /// From 0 to 1, for errors from 0 to the range.
    [[nodiscard]] double placeOf(double error) const;
    [[nodiscard]] double errorAt(double place) const;
};

/// Ends at the largest error unless a few lie far above the rest, and is logarithmic where the
/// errors span decades.
[[nodiscard]] HeatScale scaleFor(const ErrorSpread& errors);

/// Errors of 8-bit samples span too little to need more than a linear scale up to the largest.
[[nodiscard]] inline bool holdsBytes(const Layer& layer)
{
    return layer.integer && layer.white <= 255;
}

/// The more of a picture is marked, the more it shows through the marks.
[[nodiscard]] kernels::Underlay underlayFor(Index marked, Index pixels);

} // namespace deltascope::core
