#pragma once

#include "core/model/tools.h"
#include "core/trace/trace.h"

/// What `stats` and `composite` do with traces. Backend::Auto means the CPU.
namespace deltascope::core {

/// Every signal but the axis. Throws Error and kernels::CudaError.
[[nodiscard]] std::vector<ChannelStatistics> statisticsOf(const Trace& trace, Backend backend);

/// Signals pair and are aligned as in a comparison. Throws Error unless the traces have the same
/// real signals over the same span; and kernels::CudaError.
[[nodiscard]] Trace composite(std::span<const Trace> traces, const Compositing& how);

/// Writes real signals without loss, as the extension says: .csv, .tsv, .txt or .npy. Throws Error.
void writeTrace(const std::filesystem::path& path, const Trace& trace);

} // namespace deltascope::core
