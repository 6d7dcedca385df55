#pragma once

#include <cstdint>

// Reductions over a whole warp. Every lane gets the result.

namespace deltascope::kernels::cuda {

inline constexpr int warpLanes = 32;
inline constexpr unsigned wholeWarp = ~0U;

__device__ inline std::uint32_t warpMax(std::uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(wholeWarp, value);
#else
    for (int distance = warpLanes / 2; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(wholeWarp, value, distance));
    return value;
#endif
}

__device__ inline std::uint64_t warpMax(std::uint64_t value)
{
    const std::uint32_t high = warpMax(static_cast<std::uint32_t>(value >> 32));
    const std::uint32_t low = warpMax(value >> 32 == high ? static_cast<std::uint32_t>(value) : 0);
    return std::uint64_t{high} << 32 | low;
}

/// For values that are not negative, whose bits are ordered as they are.
__device__ inline float warpMax(float value)
{
    return __uint_as_float(warpMax(__float_as_uint(value)));
}

__device__ inline double warpMax(double value)
{
    return __longlong_as_double(warpMax(static_cast<std::uint64_t>(__double_as_longlong(value))));
}

/// The least `place`, which is not negative, among the lanes that are eligible. One must be.
template <class Place>
__device__ Place warpFirst(bool eligible, Place place)
{
    using Bits = std::make_unsigned_t<Place>;
    return static_cast<Place>(~warpMax(eligible ? ~static_cast<Bits>(place) : Bits{0}));
}

template <class T>
__device__ T warpSum(T value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (std::is_same_v<T, std::uint32_t>)
        value = __reduce_add_sync(wholeWarp, value);
    else
#endif
        for (int distance = warpLanes / 2; distance > 0; distance /= 2)
            value += __shfl_xor_sync(wholeWarp, value, distance);
    return value;
}

} // namespace deltascope::kernels::cuda
