#pragma once

#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>

namespace deltascope::core {

/// Holds every 64-bit integer and every double exactly, and alike on every processor: as the
/// nearest double, and what that lacks. Sums and differences of integers are exact too.
class Exact {
public:
    constexpr Exact(double value = 0) : m_nearest(value) {}

    template <std::integral Integer>
    constexpr Exact(Integer value) : m_nearest(static_cast<double>(value))
    {
        if constexpr (sizeof(Integer) > 4)
            *this =
                sumOf(static_cast<double>(value >> 32) * half, static_cast<std::uint32_t>(value));
    }

    constexpr explicit operator double() const { return m_nearest; }

    /// For a whole number that the type can hold.
    template <std::integral Integer>
    constexpr explicit operator Integer() const
    {
        // The nearest double may lie just beyond the type's range, so it goes over in two parts.
        const auto high = static_cast<std::int64_t>(m_nearest / half);
        const auto low =
            static_cast<std::int64_t>(m_nearest - static_cast<double>(high) * half + m_rest);
        return static_cast<Integer>((static_cast<std::uint64_t>(high) << 32) +
                                    static_cast<std::uint64_t>(low));
    }

    [[nodiscard]] bool isNan() const { return std::isnan(m_nearest); }
    [[nodiscard]] bool isWhole() const { return std::isfinite(m_nearest) && floor() == *this; }
    /// What converting it to a double loses.
    [[nodiscard]] constexpr double rest() const { return m_rest; }

    [[nodiscard]] constexpr Exact magnitude() const { return m_nearest < 0 ? -*this : *this; }
    [[nodiscard]] Exact floor() const
    {
        const double whole = std::floor(m_nearest);
        return whole == m_nearest ? sumOf(whole, std::floor(m_rest)) : whole;
    }
    /// Halves go away from zero.
    [[nodiscard]] Exact rounded() const
    {
        const Exact whole = (magnitude() + 0.5).floor();
        return m_nearest < 0 ? -whole : whole;
    }

    /// Whole numbers of up to 64 bits in full, and others as briefly as a double allows.
    [[nodiscard]] std::string text() const;

    friend constexpr std::partial_ordering operator<=>(const Exact&, const Exact&) = default;

    friend constexpr Exact operator-(Exact value) { return {-value.m_nearest, -value.m_rest}; }
    friend constexpr Exact operator+(Exact a, Exact b)
    {
        const Exact sum = sumOf(a.m_nearest, b.m_nearest);
        return sumOf(sum.m_nearest, sum.m_rest + (a.m_rest + b.m_rest));
    }
    friend constexpr Exact operator-(Exact a, Exact b) { return a + -b; }
    friend Exact operator*(Exact a, double factor)
    {
        const double product = a.m_nearest * factor;
        return std::isfinite(product)
                   ? sumOf(product, std::fma(a.m_nearest, factor, -product) + a.m_rest * factor)
                   : product;
    }

private:
    static constexpr double half = 0x1p32; ///< The weight of a 64-bit integer's upper half.

    constexpr Exact(double nearest, double rest) : m_nearest(nearest), m_rest(rest) {}

    /// Knuth's sum without rounding error.
    static constexpr Exact sumOf(double a, double b)
    {
        constexpr double largest = std::numeric_limits<double>::max();
        const double sum = a + b;
        const bool isFinite = sum >= -largest && sum <= largest;
        if (!isFinite)
            return sum;
        const double ofB = sum - a;
        return {sum, (a - (sum - ofB)) + (b - ofB)};
    }

    double m_nearest;
    double m_rest = 0;
};

} // namespace deltascope::core
