#pragma once

#include "kernels/flip/filters.h"
#include "kernels/math/light.h"

#include <bit>
#include <numeric>

// The figures of a whole image, from histograms. All sums are of integers, so their order does not
// matter.

namespace deltascope::kernels::flipping {

/// What one pixel adds to a Tally.
struct Vote {
    static constexpr std::uint32_t noBin = ~0U;

    bool counted = false;
    std::uint32_t bin = noBin;
    float value = 0; ///< Not negative.
    std::uint64_t weight = 0;
};

struct Tally {
    static constexpr int binBits = 13;
    static constexpr std::uint32_t binCount = 1U << binBits;

    std::array<std::uint64_t, binCount> bins;
    std::uint64_t counted;
    std::uint64_t weight;
    float largest;
};

/// Bins errors by their square root, so that small ones keep their weight.
template <Memory M>
struct ErrorVotes {
    static constexpr float unitWeight = 0x1p31F;

    View<float, M> map;
    MaskView<M> mask;

    /// Also clears the map under the mask.
    DELTASCOPE_HOST_DEVICE Vote operator()(Index x, Index y) const
    {
        float& error = map.row(y)[x];
        if (!mask.empty() && mask.row(y)[x] == 0) {
            error = 0;
            return {};
        }
        if (error == 0)
            return {.counted = true};
        const auto bin = static_cast<std::uint32_t>(std::sqrt(error) * Tally::binCount);
        return {true, std::min(bin, Tally::binCount - 1), error,
                static_cast<std::uint32_t>(error * unitWeight)};
    }
};

/// Bins the luminance of lit pixels by its leading bits, or within one such bin by the next bits.
template <class T, Memory M>
struct LightVotes {
    static constexpr int coarseShift = 31 - Tally::binBits;
    static constexpr int fineShift = coarseShift - Tally::binBits;

    math::Colours<T, M> colours;
    math::Side side = math::Side::Reference;
    std::uint32_t within = Vote::noBin;

    DELTASCOPE_HOST_DEVICE Vote operator()(Index x, Index y) const
    {
        const float light = math::luminanceOf(
            colours.isPlain() ? colours.plainLight(colours.image(side).pixel(x, y))
                              : colours.at(side, x, y));
        if (colours.isMasked(x, y) || !std::isfinite(light))
            return {};
        const auto bits = std::bit_cast<std::uint32_t>(light);
        if (light < std::numeric_limits<float>::min() ||
            (within != Vote::noBin && bits >> coarseShift != within))
            return {.counted = true};
        return {true, (bits >> (within == Vote::noBin ? coarseShift : fineShift)) % Tally::binCount,
                light};
    }
};

/// The bin of the vote that has `rank` votes below it. Leaves in `rank` those within that bin.
inline std::uint32_t binOfRank(const Tally& tally, std::uint64_t& rank)
{
    std::uint32_t bin = 0;
    for (; rank >= tally.bins[bin]; ++bin)
        rank -= tally.bins[bin];
    return bin;
}

/// flipExposures(), given a back end's `tallyOf(size, votes)`.
template <class T, Memory M, class TallyOf>
std::optional<Exposures> findExposures(math::Colours<T, M> colours, ToneMapper mapper,
                                       const TallyOf& tallyOf)
{
    using Votes = LightVotes<T, M>;
    // The test must not move the exposures through a reference that was made with its help.
    colours.reference = colours.fallback;
    for (const math::Side side : {math::Side::Reference, math::Side::Test}) {
        const Tally coarse = tallyOf(colours.size(), Votes{colours, side});
        const std::uint64_t lit = std::reduce(coarse.bins.begin(), coarse.bins.end());
        if (lit == 0)
            continue;
        const std::uint64_t dark = coarse.counted - lit;
        std::uint64_t rank = coarse.counted / 2 >= dark ? coarse.counted / 2 - dark : lit / 2;
        const std::uint32_t bin = binOfRank(coarse, rank);
        const std::uint32_t part =
            binOfRank(tallyOf(colours.size(), Votes{colours, side, bin}), rank);
        // Both lose their last bits, so that a whole number of stops between them stays whole.
        const double median =
            std::bit_cast<float>(bin << Votes::coarseShift | part << Votes::fineShift);
        const double largest = std::bit_cast<float>(std::bit_cast<std::uint32_t>(coarse.largest) >>
                                                    Votes::fineShift << Votes::fineShift);
        const double nearWhite = curveOf(mapper).nearWhite;
        return Exposures{mapper, std::log2(nearWhite / largest), std::log2(nearWhite / median),
                         std::max(2, static_cast<int>(std::ceil(std::log2(largest / median))))};
    }
    return std::nullopt;
}

/// From a tally of ErrorVotes.
inline FlipFigures figuresOf(const Tally& tally)
{
    if (tally.largest == 0)
        return {};
    const auto errorAt = [](double bin) { return bin * bin / Tally::binCount / Tally::binCount; };
    std::vector<double> upTo(Tally::binCount);
    double total = 0;
    for (std::uint32_t bin = 0; bin < Tally::binCount; ++bin)
        upTo[bin] = total += static_cast<double>(tally.bins[bin]) * errorAt(bin + 0.5);
    const auto percentile = [&](double share) {
        const auto bin = std::ranges::upper_bound(upTo, share * total) - upTo.begin();
        return std::min<double>(errorAt(static_cast<double>(bin + 1)), tally.largest);
    };
    const double sum = static_cast<double>(tally.weight) / ErrorVotes<Memory::Host>::unitWeight;
    return {sum / static_cast<double>(tally.counted), percentile(0.5), percentile(0.95),
            percentile(0.99), tally.largest};
}

} // namespace deltascope::kernels::flipping
