#pragma once

#include "core/trace/plot/plot_model.h"

namespace deltascope::core {

/// One signal over a range of the axis: both curves with the tolerance band above, the error below,
/// and the failing rows shaded in both. Throws Cancelled.
[[nodiscard]] Plot plotOf(const PlotModel& model, std::size_t signal, Component component,
                          AxisRange range, const std::stop_token& stop = {});

/// For reports: the worst signals in full, and a close-up of the worst interval if it is short.
[[nodiscard]] std::vector<Plot> plotsOf(const PlotModel& model, const std::stop_token& stop = {});

} // namespace deltascope::core
