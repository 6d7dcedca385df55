#pragma once

#include "deltascope/kernels/view.h"
#include "kernels/math/host_device.h"

#include <cmath>
#include <limits>

namespace deltascope::kernels::math {

enum class Extreme { Min, Max };

/// Whether `a` lies strictly further toward the extreme than `b`. False if either is NaN.
template <Extreme E, class T>
DELTASCOPE_HOST_DEVICE bool beats(T a, T b)
{
    return E == Extreme::Min ? a < b : b < a;
}

/// The value that beats no other.
template <Extreme E, class T>
inline constexpr T weakest = [] {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::has_infinity)
        return E == Extreme::Min ? Limits::infinity() : -Limits::infinity();
    else
        return E == Extreme::Min ? Limits::max() : Limits::min();
}();

/// The rule of minEvery and maxEvery: a number beats NaN, and a tie, as of 0 and -0, goes to
/// `source`.
template <Extreme E, class T>
DELTASCOPE_HOST_DEVICE T every(T source, T target)
{
    if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(source))
            return target;
    }
    return beats<E>(target, source) ? target : source;
}

/// The best value met so far, and the first place where it was met.
template <Extreme E, class T>
struct Leader {
    static constexpr Index nowhere = std::numeric_limits<Index>::max();

    T value = weakest<E, T>;
    Index place = nowhere;

    /// Rivals may come in any order. NaN never takes the lead.
    DELTASCOPE_HOST_DEVICE void meet(Leader rival)
    {
        if (beats<E>(rival.value, value) || (rival.value == value && rival.place < place))
            *this = rival;
    }
};

} // namespace deltascope::kernels::math
