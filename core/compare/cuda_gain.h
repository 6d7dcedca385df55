#pragma once

#include "core/compare/aligned_pair.h"
#include "core/compare/options.h"

namespace deltascope::core {

/// Whether SSIM on this many cores would take longer than starting CUDA and uploading the pair.
/// Nothing else that a comparison does can outweigh that.
[[nodiscard]] bool isSsimFasterOnCuda(const AlignedPair& pair, const Options& options, Index cores);

} // namespace deltascope::core
