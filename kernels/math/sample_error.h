#pragma once

#include "deltascope/kernels/samples.h"
#include "kernels/math/host_device.h"

#include <cmath>
#include <limits>

namespace deltascope::kernels::math {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Holds |x| for every finite x of type T.
template <class T>
using Magnitude = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                              std::type_identity<T>>::type;

/// Holds |x - y| for every x and y of type T.
template <class T>
using Error = std::conditional_t<std::is_integral_v<T>, Magnitude<T>, double>;

/// |test - reference|, which for integers is exact. NaN equals NaN, Inf equals the same Inf and -0
/// equals 0; every other pairing with a non-finite value gives infinity. Never NaN.
template <RealSample T>
DELTASCOPE_HOST_DEVICE Error<T> exactError(T reference, T test)
{
    if constexpr (std::is_integral_v<T>) {
        const auto high = static_cast<Error<T>>(reference < test ? test : reference);
        const auto low = static_cast<Error<T>>(reference < test ? reference : test);
        return high - low;
    } else {
        const double error = std::fabs(static_cast<double>(test) - static_cast<double>(reference));
        if (!std::isnan(error))
            return error;
        return reference == test || (std::isnan(reference) && std::isnan(test)) ? 0 : infinity;
    }
}

/// exactError() as a double.
template <RealSample T>
DELTASCOPE_HOST_DEVICE double sampleError(T reference, T test)
{
    return static_cast<double>(exactError(reference, test));
}

/// What a sample adds to the largest reference: |reference|, or 0 if that is not finite.
template <RealSample T>
DELTASCOPE_HOST_DEVICE Magnitude<T> finiteMagnitude(T reference)
{
    if constexpr (std::is_integral_v<T>) {
        return exactError(reference, T{0});
    } else {
        const T magnitude = std::fabs(reference);
        return magnitude < std::numeric_limits<T>::infinity() ? magnitude : T{0};
    }
}

/// Outside these bounds a square could overflow or underflow, so a modulus is taken of scaled
/// parts.
inline constexpr double hugePart = 0x1p500;
inline constexpr double tinyPart = 0x1p-500;
inline constexpr double partScale = 0x1p600;

/// Unlike hypot(), this gives the same bits everywhere. The parts must not be negative.
DELTASCOPE_HOST_DEVICE double modulus(double re, double im)
{
    const double larger = re < im ? im : re;
    const double in = larger > hugePart ? 1 / partScale : larger < tinyPart ? partScale : 1;
    const double out = larger > hugePart ? partScale : larger < tinyPart ? 1 / partScale : 1;
    return std::sqrt((re * in) * (re * in) + (im * in) * (im * in)) * out;
}

/// Squares of these errors fit a double, so a search for the largest needs only one square root.
template <class T>
inline constexpr bool ranksBySquare = ComplexSample<T> && !std::same_as<T, Complex<double>>;

/// A figure that orders samples as their errors do; errorOfRank() turns it into the error.
template <SignalSample T>
DELTASCOPE_HOST_DEVICE auto errorRank(T reference, T test)
{
    if constexpr (RealSample<T>) {
        return exactError(reference, test);
    } else {
        const double re = sampleError(reference.re, test.re);
        const double im = sampleError(reference.im, test.im);
        return ranksBySquare<T> ? re * re + im * im : modulus(re, im);
    }
}

template <SignalSample T>
DELTASCOPE_HOST_DEVICE double errorOfRank(double rank)
{
    return ranksBySquare<T> ? std::sqrt(rank) : rank;
}

/// The modulus of the errors of the two parts.
template <ComplexSample T>
DELTASCOPE_HOST_DEVICE double sampleError(T reference, T test)
{
    return errorOfRank<T>(errorRank(reference, test));
}

} // namespace deltascope::kernels::math
