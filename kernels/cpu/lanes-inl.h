// The rules of math/sample_error.h for whole vectors, and the loops that every reduction shares.
// Compiled once for each SIMD target.
#if defined(DELTASCOPE_CPU_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DELTASCOPE_CPU_LANES_INL_H
#undef DELTASCOPE_CPU_LANES_INL_H
#else
#define DELTASCOPE_CPU_LANES_INL_H
#endif

#include "kernels/math/sample_error.h"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
inline constexpr Index lanes = hn::MaxLanes(Tag<T>{});

/// Asks early for memory that a loop reaches soon; the hardware's own prefetch stops at each page.
template <class T>
HWY_INLINE void prefetchAhead(const T* samples)
{
    constexpr std::uintptr_t distance = 2048;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie beyond the array.
    hwy::Prefetch(reinterpret_cast<const T*>(reinterpret_cast<std::uintptr_t>(samples) + distance));
}

template <class T>
HWY_INLINE std::array<T, lanes<T>> toArray(Vector<T> vector)
{
    std::array<T, lanes<T>> values;
    hn::StoreU(vector, Tag<T>{}, values.data());
    return values;
}

/// Bit 0 is the first lane.
template <class T>
HWY_INLINE std::uint64_t bitsOf(hn::Mask<Tag<T>> mask)
{
    static_assert(std::endian::native == std::endian::little);
    std::array<std::uint8_t, 8> bytes;
    hn::StoreMaskBits(Tag<T>{}, mask, bytes.data());
    hwy::UnsignedFromSize<(lanes<T> + 7) / 8> bits;
    std::memcpy(&bits, bytes.data(), sizeof bits);
    return bits;
}

template <class T>
HWY_INLINE Vector<double> loadAsDoubles(const T* samples)
{
    const Tag<double> d;
    const hn::Rebind<T, Tag<double>> narrow;
    if constexpr (std::is_same_v<T, double>)
        return hn::LoadU(d, samples);
    else if constexpr (sizeof(T) == 4)
        return hn::PromoteTo(d, hn::LoadU(narrow, samples));
    else
        return hn::PromoteTo(
            d, hn::PromoteTo(hn::Rebind<std::int32_t, Tag<double>>{}, hn::LoadU(narrow, samples)));
}

/// math::exactError().
template <class T>
HWY_INLINE Vector<math::Error<T>> loadErrors(const T* reference, const T* test)
{
    const Tag<math::Error<T>> d;
    if constexpr (std::is_integral_v<T>) {
        const auto a = hn::LoadU(Tag<T>{}, reference);
        const auto b = hn::LoadU(Tag<T>{}, test);
        return hn::BitCast(d, hn::Sub(hn::Max(a, b), hn::Min(a, b)));
    } else {
        const auto a = loadAsDoubles(reference);
        const auto b = loadAsDoubles(test);
        const auto error = hn::Abs(hn::Sub(a, b));
        if (HWY_LIKELY(hn::AllFalse(d, hn::IsNaN(error))))
            return error;
        const auto same = hn::Or(hn::Eq(a, b), hn::And(hn::IsNaN(a), hn::IsNaN(b)));
        return hn::IfThenZeroElse(same, hn::IfThenElse(hn::IsNaN(error), hn::Inf(d), error));
    }
}

/// math::sampleError().
template <class T>
HWY_INLINE Vector<double> loadErrorsAsDoubles(const T* reference, const T* test)
{
    if constexpr (std::is_floating_point_v<T>)
        return loadErrors(reference, test);
    else if constexpr (sizeof(T) == 8)
        return hn::ConvertTo(Tag<double>{}, loadErrors(reference, test));
    else
        return hn::Abs(hn::Sub(loadAsDoubles(reference), loadAsDoubles(test)));
}

/// math::finiteMagnitude().
template <class T>
HWY_INLINE Vector<math::Magnitude<T>> finiteMagnitudes(Vector<T> samples)
{
    const Tag<math::Magnitude<T>> d;
    if constexpr (std::is_unsigned_v<T>)
        return samples;
    else if constexpr (std::is_integral_v<T>)
        return hn::BitCast(d, hn::Abs(samples));
    else
        return hn::IfThenElseZero(hn::Lt(hn::Abs(samples), hn::Inf(d)), hn::Abs(samples));
}

