#pragma once

#include "core/base/geometry.h"
#include "deltascope/kernels/compare.h"
#include "deltascope/kernels/samples.h"

#include <map>
#include <vector>

namespace deltascope::core {

struct Options;

/// Stands for the device in code that must also compile without CUDA.
inline constexpr Memory deviceOrHost = kernels::cudaBuilt ? Memory::Device : Memory::Host;

/// What a metric is computed from: one layer of a pair of images, cut to their overlap.
template <Memory M>
struct MetricInput {
    kernels::Context<M>& context;
    kernels::AnyView<M> reference;
    kernels::AnyView<M> test;
    kernels::MaskView<M> mask;
    kernels::ChannelSet channels; ///< Those to measure.
    double white;                 ///< The sample value of full scale.
    const Options& options;
    /// Unless empty, this starts as zeros and takes each pixel's value: the higher, the worse.
    kernels::View<float, M> map{};
    /// What both images count as holding at masked pixels: the reference as it is in its file.
    /// With accepted images `reference` follows the test, so it cannot serve.
    std::optional<kernels::AnyView<M>> fallback{};
};

/// The row of a metric. Its flag, limit, config key, JSON fields, CSV column, figures in reports
/// and in the window, sort key and view all follow from this.
struct Metric {
    template <Memory M>
    using Measure = kernels::PerChannel<double> (*)(const MetricInput<M>&);
    enum class Worse { Lower, Higher };

    std::string_view name;  ///< In JSON and CSV. `--NAME` reports it, and `--view NAME` is its map.
    std::string_view label; ///< For people.
    std::string_view unit;
    Worse worse;
    double ideal;   ///< The figure of equal images.
    double highest; ///< A limit lies between 0 and this.
    int decimals;
    std::string_view limitOption; ///< Without dashes. It judges in place of the differing count.
    std::string_view limitHelp;
    std::string_view mapTitle; ///< What the map's values are. Empty for a metric with no map.
    Index smallestSide;        ///< Smaller images have no figure.
    /// One core measures this many unequal samples in the time that starting CUDA takes.
    double samplesPerCudaStart;
    /// The figure of each channel, for either back end.
    std::pair<Measure<Memory::Host>, Measure<deviceOrHost>> measures;

    template <Memory M>
    [[nodiscard]] kernels::PerChannel<double> measure(const MetricInput<M>& input) const
    {
        return std::get < M == Memory::Host ? 0 : 1 > (measures)(input);
    }

    [[nodiscard]] bool isWorse(double figure, double other) const
    {
        return worse == Worse::Lower ? figure < other : figure > other;
    }
    /// Rounded toward the worse side, so that only equal images show the ideal.
    [[nodiscard]] double rounded(double figure, int toDecimals) const;
    [[nodiscard]] std::string text(double figure) const;
};

[[nodiscard]] std::span<const Metric> allMetrics();

/// Figures or limits by Metric::name. A stored result may hold names that have no row here.
using MetricValues = std::map<std::string, double, std::less<>>;

/// The metrics that have a value, in the table's order.
[[nodiscard]] std::vector<std::pair<const Metric*, double>> listed(const MetricValues& values);

// Each lives in a file of its own in metrics/.
template <Memory M>
[[nodiscard]] kernels::PerChannel<double> measureSsim(const MetricInput<M>& input);

} // namespace deltascope::core
