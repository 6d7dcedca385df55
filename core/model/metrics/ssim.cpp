#include "deltascope/kernels/ssim.h"

#include "core/model/metrics.h"

#include <cmath>

namespace deltascope::core {

template <Memory M>
kernels::PerChannel<MetricValues> measureSsim(const MetricInput<M>& input)
{
    kernels::PerChannel<MetricValues> figures{};
    for (int c = 0; c < kernels::maxChannels; ++c) {
        if (!input.channels[c])
            continue;
        const std::optional<double> mean = kernels::ssim<M>(
            input.context, input.reference, input.test, c, input.white, input.mask, input.map,
            input.fallback, input.ssimMemos ? &input.ssimMemos->at(c) : nullptr);
        // Only equal channels score 1, and samples so large that the sums overflow score least.
        figures[c]["ssim"] =
            mean && std::isfinite(*mean) ? std::min(*mean, std::nextafter(1.0, 0.0)) : -1;
    }
    return figures;
}

template kernels::PerChannel<MetricValues> measureSsim(const MetricInput<Memory::Host>&);
#if DELTASCOPE_HAS_CUDA
template kernels::PerChannel<MetricValues> measureSsim(const MetricInput<Memory::Device>&);
#endif

} // namespace deltascope::core
