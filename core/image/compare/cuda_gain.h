#pragma once

#include "core/image/compare/aligned_pair.h"
#include "core/model/options.h"

namespace deltascope::core {

/// With fewer cores than this, the metrics take longer on the CPU than starting CUDA and uploading
/// the pair. Nothing else that a comparison does can outweigh that start.
[[nodiscard]] double coresToMatchCuda(const AlignedPair& pair, const Options& options,
                                      std::span<const Metric* const> metrics);

} // namespace deltascope::core
