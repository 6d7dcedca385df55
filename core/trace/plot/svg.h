#pragma once

#include "core/trace/plot/plot_model.h"

namespace deltascope::core {

/// For reports: the worst signals in full, and a close-up of the worst interval if it is short.
[[nodiscard]] std::vector<Plot> plotsOf(const PlotModel& model, const std::stop_token& stop = {});

} // namespace deltascope::core
