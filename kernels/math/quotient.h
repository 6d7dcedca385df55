#pragma once

#include "deltascope/kernels/arithmetic.h"
#include "kernels/math/host_device.h"

#include <bit>
#include <cmath>
#include <limits>

namespace deltascope::kernels::math {

/// The rule of divRound for one sample. A GPU has no integer division, and converts between
/// integers and floats slowly, so this takes an approximate reciprocal and then makes the result
/// exact with additions and one fused multiply-add.
template <ImageSample T>
class Quotient {
public:
    explicit Quotient(Scaling scaling)
        : m_divisorScale(std::ldexp(1.0F, scaling.scale)),
          m_quotientScale(std::ldexp(1.0F, -scaling.scale)),
          m_boundary(scaling.rounding == Rounding::TowardZero ? 1.0F : 0.5F),
          m_tiesUp(scaling.rounding == Rounding::NearestEven ? 0 : 1),
          m_snap(snapBase + (m_tiesUp ? snapStep + 0.5F - m_boundary : 0))
    {
    }

    DELTASCOPE_HOST_DEVICE T operator()(T dividend, T divisor) const
    {
        if constexpr (std::is_floating_point_v<T>) {
            return dividend / divisor * m_quotientScale;
        } else {
            const float n = std::fabs(toFloat(dividend));
            const float d = std::fma(std::fabs(toFloat(divisor)), m_divisorScale, almostZero);
            if constexpr (sizeof(T) == 1) {
                return static_cast<T>(bySnapping(n, d));
            } else {
                const int magnitude = byRemainder(n, d);
                const int value = (dividend ^ divisor) < 0 ? -magnitude : magnitude;
                constexpr int low = std::numeric_limits<T>::min();
                constexpr int high = std::numeric_limits<T>::max();
                return static_cast<T>(value < low ? low : value > high ? high : value);
            }
        }
    }

private:
    /// Floats near this are one apart, so adding it rounds to an integer held in the low bits.
    static constexpr float integerBase = 0x1.8p23F;
    static constexpr int integerBaseBits = 0x4B400000;
    /// Floats near snapBase are snapStep apart.
    static constexpr float snapBase = 0x1.8p12F;
    static constexpr float snapStep = 0x1p-11F;
    /// Stands in for a divisor of 0, so that x/0 saturates and 0/0 is 0. Any other absorbs it.
    static constexpr float almostZero = 0x1p-100F;

    static DELTASCOPE_HOST_DEVICE float toFloat(int value)
    {
        return std::bit_cast<float>(integerBaseBits + value) - integerBase;
    }

    static DELTASCOPE_HOST_DEVICE float reciprocal(float value)
    {
#ifdef __CUDA_ARCH__
        asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
        return value;
#else
        return 1 / value;
#endif
    }

    /// A quotient of bytes is either on a rounding boundary or over two snapSteps from it, so
    /// snapping to those steps removes the reciprocal's error. The result is in the low byte.
    [[nodiscard]] DELTASCOPE_HOST_DEVICE int bySnapping(float n, float d) const
    {
        const float snapped = std::fmin(std::fma(n, reciprocal(d), m_snap), snapBase + 255);
        return std::bit_cast<int>(snapped + (integerBase - snapBase));
    }

    /// The estimate leaves two candidates, and the sign of an exact remainder chooses.
    [[nodiscard]] DELTASCOPE_HOST_DEVICE int byRemainder(float n, float d) const
    {
        const float based =
            std::fmin(std::fma(n, reciprocal(d), -m_boundary), 0x1p16F) + integerBase;
        const int lower = std::bit_cast<int>(based) - integerBaseBits;
        const float remainder = std::fma(-(based - integerBase + m_boundary), d, n);
        // The bits of a float are positive, zero or negative as the float is.
        return lower + (std::bit_cast<int>(remainder) > -((lower | m_tiesUp) & 1) ? 1 : 0);
    }

    float m_divisorScale;
    float m_quotientScale;
    float m_boundary; ///< How far above an integer a quotient begins to round to the next.
    int m_tiesUp;
    float m_snap;
};

} // namespace deltascope::kernels::math
