#include "core/model/metrics.h"

#include "core/model/options.h"
#include "deltascope/kernels/ssim.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

constexpr Metric ssimRow{.name = "ssim",
                         .label = "SSIM",
                         .family = "ssim",
                         .worse = Metric::Worse::Lower,
                         .ideal = 1,
                         .limitOption = "min-ssim",
                         .limitHelp =
                             "Judge by the worst channel's SSIM instead of the differing pixels",
                         .view = "ssim",
                         .mapTitle = "1 − SSIM, worst channel",
                         .covers = Metric::Covers::AllChannels,
                         .smallestSide = kernels::ssimWindow,
                         .samplesPerCudaStart = 13e6,
                         .measures = {measureSsim<Memory::Host>, measureSsim<deviceOrHost>}};

constexpr Metric flipRow{.name = "flip_mean",
                         .label = "FLIP",
                         .family = "flip",
                         .limitOption = "max-flip",
                         .limitHelp = "Judge colour by FLIP's mean, median, p95, p99 or max",
                         .statistic = "mean",
                         .view = "perceptual",
                         .mapTitle = "FLIP error",
                         .samplesPerCudaStart = 20e6,
                         .floatCost = 10,
                         .measures = {measureFlip<Memory::Host>, measureFlip<deviceOrHost>}};

constexpr Metric deltaERow{.name = "delta_e_max",
                           .label = "CIEDE2000",
                           .family = "delta-e",
                           .decimals = 4,
                           .view = "delta-e",
                           .mapTitle = "CIEDE2000",
                           .samplesPerCudaStart = 2e6,
                           .measures = {measureDeltaE<Memory::Host>, measureDeltaE<deviceOrHost>}};

constexpr Metric biasRow{.name = "bias",
                         .label = "Bias",
                         .family = "bias",
                         .percent = true,
                         .worse = Metric::Worse::FurtherFromZero,
                         .highest = 100,
                         .decimals = 2,
                         .limitOption = "max-bias",
                         .limitHelp =
                             "Excuse a render's noise if its colour is off by no more than this",
                         .faults = biasFaults,
                         .view = "bias",
                         .mapTitle = "test / reference − 1, beyond noise",
                         .samplesPerCudaStart = 100e6,
                         .measures = {measureBias<Memory::Host>, measureBias<deviceOrHost>}};

constexpr Metric snrRow{.name = "snr",
                        .label = "SNR",
                        .family = "snr",
                        .worse = Metric::Worse::Lower,
                        .ideal = std::numeric_limits<double>::infinity(),
                        .decimals = 2,
                        .unit = " dB",
                        .covers = Metric::Covers::Signals};

/// A later row of a family. It has a limit only if it has a statistic.
constexpr Metric besides(Metric row, std::string_view name, std::string_view label,
                         std::string_view statistic = {})
{
    row.name = name;
    row.label = label;
    row.statistic = statistic;
    row.limitOption = statistic.empty() ? "" : row.limitOption;
    row.view = row.mapTitle = {};
    return row;
}

constexpr Metric asMagnitude(Metric row)
{
    row.worse = Metric::Worse::Higher;
    return row;
}

constexpr Metric asRatio(Metric row)
{
    row.percent = false;
    row.worse = Metric::Worse::Higher;
    row.ideal = 1;
    return row;
}

// New rows go last, because each adds a column to the CSV report.
constexpr std::array metricRows{
    ssimRow,
    flipRow,
    besides(flipRow, "flip_median", "FLIP median", "median"),
    besides(flipRow, "flip_p95", "FLIP p95", "p95"),
    besides(flipRow, "flip_p99", "FLIP p99", "p99"),
    besides(flipRow, "flip_max", "FLIP max", "max"),
    deltaERow,
    biasRow,
    besides(biasRow, "bias_low", "Bias at least"),
    besides(biasRow, "bias_high", "Bias at most"),
    asMagnitude(besides(biasRow, "bias_block", "Bias proven in a block")),
    asRatio(besides(biasRow, "noise_ratio", "Noise ratio")),
    snrRow,
};

} // namespace

template <Memory M>
std::vector<ColourSet<M>> MetricInput<M>::colours() const
{
    std::vector<ColourSet<M>> sets;
    const auto add = [&](std::array<int, 3> rgb) {
        const kernels::ChannelSet own =
            channels & kernels::ChannelSet().set(rgb[0]).set(rgb[1]).set(rgb[2]);
        const auto transfer = [&](kernels::Transfer ofColour) {
            return rgb[0] == coding.alpha ? kernels::Transfer::Linear : ofColour;
        };
        if (own.any())
            sets.push_back({own,
                            {reference, test, white, transfer(coding.reference),
                             transfer(coding.test), rgb, mask, channels | companions, fallback}});
    };
    std::vector<int> colour;
    for (int c = 0; c < std::visit([](auto view) { return view.channels; }, test); ++c) {
        if (c != coding.alpha)
            colour.push_back(c);
    }
    if (colour.size() == 3) {
        add({colour[0], colour[1], colour[2]});
    } else {
        for (const int c : colour)
            add({c, c, c});
    }
    if (const std::optional<int> alpha = coding.alpha)
        add({*alpha, *alpha, *alpha});
    return sets;
}

template struct MetricInput<Memory::Host>;
#if DELTASCOPE_HAS_CUDA
template struct MetricInput<Memory::Device>;
#endif

bool Metric::isWorse(double figure, double other) const
{
    if (isSigned())
        return std::abs(figure) > std::abs(other);
    return worse == Worse::Lower ? figure < other : figure > other;
}

double Metric::rounded(double figure, int toDecimals) const
{
    const double steps = std::pow(10.0, toDecimals);
    return (worse == Worse::Lower ? std::floor(figure * steps) : std::ceil(figure * steps)) / steps;
}

std::string Metric::text(double figure) const
{
    // An estimate with a margin gains nothing from being rounded to one side.
    const double scaled = percent ? 100 * figure : figure;
    const double steps = std::pow(10.0, decimals);
    const double shown =
        isSigned() ? std::round(scaled * steps) / steps : rounded(scaled, decimals);
    return fmt::format("{}{:.{}f}{}", isSigned() && shown > 0 ? "+" : "", shown == 0 ? 0.0 : shown,
                       decimals, percent ? "%" : unit);
}

std::span<const Metric> Metric::relatives() const
{
    return {std::ranges::find(metricRows, family, &Metric::family),
            static_cast<std::size_t>(std::ranges::count(metricRows, family, &Metric::family))};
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

std::vector<const Metric*> metricsOf(const Options& options)
{
    std::vector<const Metric*> asked;
    for (const Metric& metric : metricRows) {
        const Metric* first = metric.relatives().data();
        const OptionSpec* tolerance = optionNamed(metric.family);
        if ((options.limits.contains(metric.name) ||
             (tolerance && !tolerance->values(options).empty())) &&
            std::ranges::count(asked, first) == 0)
            asked.push_back(first);
    }
    return asked;
}

const Metric* metricLimitedBy(std::string_view option)
{
    const auto* found = std::ranges::find(metricRows, option, &Metric::limitOption);
    return found == metricRows.end() ? nullptr : found;
}

} // namespace deltascope::core
