#include "deltascope/kernels/flip.h"

#include "core/model/options.h"

namespace deltascope::core {

namespace {

template <Memory M>
kernels::FlipFigures flipOf(const MetricInput<M>& input, const kernels::ColourPair<M>& pair,
                            kernels::View<float, M> map)
{
    std::optional<kernels::Exposures> exposures;
    if (input.coding.reference == kernels::Transfer::Linear ||
        input.coding.test == kernels::Transfer::Linear) {
        exposures = kernels::flipExposures(input.context, pair, input.options.toneMapper);
        // With no light in either image FLIP would see nothing, and so excuse anything.
        if (!exposures)
            return {1, 1, 1, 1, 1};
    }
    kernels::Buffer<float, M> own;
    if (map.empty())
        own.reshape(std::visit([](auto view) { return view.size(); }, pair.test));
    return kernels::flip(input.context, pair, map.empty() ? own.view() : map, exposures,
                         input.options.pixelsPerDegree);
}

} // namespace

template <Memory M>
kernels::PerChannel<MetricValues> measureFlip(const MetricInput<M>& input)
{
    return input.byColour([&](const kernels::ColourPair<M>& pair, kernels::View<float, M> map) {
        const kernels::FlipFigures found = flipOf(input, pair, map);
        MetricValues figures{{"flip_mean", found.mean},
                             {"flip_median", found.median},
                             {"flip_p95", found.p95},
                             {"flip_p99", found.p99},
                             {"flip_max", found.max}};
        // Only equal images score 0, even if the change is in light that no exposure shows.
        for (auto& [name, figure] : figures)
            figure = std::max<double>(figure, std::numeric_limits<float>::min());
        return figures;
    });
}

template kernels::PerChannel<MetricValues> measureFlip(const MetricInput<Memory::Host>&);
#if DELTASCOPE_HAS_CUDA
template kernels::PerChannel<MetricValues> measureFlip(const MetricInput<Memory::Device>&);
#endif

} // namespace deltascope::core
