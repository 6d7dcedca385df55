#pragma once

#include "core/image/image.h"
#include "core/model/tools.h"
#include "deltascope/kernels/compare.h"

namespace deltascope::core {

/// Every channel of every page. Backend::Auto means the CPU. Throws kernels::CudaError.
[[nodiscard]] std::vector<ChannelStatistics> statisticsOf(const Image& image, Backend backend);

/// The least and the greatest sample of these channels together, found on the CPU.
[[nodiscard]] ChannelStatistics extremesOf(const Pixels& pixels, kernels::ChannelSet channels);

/// The least or greatest of the images' samples, or the first image divided by each of the others.
/// Channels pair as in a comparison. A ratio is opaque, since one of alphas would hide it.
/// Throws Error unless the images have the same pages, sizes and channels; and kernels::CudaError.
[[nodiscard]] Image composite(std::span<const Image> images, const Compositing& how);

} // namespace deltascope::core
