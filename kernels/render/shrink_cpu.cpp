#include "kernels/render/shrink.h"

#include "kernels/cpu/parallel.h"

#include <cstring>
#include <vector>

namespace deltascope::kernels::render {
namespace {

template <int Channels, class T>
void keepEvenPixels(const T* source, T* target, Index count)
{
    for (Index x = 0; x < count; ++x)
        std::memcpy(target + x * Channels, source + 2 * x * Channels, Channels * sizeof(T));
}

/// Merges at every pixel and then drops every other one: twice the arithmetic, but it vectorises
/// whatever the number of channels.
template <class T>
void shrinkRow(const T* upper, const T* lower, Index width, int channels, T* __restrict every,
               T* target)
{
    const Index last = (width - 1) * channels;
    for (Index i = 0; i < last; ++i)
        every[i] = merged(upper[i], upper[i + channels], lower[i], lower[i + channels]);
    for (Index i = last; i < last + channels; ++i)
        every[i] = merged(upper[i], upper[i], lower[i], lower[i]);

    constexpr std::array keep{keepEvenPixels<1, T>, keepEvenPixels<2, T>, keepEvenPixels<3, T>,
                              keepEvenPixels<4, T>};
    keep.at(channels - 1)(every, target, (width + 1) / 2);
}

template <class T>
bool sameRun(const Pair<const T, Memory::Host>& pair, Index x, Index y, Index pixels)
{
    const Index count = std::min(pixels, pair.test.width - x) * pair.test.channels;
    const Index row = std::min(y, pair.test.height - 1);
    return sameBytes(pair.reference.pixel(x, row), pair.test.pixel(x, row), count);
}

} // namespace

template <class T>
void shrink(CpuContext& /*context*/, HostView<const T> source, HostView<T> target)
{
    cpu::eachBand(target, [&](Index top, Index bottom) {
        std::vector<T> every(source.rowSamples());
        for (Index y = top; y < bottom; ++y) {
            shrinkRow(source.row(2 * y), source.row(std::min(2 * y + 1, source.height - 1)),
                      source.width, source.channels, every.data(), target.row(y));
        }
    });
}

template <class T>
void shrinkErrors(CpuContext& /*context*/, Pair<const T, Memory::Host> source,
                  Pair<T, Memory::Host> target)
{
    constexpr Index run = 32;
    cpu::eachBand(target.test, [&](Index top, Index bottom) {
        for (Index y = top; y < bottom; ++y) {
            for (Index first = 0; first < target.test.width; first += run) {
                if (sameRun(source, 2 * first, 2 * y, 2 * run) &&
                    sameRun(source, 2 * first, 2 * y + 1, 2 * run))
                    continue;
                for (Index x = first; x < std::min(first + run, target.test.width); ++x)
                    keepWorst(source, target, x, y);
            }
        }
    });
}

template void shrink(CpuContext&, HostView<const PixelState>, HostView<PixelState>);
template void shrink(CpuContext&, HostView<const Peak>, HostView<Peak>);
DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_SHRINK, Memory::Host)

} // namespace deltascope::kernels::render
