#pragma once

#include "core/base/geometry.h"
#include "deltascope/kernels/colour.h"
#include "deltascope/kernels/samples.h"
#include "deltascope/kernels/ssim.h"

#include <map>
#include <vector>

namespace deltascope::core {

struct Options;

/// Stands for the device in code that must also compile without CUDA.
inline constexpr Memory deviceOrHost = kernels::cudaBuilt ? Memory::Device : Memory::Host;

/// Figures or limits by Metric::name. A stored result may hold names that have no row here.
using MetricValues = std::map<std::string, double, std::less<>>;

/// How the samples of a layer stand for colours.
struct ColourCoding {
    std::optional<int> alpha{};
    kernels::Transfer reference = kernels::Transfer::Srgb;
    kernels::Transfer test = kernels::Transfer::Srgb;
};

/// Some channels of a layer, read as one colour.
template <Memory M>
struct ColourSet {
    kernels::ChannelSet channels;
    kernels::ColourPair<M> pair;
};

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
    ColourCoding coding{};
    /// Compared channels that form a colour with `channels` but have other rules. They count too,
    /// or a stricter rule for one channel would lower the figure of the others.
    kernels::ChannelSet companions{};
    /// Unless null, what earlier measurements of this layer have left for the next.
    kernels::PerChannel<kernels::SsimMemo<M>>* ssimMemos = nullptr;

    /// Those that have one of `channels`, with alpha last. Three channels beside alpha are one
    /// colour, and any other channel is grey.
    [[nodiscard]] std::vector<ColourSet<M>> colours() const;

    /// Gives the channels of each of colours() the figures of `measure(pair, map)`. Only the first
    /// gets the map.
    template <class Measure>
    [[nodiscard]] kernels::PerChannel<MetricValues> byColour(const Measure& measure) const
    {
        kernels::PerChannel<MetricValues> figures;
        for (kernels::View<float, M> target = map; const ColourSet<M>& colour : colours()) {
            const MetricValues found = measure(colour.pair, std::exchange(target, {}));
            for (int c = 0; c < kernels::maxChannels; ++c) {
                if (colour.channels[c])
                    figures[c] = found;
            }
        }
        return figures;
    }
};

/// The row of one figure. Its limit, config key, JSON field, CSV column, place in reports and in
/// the window, and sort key follow from this. Figures that are measured together form a family,
/// whose first row also gives a flag and a view.
struct Metric {
    template <Memory M>
    using Measure = kernels::PerChannel<MetricValues> (*)(const MetricInput<M>&);
    enum class Worse { Lower, Higher, FurtherFromZero };
    /// Colour is a page's own R, G, B or Y, and other channels only through a rule by channel.
    /// A metric of signals has no map, and is measured by the comparison of traces.
    enum class Covers { AllChannels, Colour, Signals };

    std::string_view name;  ///< In JSON and CSV.
    std::string_view label; ///< For people.
    /// `--FAMILY` reports its figures. Where that is a tolerance, giving it does.
    std::string_view family;
    bool percent = false; ///< The figure is a fraction. It is shown and limited in percent.
    Worse worse = Worse::Higher;
    double ideal = 0;   ///< The figure of equal images.
    double highest = 1; ///< A limit lies between 0 and this.
    int decimals = 6;
    std::string_view unit{}; ///< With the blank before it.

    /// Without dashes, or empty. It judges in place of the differing count.
    std::string_view limitOption{};
    std::string_view limitHelp{};
    std::string_view statistic{}; ///< Which figure a limit is for, where several share the option.
    /// For a limit that is more than a bound on this figure: why the family's figures miss it.
    std::vector<std::string> (*faults)(const MetricValues& figures, double limit) = nullptr;

    std::string_view view{};     ///< `--view VIEW` shows the map.
    std::string_view mapTitle{}; ///< What the map's values are. Empty for a row with no map.

    Covers covers = Covers::Colour;
    Index smallestSide = 1; ///< Smaller images have no figure.
    /// One core measures this many unequal integer samples in the time that starting CUDA takes.
    double samplesPerCudaStart = 0;
    double floatCost = 1; ///< How many times as long floats take.
    /// The family's figures for each channel, on either back end.
    std::pair<Measure<Memory::Host>, Measure<deviceOrHost>> measures{};

    template <Memory M>
    [[nodiscard]] kernels::PerChannel<MetricValues> measure(const MetricInput<M>& input) const
    {
        return std::get < M == Memory::Host ? 0 : 1 > (measures)(input);
    }

    /// Whether its figures and its map can be negative.
    [[nodiscard]] bool isSigned() const { return worse == Worse::FurtherFromZero; }
    [[nodiscard]] bool isWorse(double figure, double other) const;
    /// Rounded toward the worse side, so that only equal images show the ideal.
    [[nodiscard]] double rounded(double figure, int toDecimals) const;
    [[nodiscard]] std::string text(double figure) const;
    /// All rows of its family, itself included.
    [[nodiscard]] std::span<const Metric> relatives() const;
};

[[nodiscard]] std::span<const Metric> allMetrics();

/// The metrics that have a value, in the table's order.
[[nodiscard]] std::vector<std::pair<const Metric*, double>> listed(const MetricValues& values);

/// The first row of each family that the options ask for.
[[nodiscard]] std::vector<const Metric*> metricsOf(const Options& options);

/// The first row that this option sets a limit on. Null for other options.
[[nodiscard]] const Metric* metricLimitedBy(std::string_view option);

// Each lives in a file of its own in metrics/.
template <Memory M>
[[nodiscard]] kernels::PerChannel<MetricValues> measureSsim(const MetricInput<M>& input);
template <Memory M>
[[nodiscard]] kernels::PerChannel<MetricValues> measureFlip(const MetricInput<M>& input);
template <Memory M>
[[nodiscard]] kernels::PerChannel<MetricValues> measureDeltaE(const MetricInput<M>& input);
template <Memory M>
[[nodiscard]] kernels::PerChannel<MetricValues> measureBias(const MetricInput<M>& input);
[[nodiscard]] std::vector<std::string> biasFaults(const MetricValues& figures, double limit);

} // namespace deltascope::core
