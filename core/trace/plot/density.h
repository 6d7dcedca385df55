#pragma once

#include "core/trace/plot/plot_model.h"

namespace deltascope::core {

/// Finds where the signal and its error swing too fast to be drawn as lines, and estimates how
/// their samples are spread there from a few hundred rows for each cell.
void addDensity(const PlottedSignal& signal, Component component, PlotFrame& frame);

} // namespace deltascope::core
