#include "core/model/metrics.h"

namespace deltascope::core {

template <Memory M>
kernels::PerChannel<MetricValues> measureDeltaE(const MetricInput<M>& input)
{
    return input.byColour([&](const kernels::ColourPair<M>& pair, kernels::View<float, M> map) {
        return MetricValues{{"delta_e_max", kernels::largestDeltaE(input.context, pair, map)}};
    });
}

template kernels::PerChannel<MetricValues> measureDeltaE(const MetricInput<Memory::Host>&);
#if DELTASCOPE_HAS_CUDA
template kernels::PerChannel<MetricValues> measureDeltaE(const MetricInput<Memory::Device>&);
#endif

} // namespace deltascope::core
