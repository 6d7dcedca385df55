#pragma once

#include "core/trace/plot/drawing.h"

namespace deltascope::core {

/// A view as a picture for a report. Throws Cancelled.
[[nodiscard]] Plot svgPlotOf(const PlotModel& model, const TraceView& view, std::string caption,
                             const std::stop_token& stop);

} // namespace deltascope::core
