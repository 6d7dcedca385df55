#include "core/base/machine.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>

namespace deltascope::core {

void parallelFor(Index count, const std::function<void(Index)>& work)
{
    if (count == 1)
        work(0);
    else if (count > 1)
        tbb::parallel_for(Index{0}, count, work);
}

void parallelRows(Size size, const std::function<void(Index)>& work)
{
    constexpr Index pixelsPerTask = 1 << 18;
    const Index rows = std::max<Index>(1, pixelsPerTask / std::max<Index>(1, size.width));
    parallelFor((size.height + rows - 1) / rows, [&](Index band) {
        for (Index y = band * rows; y < std::min(size.height, (band + 1) * rows); ++y)
            work(y);
    });
}

void inStages(Index count, Index inFlight, std::span<const std::function<void(Index)>> stages)
{
    constexpr auto inOrder = tbb::filter_mode::serial_in_order;
    Index next = 0;
    auto chain = tbb::make_filter<void, Index>(inOrder, [&](tbb::flow_control& flow) {
        if (next == count)
            flow.stop();
        return next++;
    });
    for (const std::function<void(Index)>& stage : stages.first(stages.size() - 1))
        chain = chain & tbb::make_filter<Index, Index>(inOrder, [&](Index item) {
                    stage(item);
                    return item;
                });
    tbb::parallel_pipeline(inFlight, chain & tbb::make_filter<Index, void>(inOrder, stages.back()));
}

int usableCores()
{
    return tbb::info::default_concurrency();
}

} // namespace deltascope::core
