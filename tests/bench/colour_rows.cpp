#include "core/image/compare/resident.h"
#include "deltascope/kernels/flip.h"
#include "tests/bench/rows.h"

#include <cmath>
#include <random>

namespace deltascope::bench {
namespace {

using kernels::Transfer;

/// A ramp with noise. As floats it has a lamp, for which HDR-FLIP takes 13 exposures.
template <class T>
core::Pixels noisyRender(unsigned seed)
{
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> grain(0.8F, 1.2F);
    kernels::HostBuffer<T> pixels(fullHd.image, 3);
    const auto view = pixels.view();
    for (Index y = 0; y < view.height; ++y) {
        for (Index i = 0; i < view.rowSamples(); ++i) {
            const float light = grain(random) * (0.2F + 0.6F * i / view.rowSamples());
            view.row(y)[i] = static_cast<T>(sizeof(T) == 1 ? 255 * light
                                            : y < 20       ? 3000 * light
                                                           : light);
        }
    }
    return core::Pixels(std::move(pixels));
}

/// From resident images to figures on the host, by the clock on the wall.
template <class T, Memory M, class Measure>
Times timeColours(const Measure& measure)
{
    kernels::Context<M> context;
    const core::Resident<M> reference(context, noisyRender<T>(1));
    const core::Resident<M> test(context, noisyRender<T>(2));
    const Transfer transfer = sizeof(T) == 1 ? Transfer::Srgb : Transfer::Linear;
    const kernels::ColourPair<M> pair{reference.view(), test.view(), sizeof(T) == 1 ? 255.0 : 1.0,
                                      transfer, transfer};
    kernels::Buffer<float, M> map(fullHd.image);
    return {medianTime([&](int) { std::ignore = measure(context, pair, map.view()); }), {}};
}

} // namespace

template <Memory M>
void addColourRows()
{
    const std::string group = M == Memory::Host ? "cpu/colour" : "cuda/colour";
    addRow(group, "LDR-FLIP", [] {
        return timeColours<std::uint8_t, M>(
            [](auto& context, auto& pair, auto map) { return flip(context, pair, map); });
    });
    addRow(group, "LDR-FLIP at 120 ppd", [] {
        return timeColours<std::uint8_t, M>(
            [](auto& context, auto& pair, auto map) { return flip(context, pair, map, {}, 120); });
    });
    addRow(group, "HDR-FLIP", [] {
        return timeColours<float, M>([](auto& context, auto& pair, auto map) {
            const auto exposures = flipExposures(context, pair, kernels::ToneMapper::Aces);
            if (!exposures || exposures->count != 13)
                throw std::runtime_error("the pair does not take 13 exposures");
            return flip(context, pair, map, exposures);
        });
    });
    addRow(group, "CIEDE2000", [] {
        return timeColours<std::uint8_t, M>(
            [](auto& context, auto& pair, auto) { return largestDeltaE(context, pair); });
    });
    addRow(group, "noise", [] {
        return timeColours<float, M>(
            [](auto& context, auto& pair, auto) { return noiseCells(context, pair).size(); });
    });
}

template void addColourRows<Memory::Host>();
#if DELTASCOPE_HAS_CUDA
template void addColourRows<Memory::Device>();
#endif

} // namespace deltascope::bench
