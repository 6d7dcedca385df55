#include "core/image/explain/heat_scale.h"

#include <cmath>
#include <numeric>

namespace deltascope::core {

void ErrorSpread::add(const ErrorSpread& other)
{
    std::ranges::transform(m_counts, other.m_counts, m_counts.begin(), std::plus());
    m_largest = std::max(m_largest, other.m_largest);
}

Index ErrorSpread::total() const
{
    return std::reduce(m_counts.begin(), m_counts.end());
}

double ErrorSpread::largestAfter(Index skipped) const
{
    for (std::size_t bin = bins; bin > 0; --bin) {
        skipped -= m_counts[bin - 1];
        if (skipped < 0)
            return std::min(edge(bin), m_largest);
    }
    return 0;
}

double HeatScale::placeOf(double error) const
{
    const double share = std::min(error / range, 1.0);
    return stretch > 0 ? std::log1p(stretch * share) / std::log1p(stretch) : share;
}

double HeatScale::errorAt(double place) const
{
    return range * (stretch > 0 ? std::expm1(place * std::log1p(stretch)) / stretch : place);
}

HeatScale scaleFor(const ErrorSpread& errors)
{
    constexpr Index fewestForOutliers = 20;
    const Index total = errors.total();
    if (total == 0)
        return {};
    // All but the top half percent.
    const double bulk = errors.largestAfter(total < fewestForOutliers ? 0 : 1 + total / 200);
    const double range = errors.largest() > 4 * bulk ? 2 * bulk : errors.largest();
    const double overMedian = range / errors.largestAfter(total / 2);
    return {range, overMedian > 16 ? std::min(overMedian, 1e6) : 0};
}

kernels::Underlay underlayFor(Index marked, Index pixels)
{
    const bool crowded = marked > pixels / 4;
    return {.faintest = crowded ? 0.12F : 0.7F, .strongest = crowded ? 0.8F : 1.0F};
}

} // namespace deltascope::core
