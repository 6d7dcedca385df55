#pragma once

#include "core/trace/plot/plot_layout.h"

namespace deltascope::core {

using Cursors = decltype(TraceView::cursors);

/// All plots of a scene with their grids, labels and legend, for the window and the reports alike.
void drawScene(Canvas& canvas, const PlotLayout& layout, const PlotModel& model,
               const PlotScene& scene, const Cursors& cursors);

/// "v(out)", or with a component "v(out), phase".
[[nodiscard]] std::string titleOf(const PlottedSignal& signal, Component component);

} // namespace deltascope::core
