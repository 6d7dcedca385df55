#pragma once

#include "kernels/cuda/unit.cuh"
#include "kernels/math/sample_error.h"

namespace deltascope::kernels::cuda {

/// Narrow integers are worked on a word at a time.
template <class T>
inline constexpr bool packed = std::is_integral_v<T> && sizeof(T) <= 2;

/// math::exactError() of every sample of two units.
template <class T, int Channels>
    requires packed<T>
__device__ auto packedErrors(const Unit<T, Channels>& reference, const Unit<T, Channels>& test)
{
    // Flipping the sign bits makes signed samples unsigned, and keeps their differences.
    constexpr std::uint32_t signs = std::is_unsigned_v<T> ? 0
                                    : sizeof(T) == 1      ? 0x80808080
                                                          : 0x80008000;
    Unit<math::Error<T>, Channels> errors;
#pragma unroll
    for (int i = 0; i < errors.wordCount; ++i) {
        const std::uint32_t a = reference.words[i] ^ signs;
        const std::uint32_t b = test.words[i] ^ signs;
        errors.words[i] = sizeof(T) == 1 ? __vabsdiffu4(a, b) : __vmaxu2(a, b) - __vminu2(a, b);
    }
    return errors;
}

/// The largest value of each channel that a thread has met. T is unsigned or floating.
template <class T, int Channels>
class Maxima {
public:
    __device__ void raise(int channel, T value)
    {
        m_values[channel] = max(m_values[channel], value);
    }

    [[nodiscard]] __device__ T ofChannel(int channel) const { return m_values[channel]; }

private:
    T m_values[Channels] = {};
};

/// The hardware has a maximum of half words but none of bytes. The high byte of the largest half
/// word is the largest high byte, though, and a shift makes the low bytes high.
template <class T, int Channels>
    requires packed<T>
class Maxima<T, Channels> {
public:
    __device__ void raise(const Unit<T, Channels>& unit)
    {
#pragma unroll
        for (int i = 0; i < unit.wordCount; ++i) {
            m_high[i % period] = __vmaxu2(m_high[i % period], unit.words[i]);
            if constexpr (sizeof(T) == 1)
                m_low[i % period] = __vmaxu2(m_low[i % period], unit.words[i] << 8);
        }
    }

    [[nodiscard]] __device__ std::uint32_t ofChannel(int channel) const
    {
        std::uint32_t largest = 0;
#pragma unroll
        for (int byte = 0; byte < period * 4; byte += sizeof(T)) {
            const bool low = sizeof(T) == 1 && byte % 2 == 0;
            const std::uint32_t half = (low ? m_low : m_high)[byte / 4] >> (byte & 2) * 8 & 0xFFFF;
            if (byte / sizeof(T) % Channels == channel)
                largest = max(largest, sizeof(T) == 1 ? half >> 8 : half);
        }
        return largest;
    }

private:
    /// Words after which the channels repeat.
    static constexpr int period = std::lcm(4, Unit<T, Channels>::pixelBytes) / 4;

    std::uint32_t m_high[period] = {};
    std::uint32_t m_low[period] = {};
};

/// Raises `maxima` by math::finiteMagnitude() of every sample.
template <class T, int Channels>
__device__ void raiseByMagnitudes(Maxima<math::Magnitude<T>, Channels>& maxima,
                                  const Unit<T, Channels>& unit)
{
    if constexpr (std::is_unsigned_v<T>) {
        maxima.raise(unit);
    } else if constexpr (packed<T>) {
        maxima.raise(packedErrors(unit, {}));
    } else {
#pragma unroll
        for (int i = 0; i < unit.pixels * Channels; ++i)
            maxima.raise(i % Channels, math::finiteMagnitude(unit.sample(i)));
    }
}

/// Raises `maxima` by math::exactError() of every pair of samples.
template <class T, int Channels>
__device__ void raiseByErrors(Maxima<math::Error<T>, Channels>& maxima,
                              const Unit<T, Channels>& reference, const Unit<T, Channels>& test)
{
    if constexpr (packed<T>) {
        maxima.raise(packedErrors(reference, test));
    } else {
#pragma unroll
        for (int i = 0; i < reference.pixels * Channels; ++i)
            maxima.raise(i % Channels, math::exactError(reference.sample(i), test.sample(i)));
    }
}

} // namespace deltascope::kernels::cuda
