#include "kernels/flip/filters.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace deltascope::kernels::flipping {

namespace {

using std::numbers::pi;
using Half = std::vector<double>;

template <class Weight>
Half halfOf(int reach, const Weight& weight)
{
    Half half(reach + 1);
    for (int k = 0; k <= reach; ++k)
        half[k] = weight(k);
    return half;
}

/// Over both sides of an even filter.
double sumOf(const Half& half)
{
    return 2 * std::accumulate(half.begin(), half.end(), 0.0) - half.front();
}

Taps divided(const Half& half, double divisor)
{
    Taps taps{};
    std::ranges::transform(half, taps.begin(),
                           [&](double tap) { return static_cast<float>(tap / divisor); });
    return taps;
}

/// The eye's sensitivity to contrast in each opponent channel.
void addColourFilters(double pixelsPerDegree, Filters& filters)
{
    const auto spread = [&](double width) { return pixelsPerDegree * std::sqrt(width / 2) / pi; };
    const int wide = static_cast<int>(std::ceil(3 * spread(0.04)));
    const auto bell = [&](double width, double height = 1) {
        return halfOf(
            wide, [&](int k) { return height * std::exp(-0.5 * std::pow(k / spread(width), 2)); });
    };
    filters.reach.wide = wide;
    // The unrolled loops leave out the taps that weigh less than a float's rounding error.
    constexpr double negligibleFrom = 5.4; // In standard deviations.
    const bool usual =
        wide == usualReach.wide && negligibleFrom * spread(0.0053) < usualReach.sharp + 1;
    filters.reach.sharp = usual ? usualReach.sharp : wide;
    for (const auto& [filter, width] : {std::pair{Luminance, 0.0047}, {RedGreen, 0.0053}}) {
        Half half = bell(width);
        half.resize(filters.reach.sharp + 1);
        filters.taps[filter] = divided(half, sumOf(half));
    }

    const Half outer = bell(0.04, std::sqrt(34.1 * std::sqrt(pi / 0.04)));
    const Half core = bell(0.025, std::sqrt(13.5 * std::sqrt(pi / 0.025)));
    const double both = std::hypot(sumOf(outer), sumOf(core));
    filters.taps[BlueYellow] = divided(outer, both);
    filters.taps[BlueYellowCore] = divided(core, both);
}

/// A Gaussian and its first two derivatives.
void addFeatureFilters(double pixelsPerDegree, Filters& filters)
{
    const double sigma = 0.5 * 0.082 * pixelsPerDegree;
    const int reach = filters.reach.feature = static_cast<int>(std::ceil(3 * sigma));
    const Half smooth =
        halfOf(reach, [&](int k) { return std::exp(-0.5 * std::pow(k / sigma, 2)); });
    const Half slope = halfOf(reach, [&](int k) { return k * smooth[k]; });
    const Half bend =
        halfOf(reach, [&](int k) { return (std::pow(k / sigma, 2) - 1) * smooth[k]; });
    const double above = sumOf(halfOf(reach, [&](int k) { return std::max(bend[k], 0.0); }));
    const double below = above - sumOf(bend);
    filters.taps[Smooth] = divided(smooth, sumOf(smooth));
    filters.taps[Slope] = divided(slope, sumOf(slope) / 2);
    filters.taps[Curvature] =
        divided(halfOf(reach, [&](int k) { return bend[k] / (bend[k] > 0 ? above : below); }), 1);
}

} // namespace

Filters filtersFor(double pixelsPerDegree)
{
    if (std::isnan(pixelsPerDegree) || pixelsPerDegree < leastPixelsPerDegree ||
        pixelsPerDegree > mostPixelsPerDegree)
        throw std::invalid_argument("flip: the pixels per degree are out of range");
    Filters filters;
    addColourFilters(pixelsPerDegree, filters);
    addFeatureFilters(pixelsPerDegree, filters);
    return filters;
}

ToneCurve curveOf(ToneMapper mapper)
{
    using enum ToneCurve::Kind;
    constexpr std::array curves{
        ToneCurve{Rational, 0.9036F, 0.018F, 0.8748F, 0.354F, 0.14F, 2.118872},
        ToneCurve{Rational, 0.231683F, 0.013791F, 0.18F, 0.3F, 0.018F, 3.127749},
        ToneCurve{.kind = Reinhard, .nearWhite = 5.666667}};
    return curves.at(static_cast<std::size_t>(mapper));
}

Plan planFor(const std::optional<Exposures>& exposures, double pixelsPerDegree)
{
    if (!exposures)
        return {filtersFor(pixelsPerDegree), {}};
    const auto [mapper, start, stop, count] = *exposures;
    if (count < 1 || !std::isfinite(start + stop))
        throw std::invalid_argument("flip: there must be at least one finite exposure");
    return {filtersFor(pixelsPerDegree), curveOf(mapper), count, static_cast<float>(start),
            static_cast<float>((stop - start) / std::max(count - 1, 1))};
}

} // namespace deltascope::kernels::flipping
