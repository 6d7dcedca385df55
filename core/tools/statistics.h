#pragma once

#include "core/compare/backend.h"
#include "core/data/image.h"

namespace deltascope::core {

/// In the file's own units. NaN is skipped, and positions are the first in row order.
struct ChannelStatistics {
    std::string name;
    std::optional<std::size_t> page; ///< Only if the file has several.
    Index count = 0;
    double min = 0;
    Point minAt;
    double max = 0;
    Point maxAt;
};

/// Every channel of every page. Backend::Auto means the CPU. Throws kernels::CudaError.
[[nodiscard]] std::vector<ChannelStatistics> statisticsOf(const Image& image, Backend backend);

} // namespace deltascope::core
