#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/model/comparer.h"
#include "core/model/options.h"
#include "core/model/result.h"
#include "deltascope/kernels/classify.h"

/// What the options mean: the part of a comparison that needs no pixels.
namespace deltascope::core {

/// Throws Error if the options name a channel that neither image has.
void checkChannels(const AlignedPair& pair, const Options& options);

[[nodiscard]] kernels::ChannelSet comparedChannels(const Layer& layer, const Options& options);

/// The tolerances in the layer's sample units.
[[nodiscard]] kernels::PixelRules rulesFor(const Layer& layer, const kernels::Figures& figures,
                                           const Options& options);

/// Adds a layer's compared channels to the result, and raises the pair's figures to theirs.
void addChannels(PairResult& result, const AlignedPair& pair, std::size_t page, std::size_t layer,
                 const kernels::Figures& figures);

/// A page's grades. Empty `states` stand for equal pixels, and an empty mask leaves none out.
[[nodiscard]] std::vector<Grade> gradesOf(Size size,
                                          kernels::HostView<const kernels::PixelState> states,
                                          kernels::MaskView<Memory::Host> mask);

/// The channels of a layer that a metric measures, and that its limit judges.
[[nodiscard]] kernels::ChannelSet coveredChannels(const Metric& metric, const Layer& layer,
                                                  const Options& options);

/// What equal images score in the metric's family.
[[nodiscard]] MetricValues idealFigures(const Metric& metric);

/// Gives the pair its worst channel's figures of the metric's family. A metric of all channels
/// gives none if some channel has none.
void setWorstOfChannels(const Metric& metric, PairResult& result);

/// The pages, and the channels of interest, that only one image has. No tolerance excuses them.
[[nodiscard]] std::vector<std::string> structuralFaults(const AlignedPair& pair,
                                                        const Options& options);

/// The --size-slack that the pair needs.
[[nodiscard]] Index sizeDifference(const AlignedPair& pair);

/// Sets the verdict, the reasons and the notes from the figures. Throws Error if nothing was
/// compared and nothing else fails the pair.
void judge(const AlignedPair& pair, PairResult& result);

/// With fewer cores than this, the metrics take longer on the CPU than starting CUDA and uploading
/// the pair. Nothing else that a comparison does can outweigh that start.
[[nodiscard]] double coresToMatchCuda(const AlignedPair& pair, const Options& options,
                                      std::span<const Metric* const> metrics);

} // namespace deltascope::core
