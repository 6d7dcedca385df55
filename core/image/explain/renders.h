#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/comparer.h"
#include "core/model/metrics/noise.h"

namespace deltascope::core {

[[nodiscard]] constexpr bool speaksOfNoise(Diagnosis::Kind kind)
{
    using enum Diagnosis::Kind;
    return kind == Noise || kind == Bias || kind == Noisier;
}

/// Of the page's own colour. Without a limit on bias, only if its difference looks like noise.
[[nodiscard]] std::optional<NoiseAnalysis> analyseNoise(const Evidence& evidence,
                                                        const Options& options);

/// Noise, bias or more noise. Nothing if the difference does not look like noise at all.
[[nodiscard]] std::optional<Diagnosis>
diagnoseNoise(const NoiseAnalysis& noise, const Evidence& evidence, const PairResult& result);

/// Adds boxes around the blocks that are beyond the limit on bias, or without a limit around those
/// that stand out from the rest. The most biased come first. Returns whether there are any.
[[nodiscard]] bool addBiasedRegions(const NoiseAnalysis& noise, const Options& options,
                                    const Evidence& evidence, std::size_t page,
                                    std::vector<Region>& regions);

/// The options with a round --max-bias that leaves room for other seeds, if the pair then passes.
[[nodiscard]] std::optional<Options> suggestForNoise(const NoiseAnalysis& noise, Options options,
                                                     const Comparer::Trial& passes);

/// Whether alpha or another layer differs too, of which noise and bias say nothing.
[[nodiscard]] bool differsBeyondColour(const PairResult& result, const AlignedPage& page);

} // namespace deltascope::core
