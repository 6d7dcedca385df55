#include "core/trace/trace.h"

namespace deltascope::core {

std::vector<Signal> Trace::signalColumns() const
{
    std::vector<Signal> signals = columns;
    if (axisColumn)
        signals.erase(signals.begin() + *axisColumn);
    return signals;
}

} // namespace deltascope::core
