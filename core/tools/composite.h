#pragma once

#include "core/compare/backend.h"
#include "core/data/image.h"
#include "deltascope/kernels/arithmetic.h"

namespace deltascope::core {

struct Compositing {
    enum class Operation { Min, Max, Ratio };

    Operation operation = Operation::Min;
    kernels::Scaling scaling;        ///< For Ratio.
    Backend backend = Backend::Auto; ///< Auto means the CPU.
};

/// The least or greatest of the images' samples, or the first image divided by each of the others.
/// Channels pair as in a comparison. A ratio is opaque, since one of alphas would hide it.
/// Throws Error unless the images have the same pages, sizes and channels; and kernels::CudaError.
[[nodiscard]] Image composite(std::span<const Image> images, const Compositing& how);

} // namespace deltascope::core
