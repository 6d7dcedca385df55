#include "core/trace/compare/reducer.h"

#include "deltascope/kernels/norms.h"
#include "kernels/math/sample_error.h"

namespace deltascope::core {

using kernels::signalView;

#if DELTASCOPE_HAS_CUDA
struct Reducer::Device {
    template <class T>
    kernels::DeviceView<const T> put(std::span<const T> block, int slot)
    {
        kernels::DeviceBuffer<std::uint8_t>& buffer = buffers.at(slot);
        if (std::cmp_less(buffer.size().width, block.size_bytes()))
            buffer.reshape({static_cast<Index>(block.size_bytes()), 1});
        const auto target =
            signalView<Memory::Device>(reinterpret_cast<T*>(buffer.view().data), std::ssize(block));
        copy(context, signalView<Memory::Host>(block.data(), std::ssize(block)), target);
        return target;
    }

    kernels::CudaContext context;
    std::array<kernels::DeviceBuffer<std::uint8_t>, 2> buffers;
};
#endif

Reducer::Reducer([[maybe_unused]] Memory backend)
{
#if DELTASCOPE_HAS_CUDA
    if (backend == Memory::Device)
        m_device = std::make_shared<Device>();
#endif
}

template <class T, class Work>
auto Reducer::run(std::span<const T> first, std::span<const T> second, const Work& work)
{
#if DELTASCOPE_HAS_CUDA
    if (m_device) {
        const std::scoped_lock turn(m_turn);
        return work(m_device->context, m_device->put(first, 0), m_device->put(second, 1));
    }
#endif
    kernels::CpuContext context;
    return work(context, signalView<Memory::Host>(first.data(), std::ssize(first)),
                signalView<Memory::Host>(second.data(), std::ssize(second)));
}

double Reducer::maximumError(Block reference, Block test)
{
    return std::visit(
        [&]<class T>(std::span<const T> first) {
            return run(
                first, std::get<std::span<const T>>(test),
                [](auto& context, auto a, auto b) { return kernels::maximumError(context, a, b); });
        },
        reference);
}

kernels::Extremes<Exact> Reducer::extremes(Block block)
{
    return std::visit(
        [&]<class T>(std::span<const T> samples) -> kernels::Extremes<Exact> {
            if constexpr (kernels::ComplexSample<T>) {
                std::vector<double> magnitudes(samples.size());
                std::ranges::transform(samples, magnitudes.begin(), [](T sample) {
                    return kernels::math::modulus(std::abs(static_cast<double>(sample.re)),
                                                  std::abs(static_cast<double>(sample.im)));
                });
                return extremes(std::span<const double>(magnitudes));
            } else {
                const auto found = run(samples, {}, [](auto& context, auto view, auto) {
                    return kernels::minMaxIndex(context, view)[0];
                });
                return {static_cast<Exact>(found.min), found.minIndex,
                        static_cast<Exact>(found.max), found.maxIndex};
            }
        },
        block);
}

kernels::Extremes<Exact> exactExtremes(const Samples& samples, Index first, Index count,
                                       std::span<const std::uint8_t> mask, bool finiteOnly)
{
    std::vector<Exact> values(count);
    samples.read(first, values);
    kernels::Extremes<Exact> all = noExtremes;
    for (Index i = 0; i < count; ++i) {
        if ((mask.empty() || mask[i] != 0) &&
            !(finiteOnly && std::isinf(static_cast<double>(values[i]))))
            mergeExtremes(all, {values[i], 0, values[i], 0}, i);
    }
    return all;
}

void mergeExtremes(kernels::Extremes<Exact>& into, const kernels::Extremes<Exact>& later,
                   Index first)
{
    if (later.min.isNan())
        return;
    if (into.min.isNan() || later.min < into.min) {
        into.min = later.min;
        into.minIndex = first + later.minIndex;
    }
    if (into.max.isNan() || later.max > into.max) {
        into.max = later.max;
        into.maxIndex = first + later.maxIndex;
    }
}

} // namespace deltascope::core
