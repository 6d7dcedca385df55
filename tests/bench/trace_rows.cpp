#include "core/trace/plot/plot_model.h"
#include "tests/bench/rows.h"
#include "tests/support/loaded.h"

namespace deltascope::bench {

namespace {

core::ComparedTraces pairOf(Index rows)
{
    std::array<core::Trace, 2> traces;
    std::vector<float> values(rows);
    for (int side = 0; side < 2; ++side) {
        for (Index row = 0; row < rows; ++row)
            values[row] = static_cast<float>(row % (1000 + side));
        traces.at(side).columns.push_back({"y", "V", core::Samples(values)});
    }
    core::Options options;
    options.abs.value = 500;
    core::Comparison comparison(testing::loaded(core::TracePair{traces[0], traces[1]}));
    return comparison.traces(comparison.evaluate(options));
}

/// The median over frames that pan across most of the trace. The first builds the pyramid.
double frameTime(Index rows)
{
    const core::PlotModel model(pairOf(rows));
    const auto length = static_cast<double>(rows);
    std::vector<double> times;
    for (int step = 0; step < 51; ++step) {
        const double from = length * step / 997;
        times.push_back(microsecondsOf([&] {
            std::ignore = model.frame(0, core::Component::Real,
                                      core::AxisRange{from, from + length * 0.9}, 1600);
        }));
    }
    return median(times);
}

} // namespace

void addTraceRows()
{
    addRow("trace/plot_frame", "100M_samples",
           [] { return Times{frameTime(100'000'000), {{"1M_samples", frameTime(1'000'000)}}}; });
}

} // namespace deltascope::bench
