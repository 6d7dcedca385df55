#pragma once

#include "deltascope/kernels/context.h"
#include "deltascope/kernels/pixel_state.h"
#include "kernels/math/sample_error.h"
#include "kernels/sample_lists.h"

#include <algorithm>
#include <cstring>

/// Halving: each target pixel stands for two by two source pixels, or fewer at an odd edge.
namespace deltascope::kernels::render {

[[nodiscard]] constexpr Size halved(Size size)
{
    return {(size.width + 1) / 2, (size.height + 1) / 2};
}

template <class T, Memory M>
struct Pair {
    View<T, M> reference;
    View<T, M> test;
};

template <class T>
[[nodiscard]] bool sameBytes(const T* a, const T* b, Index samples)
{
    return std::memcmp(reinterpret_cast<const std::byte*>(a), reinterpret_cast<const std::byte*>(b),
                       samples * sizeof(T)) == 0;
}

/// A value of a map, of which halving keeps the one furthest from 0.
struct Peak {
    float value;
};

[[nodiscard]] constexpr Peak higher(Peak a, Peak b)
{
    return std::max(b.value, -b.value) > std::max(a.value, -a.value) ? b : a;
}

/// The mean of samples, the gravest of states and the highest of peaks.
template <class T>
[[nodiscard]] constexpr T merged(T a, T b, T c, T d)
{
    if constexpr (std::same_as<T, PixelState>)
        return std::max(std::max(a, b), std::max(c, d));
    else if constexpr (std::same_as<T, Peak>)
        return higher(higher(a, b), higher(c, d));
    else if constexpr (std::integral<T>)
        return static_cast<T>((a + b + c + d + 2) >> 2);
    else
        return (a / 4 + b / 4) + (c / 4 + d / 4);
}

/// Gives each channel of the target's pixel the two samples that are furthest apart, or zeros.
template <class T, Memory M>
DELTASCOPE_HOST_DEVICE void keepWorst(const Pair<const T, M>& source, const Pair<T, M>& target,
                                      Index x, Index y)
{
    const Index right = std::min(2 * x + 1, source.reference.width - 1);
    const Index bottom = std::min(2 * y + 1, source.reference.height - 1);
    for (int channel = 0; channel < source.reference.channels; ++channel) {
        double worst = 0;
        T worstReference{};
        T worstTest{};
        for (int corner = 0; corner < 4; ++corner) {
            const Index sourceX = (corner & 1) != 0 ? right : 2 * x;
            const Index sourceY = (corner & 2) != 0 ? bottom : 2 * y;
            const T reference = source.reference.pixel(sourceX, sourceY)[channel];
            const T test = source.test.pixel(sourceX, sourceY)[channel];
            if (const double error = math::sampleError(reference, test); error > worst) {
                worst = error;
                worstReference = reference;
                worstTest = test;
            }
        }
        target.reference.pixel(x, y)[channel] = worstReference;
        target.test.pixel(x, y)[channel] = worstTest;
    }
}

/// Applies merged().
template <class T>
void shrink(CpuContext& context, HostView<const T> source, HostView<T> target);
template <class T>
void shrink(CudaContext& context, DeviceView<const T> source, DeviceView<T> target);

/// Applies keepWorst(). A host target must start as zeros: equal areas are not written.
template <class T>
void shrinkErrors(CpuContext& context, Pair<const T, Memory::Host> source,
                  Pair<T, Memory::Host> target);
template <class T>
void shrinkErrors(CudaContext& context, Pair<const T, Memory::Device> source,
                  Pair<T, Memory::Device> target);

} // namespace deltascope::kernels::render

#define DELTASCOPE_INSTANTIATE_SHRINK(T, M)                                                        \
    template void shrink(Context<M>&, View<const T, M>, View<T, M>);                               \
    template void shrinkErrors(Context<M>&, Pair<const T, M>, Pair<T, M>);
