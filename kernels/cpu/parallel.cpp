#include "kernels/cpu/parallel.h"

#include <oneapi/tbb/parallel_for.h>

namespace deltascope::kernels::cpu {

void parallelFor(Index count, Index bytes, const std::function<void(Index)>& task)
{
    constexpr Index leastSharedBytes = Index{2} << 20;
    if (count > 1 && bytes >= leastSharedBytes) {
        tbb::parallel_for(Index{0}, count, task);
        return;
    }
    for (Index i = 0; i < count; ++i)
        task(i);
}

} // namespace deltascope::kernels::cpu