/// Interleaved channels need no shuffling in a reduction: after this many vectors, each lane holds
/// the same channel again.
constexpr int periodOf(int channels)
{
    return channels == 3 ? 3 : 4;
}

/// Merges the upper half of the values into the lower, again and again, until `Kept` are left. Each
/// then stands for those whose places differ by a multiple of that. The compiler vectorises this.
template <std::size_t Kept, std::size_t Count, class T, class Merge>
HWY_INLINE std::array<T, Kept> folded(const std::array<T, Count>& values, Merge merge)
{
    if constexpr (Count == Kept) {
        return values;
    } else {
        std::array<T, Count / 2> half;
        for (std::size_t i = 0; i < Count / 2; ++i)
            half[i] = merge(values[i], values[i + Count / 2]);
        return folded<Kept>(half, merge);
    }
}

/// The largest value that each lane of a period has met.
template <class T>
class LaneMaxima {
public:
    /// Meets load(0), load(lanes) and so on up to `count`, which is a whole number of periods.
    template <class Load>
    HWY_INLINE void raise(int channels, Index count, Load load)
    {
        if (periodOf(channels) == 3)
            raiseBy<3>(count, load);
        else
            raiseBy<4>(count, load);
    }

    /// Meets one vector, which is the `k`th of its period.
    HWY_INLINE void raise(int k, Vector<T> values)
    {
        T* known = &m_lanes[k * lanes<T>];
        hn::StoreU(hn::Max(values, hn::LoadU(Tag<T>{}, known)), Tag<T>{}, known);
    }

    template <int Channels>
    [[nodiscard]] HWY_INLINE std::array<T, Channels> byChannel() const
    {
        std::array<T, periodOf(Channels) * lanes<T>> period;
        std::memcpy(period.data(), m_lanes.data(), sizeof period);
        return folded<Channels>(period, [](T a, T b) { return a < b ? b : a; });
    }

private:
    template <int Period, class Load>
    HWY_INLINE void raiseBy(Index count, Load load)
    {
        const Tag<T> d;
        Vector<T> maxima[Period];
#pragma GCC unroll 4
        for (int k = 0; k < Period; ++k)
            maxima[k] = hn::LoadU(d, &m_lanes[k * lanes<T>]);
        for (Index i = 0; i < count; i += Period * lanes<T>) {
#pragma GCC unroll 4
            for (int k = 0; k < Period; ++k)
                maxima[k] = hn::Max(maxima[k], load(i + k * lanes<T>));
        }
#pragma GCC unroll 4
        for (int k = 0; k < Period; ++k)
            hn::StoreU(maxima[k], d, &m_lanes[k * lanes<T>]);
    }

    alignas(64) std::array<T, 4 * lanes<T>> m_lanes{};
};

/// Raises `maxima` by the reference, and says whether the two differ in any bit. Most samples of a
/// real pair are equal, and this is all the work that they get.
template <class T>
HWY_INLINE bool scanPair(const T* reference, const T* test, Index count, int channels,
                         LaneMaxima<math::Magnitude<T>>& maxima)
{
    const Tag<std::uint8_t> bytes;
    auto changed = hn::Zero(bytes);
    maxima.raise(channels, count, [&](Index i) HWY_ATTR {
        const auto samples = hn::LoadU(Tag<T>{}, reference + i);
        const auto others = hn::LoadU(Tag<T>{}, test + i);
        prefetchAhead(reference + i);
        prefetchAhead(test + i);
        changed = hn::Or(changed, hn::BitCast(bytes, hn::Xor(samples, others)));
        return finiteMagnitudes<T>(samples);
    });
    return !hn::AllTrue(bytes, hn::Eq(changed, hn::Zero(bytes)));
}

/// The index of the first sample from `begin` on that equals `value`, or `count`.
template <class T>
Index findFirst(const T* samples, Index begin, Index count, T value)
{
    const Tag<T> d;
    for (; begin + lanes<T> <= count; begin += lanes<T>) {
        const auto equal = hn::Eq(hn::LoadU(d, samples + begin), hn::Set(d, value));
        if (!hn::AllFalse(d, equal))
            return begin + hn::FindFirstTrue(d, equal);
    }
    return std::find(samples + begin, samples + count, value) - samples;
}

} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
