#pragma once

#include "core/compare/backend.h"
#include "core/data/image.h"

namespace deltascope::core {

/// In the file's own units. NaN is skipped, and positions are the first in row order.
struct ChannelStatistics {
    std::string name;
    std::optional<std::size_t> page; ///< Only if the file has several.
    Index count = 0;
    long double min = 0;
    Point minAt;
    long double max = 0;
    Point maxAt;
    bool isSignal = false; ///< Of a trace: x is a row, and complex samples count by magnitude.
};

/// Every channel of every page. Backend::Auto means the CPU. Throws kernels::CudaError.
[[nodiscard]] std::vector<ChannelStatistics> statisticsOf(const Image& image, Backend backend);

} // namespace deltascope::core
