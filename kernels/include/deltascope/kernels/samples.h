#pragma once

#include "deltascope/kernels/view.h"

#include <array>
#include <cstdint>

namespace deltascope::kernels {

/// Laid out as std::complex is, which does not allow integers.
template <class T>
struct Complex {
    T re;
    T im;
};

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

template <class T>
concept RealSample =
    ImageSample<T> ||
    OneOf<T, std::int8_t, std::uint32_t, std::int32_t, std::uint64_t, std::int64_t>;

template <class T>
concept ComplexSample = OneOf<T, Complex<std::int16_t>, Complex<std::int32_t>,
                              Complex<std::int64_t>, Complex<float>, Complex<double>>;

template <class T>
concept SignalSample = RealSample<T> || ComplexSample<T>;

/// Entries beyond a view's channels are zero.
template <class T>
using PerChannel = std::array<T, maxChannels>;

/// A view of `length` consecutive samples.
template <Memory M, class T>
[[nodiscard]] constexpr View<T, M> signalView(T* samples, Index length)
{
    return {samples, length, 1, 1, length * Index{sizeof(T)}};
}

} // namespace deltascope::kernels
