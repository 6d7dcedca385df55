#include "core/image/compare/verdict.h"

#include <cstring>

namespace deltascope::core {

namespace {

/// An estimate from short runs of pixels that are spread over the layer.
double unequalShare(const Layer& layer, Size overlap)
{
    constexpr Index probes = 256;
    constexpr Index stride = 97; // Shares no factor with `probes`, so each column is met once.
    const Index run = std::min<Index>(64, overlap.width);
    const auto reference = layer.reference.bytes();
    const auto test = layer.test.bytes();
    const Index pixelBytes = test.width / layer.test.size().width;
    Index unequal = 0;
    for (Index probe = 0; probe < probes; ++probe) {
        const Index y = probe * overlap.height / probes;
        const Index at = probe * stride % probes * (overlap.width - run) / probes * pixelBytes;
        if (std::memcmp(reference.row(y) + at, test.row(y) + at, run * pixelBytes) != 0)
            ++unequal;
    }
    return static_cast<double>(unequal) / probes;
}

} // namespace

double coresToMatchCuda(const AlignedPair& pair, const Options& options,
                        std::span<const Metric* const> metrics)
{
    std::set<const Metric*> families;
    for (const auto& asked : {metricsOf(options), std::vector(metrics.begin(), metrics.end())}) {
        for (const Metric* metric : asked) {
            if (metric->covers != Metric::Covers::Signals)
                families.insert(metric->relatives().data());
        }
    }
    if (families.empty())
        return 0;
    // The CPU skips what is equal, except under a mask.
    const bool masked = !options.mask.empty() || options.maskPixels || !options.roi.empty() ||
                        !options.ignore.empty();
    double cores = 0;
    for (const AlignedPage& page : pair.pages) {
        for (const Layer& layer : page.layers) {
            // Alpha seldom differs, and an equal channel is left out.
            const Index channels = std::ssize(layer.channels) - (layer.alpha ? 1 : 0);
            const double samples = page.overlap().area() * channels *
                                   (masked ? 1 : unequalShare(layer, page.overlap()));
            for (const Metric* metric : families) {
                if (coveredChannels(*metric, layer, options).any())
                    cores += samples * (layer.integer ? 1 : metric->floatCost) /
                             metric->samplesPerCudaStart;
            }
        }
    }
    return cores;
}

} // namespace deltascope::core
