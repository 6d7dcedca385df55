#include "core/model/metrics.h"

#include "deltascope/kernels/ssim.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

// New rows go last, because each adds a column to the CSV report.
constexpr std::array metricRows{
    Metric{.name = "ssim",
           .label = "SSIM",
           .unit = "",
           .worse = Metric::Worse::Lower,
           .ideal = 1,
           .highest = 1,
           .decimals = 6,
           .limitOption = "min-ssim",
           .limitHelp = "Judge by the worst channel's SSIM instead of the differing pixels",
           .mapTitle = "1 − SSIM, worst channel",
           .smallestSide = kernels::ssimWindow,
           .samplesPerCudaStart = 13e6,
           .measures = {measureSsim<Memory::Host>, measureSsim<deviceOrHost>}},
};

} // namespace

double Metric::rounded(double figure, int toDecimals) const
{
    const double steps = std::pow(10.0, toDecimals);
    return (worse == Worse::Lower ? std::floor(figure * steps) : std::ceil(figure * steps)) / steps;
}

std::string Metric::text(double figure) const
{
    return fmt::format("{:.{}f}{}{}", rounded(figure, decimals), decimals, unit.empty() ? "" : " ",
                       unit);
}

std::span<const Metric> allMetrics()
{
    return metricRows;
}

std::vector<std::pair<const Metric*, double>> listed(const MetricValues& values)
{
    std::vector<std::pair<const Metric*, double>> found;
    for (const Metric& metric : metricRows) {
        if (const auto value = values.find(metric.name); value != values.end())
            found.emplace_back(&metric, value->second);
    }
    return found;
}

} // namespace deltascope::core
