#pragma once

#include "deltascope/kernels/view.h"

#include <bit>
#include <numeric>

namespace deltascope::kernels::cuda {

/// The widest load.
inline constexpr int chunkBytes = 16;

/// Loads up to a chunk from any address, and touches nothing beyond `bytes`; the rest is 0.
__device__ __noinline__ inline uint4 loadAnyChunk(const std::uint8_t* address, int bytes)
{
    if (bytes < chunkBytes) {
        std::uint32_t words[4] = {};
#pragma unroll
        for (int i = 0; i < chunkBytes - 1; ++i) {
            if (i < bytes)
                words[i / 4] |= std::uint32_t{address[i]} << (i % 4 * 8);
        }
        return {words[0], words[1], words[2], words[3]};
    }
    const int skew = reinterpret_cast<std::uintptr_t>(address) % 4;
    const auto* words = reinterpret_cast<const std::uint32_t*>(address - skew);
    if (skew == 0)
        return {words[0], words[1], words[2], words[3]};
    const std::uint32_t head = address[0] | address[1] << 8 | address[2] << 16;
    const std::uint32_t tail = address[13] | address[14] << 8 | address[15] << 16;
    const int shift = skew * 8;
    return {__funnelshift_r(head << shift, words[1], shift),
            __funnelshift_r(words[1], words[2], shift), __funnelshift_r(words[2], words[3], shift),
            __funnelshift_r(words[3], tail >> (24 - shift), shift)};
}

/// What a thread works on at a time: the fewest whole pixels that fill whole chunks. Indices into
/// it must be constants once loops are unrolled, so that it stays in registers.
template <class T, int Channels = 1>
struct Unit {
    static constexpr int pixelBytes = Channels * sizeof(T);
    static constexpr int bytes = std::lcm(chunkBytes, pixelBytes);
    static constexpr int pixels = bytes / pixelBytes;
    static constexpr int wordCount = bytes / 4;

    std::uint32_t words[wordCount];

    [[nodiscard]] __device__ T sample(int i) const
    {
        if constexpr (sizeof(T) == 8)
            return std::bit_cast<T>(std::uint64_t{words[2 * i + 1]} << 32 | words[2 * i]);
        else if constexpr (sizeof(T) == 4)
            return std::bit_cast<T>(words[i]);
        else
            return static_cast<T>(words[i * sizeof(T) / 4] >> (i * sizeof(T) % 4 * 8));
    }

    __device__ void setSample(int i, T value)
    {
        if constexpr (sizeof(T) == 8) {
            words[2 * i] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
            words[2 * i + 1] = std::bit_cast<std::uint64_t>(value) >> 32;
        } else if constexpr (sizeof(T) == 4) {
            words[i] = std::bit_cast<std::uint32_t>(value);
        } else {
            constexpr int field = sizeof(T) == 1 ? 0xF : 0xFF;
            const int shift = i * sizeof(T) % 4 * 4;
            std::uint32_t& word = words[i * sizeof(T) / 4];
            word = __byte_perm(word, value, (0x3210 & ~(field << shift)) | (0x54 & field) << shift);
        }
    }

    /// `address` is a multiple of chunkBytes.
    __device__ void load(const T* address)
    {
#pragma unroll
        for (int i = 0; i < bytes / chunkBytes; ++i)
            setChunk(i, reinterpret_cast<const uint4*>(address)[i]);
    }

    /// Loads the first `count` pixels from any address; the others are 0.
    __device__ void loadSome(const T* address, int count)
    {
#pragma unroll
        for (int i = 0; i < bytes / chunkBytes; ++i)
            setChunk(i,
                     loadAnyChunk(reinterpret_cast<const std::uint8_t*>(address) + i * chunkBytes,
                                  count * pixelBytes - i * chunkBytes));
    }

    __device__ void repeatFirstFrom(int pixel)
    {
#pragma unroll
        for (int i = Channels; i < pixels * Channels; ++i) {
            if (i / Channels >= pixel)
                setSample(i, sample(i % Channels));
        }
    }

private:
    __device__ void setChunk(int i, uint4 chunk)
    {
        words[4 * i] = chunk.x;
        words[4 * i + 1] = chunk.y;
        words[4 * i + 2] = chunk.z;
        words[4 * i + 3] = chunk.w;
    }
};

/// The whole words around a unit that starts at any address. Loading and shifting are separate
/// steps, so that the loads of many units can be in flight together.
template <class T, int Channels = 1>
class SkewedUnit {
public:
    using Samples = Unit<T, Channels>;

    /// Reads up to a word before the unit and after it.
    __device__ void load(const T* address)
    {
        m_skew = sizeof(T) >= 4 ? 0 : reinterpret_cast<std::uintptr_t>(address) % 4;
        const auto* first = reinterpret_cast<const std::uint32_t*>(
            reinterpret_cast<const std::byte*>(address) - m_skew);
#pragma unroll
        for (int i = 0; i <= Samples::wordCount; ++i)
            m_words[i] = first[i];
    }

    /// The first `count` pixels; the others are 0.
    __device__ void shiftInto(Samples& unit, int count) const
    {
#pragma unroll
        for (int i = 0; i < Samples::wordCount; ++i)
            unit.words[i] = __funnelshift_r(m_words[i], m_words[i + 1], m_skew * 8);
        if (count * Samples::pixelBytes == Samples::bytes)
            return;
#pragma unroll
        for (int i = 0; i < Samples::wordCount; ++i)
            unit.words[i] &=
                __funnelshift_lc(~0U, 0, max(0, count * Samples::pixelBytes - 4 * i) * 8);
    }

private:
    std::uint32_t m_words[Samples::wordCount + 1];
    int m_skew;
};

/// Whether every row starts at a multiple of `bytes`.
template <class T>
bool rowsAligned(DeviceView<T> view, int bytes = chunkBytes)
{
    const auto step = static_cast<std::uintptr_t>(view.height > 1 ? view.step : 0);
    return (reinterpret_cast<std::uintptr_t>(view.data) | step) % bytes == 0;
}

} // namespace deltascope::kernels::cuda
