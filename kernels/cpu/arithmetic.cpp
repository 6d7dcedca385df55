#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/entry_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

/// math::every().
template <math::Extreme E, class T>
struct Every {
    using Lanes = Tag<T>;

    HWY_INLINE Vector<T> operator()(Vector<T> source, Vector<T> target) const
    {
        constexpr bool lowest = E == math::Extreme::Min;
        if constexpr (std::is_integral_v<T>) {
            return lowest ? hn::Min(source, target) : hn::Max(source, target);
        } else {
            const auto beaten = lowest ? hn::Lt(target, source) : hn::Gt(target, source);
            return hn::IfThenElse(hn::Or(beaten, hn::IsNaN(source)), target, source);
        }
    }
};

template <class T>
struct FloatDivision {
    using Lanes = Tag<T>;
    T factor;

    HWY_INLINE Vector<T> operator()(Vector<T> dividend, Vector<T> divisor) const
    {
        return hn::Mul(hn::Div(dividend, divisor), hn::Set(Lanes{}, factor));
    }
};

/// A quotient that is not on a rounding boundary is at least 2^(min(scale, 0) - 17) of itself away
/// from it, and one of bytes much further. While that exceeds half a unit in the last place of
/// Real, a correctly rounded division never lands on or beyond the boundary, and so rounds exactly.
constexpr int leastScaleForFloat = -6;

template <class T, class Real>
struct IntegerDivision {
    using Lanes = hn::Rebind<T, Tag<Real>>;
    Real divisorScale;
    Rounding rounding;

    HWY_INLINE hn::Vec<Lanes> operator()(hn::Vec<Lanes> dividend, hn::Vec<Lanes> divisor) const
    {
        const Tag<Real> d;
        // With this in place of 0, x/0 saturates and 0/0 is 0. Any other divisor absorbs it.
        const auto almostZero = hn::Set(d, 0x1p-100F);
        auto quotient = hn::Div(toReal(dividend),
                                hn::MulAdd(toReal(divisor), hn::Set(d, divisorScale), almostZero));
        quotient = hn::Min(quotient, hn::Set(d, std::numeric_limits<T>::max()));
        if constexpr (std::is_signed_v<T>)
            quotient = hn::Max(quotient, hn::Set(d, std::numeric_limits<T>::min()));
        if (rounding == Rounding::NearestEven)
            quotient = hn::Round(quotient);
        else if (rounding == Rounding::NearestAway)
            quotient = hn::Add(quotient, hn::CopySignToAbs(hn::Set(d, 0.5F), quotient));
        if constexpr (std::is_same_v<Real, float>)
            return hn::DemoteTo(Lanes{}, hn::ConvertTo(Integers{}, quotient));
        else
            return hn::DemoteTo(Lanes{}, hn::DemoteTo(Integers{}, quotient));
    }

private:
    using Integers = hn::Rebind<std::int32_t, Tag<Real>>;

    static HWY_INLINE Vector<Real> toReal(hn::Vec<Lanes> samples)
    {
        if constexpr (std::is_same_v<Real, float>)
            return hn::ConvertTo(Tag<Real>{}, hn::PromoteTo(Integers{}, samples));
        else
            return hn::PromoteTo(Tag<Real>{}, hn::PromoteTo(Integers{}, samples));
    }
};

/// Marks the alpha lanes of a vector that starts at sample i of a pixel, when read from index i.
template <class T>
constexpr auto alphaLanes = [] {
    std::array<T, 64 + maxChannels> pattern{};
    for (std::size_t i = maxChannels - 1; i < pattern.size(); i += maxChannels)
        pattern[i] = 1;
    return pattern;
}();

/// `count` is a whole number of vectors, the first of which starts at sample `phase` of a pixel.
template <class T, class Operation>
HWY_NOINLINE void mapVectors(const T* first, const T* second, T* target, Index count, Index phase,
                             Alpha alpha, Operation operation)
{
    const typename Operation::Lanes d;
    constexpr Index width = hn::MaxLanes(d);
    const auto resultAt = [&](Index i) HWY_ATTR {
        return operation(hn::LoadU(d, first + i), hn::LoadU(d, second + i));
    };
    if (alpha == Alpha::Compute) {
#pragma GCC unroll 2
        for (Index i = 0; i < count; i += width)
            hn::StoreU(resultAt(i), d, target + i);
        return;
    }
    for (Index i = 0; i < count; i += width) {
        const auto kept = hn::LoadU(d, &alphaLanes<T>[(phase + i) & (maxChannels - 1)]);
        hn::StoreU(hn::IfThenElse(hn::Eq(kept, hn::Zero(d)), resultAt(i), hn::LoadU(d, target + i)),
                   d, target + i);
    }
}

template <class T, class Operation>
void mapPart(const Operands<T>& images, const Parts& parts, Index part, Operation operation)
{
    constexpr Index width = hn::MaxLanes(typename Operation::Lanes{});
    for (PixelRun run = parts.first(part); run.pixels > 0; run = parts.next(part, run)) {
        const T* first = images.first.pixel(run.x, run.y);
        const T* second = images.second.pixel(run.x, run.y);
        T* target = images.target.pixel(run.x, run.y);
        const Index count = run.pixels * images.target.channels;
        const Index rest = count % width;
        const Index whole = count - rest;
        mapVectors(first, second, target, whole, 0, images.alpha, operation);
        if (rest == 0)
            continue;
        // The tail goes through copies, so that nothing beyond the row is touched.
        std::array<std::array<T, width>, 3> tail{};
        std::copy_n(first + whole, rest, tail[0].data());
        std::copy_n(second + whole, rest, tail[1].data());
        std::copy_n(target + whole, rest, tail[2].data());
        mapVectors(tail[0].data(), tail[1].data(), tail[2].data(), width, whole, images.alpha,
                   operation);
        std::copy_n(tail[2].data(), rest, target + whole);
    }
}

template <class T>
void everyOfPart(const Operands<T>& images, const Parts& parts, Index part, math::Extreme extreme)
{
    if (extreme == math::Extreme::Min)
        mapPart(images, parts, part, Every<math::Extreme::Min, T>{});
    else
        mapPart(images, parts, part, Every<math::Extreme::Max, T>{});
}

template <class T>
void dividePart(const Operands<T>& images, const Parts& parts, Index part, Scaling scaling)
{
    const float divisorScale = std::ldexp(1.0F, scaling.scale);
    if constexpr (std::is_floating_point_v<T>)
        mapPart(images, parts, part, FloatDivision<T>{1 / divisorScale});
    else if (sizeof(T) == 1 || scaling.scale >= leastScaleForFloat)
        mapPart(images, parts, part, IntegerDivision<T, float>{divisorScale, scaling.rounding});
    else
        mapPart(images, parts, part, IntegerDivision<T, double>{divisorScale, scaling.rounding});
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels {

using namespace cpu;

template <class T>
void runEvery(CpuContext& /*context*/, const Operands<T>& images, math::Extreme extreme)
{
    const auto everyOfPart = DELTASCOPE_DISPATCH(everyOfPart<T>);
    const Parts parts(images.target);
    parts.inParallel([&](Index part) { everyOfPart(images, parts, part, extreme); });
}

template <class T>
void runDivide(CpuContext& /*context*/, const Operands<T>& images, Scaling scaling)
{
    const auto dividePart = DELTASCOPE_DISPATCH(dividePart<T>);
    const Parts parts(images.target);
    parts.inParallel([&](Index part) { dividePart(images, parts, part, scaling); });
}

DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_ARITHMETIC, Memory::Host)

} // namespace deltascope::kernels
#endif
