#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/entry_points.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/extremes.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::cpu::HWY_NAMESPACE {
namespace {

using math::Extreme;

/// The range that each lane of a period has met. NaN widens none.
template <class T>
class LaneRanges {
public:
    LaneRanges()
    {
        m_min.fill(math::weakest<Extreme::Min, T>);
        m_max.fill(math::weakest<Extreme::Max, T>);
    }

    template <int Period>
    void widen(const T* samples, Index count)
    {
        constexpr Index stride = Period * lanes<T>;
        const Index whole = count - count % stride;
        const Tag<T> d;
        Vector<T> min[Period];
        Vector<T> max[Period];
#pragma GCC unroll 4
        for (int k = 0; k < Period; ++k) {
            min[k] = hn::LoadU(d, &m_min[k * lanes<T>]);
            max[k] = hn::LoadU(d, &m_max[k * lanes<T>]);
        }
        for (Index i = 0; i < whole; i += stride) {
#pragma GCC unroll 4
            for (int k = 0; k < Period; ++k)
                widenBy(samples + i + k * lanes<T>, min[k], max[k]);
        }
#pragma GCC unroll 4
        for (int k = 0; k < Period; ++k) {
            hn::StoreU(min[k], d, &m_min[k * lanes<T>]);
            hn::StoreU(max[k], d, &m_max[k * lanes<T>]);
        }
        for (Index i = whole; i < count; ++i) {
            m_min[i - whole] = math::every<Extreme::Min>(samples[i], m_min[i - whole]);
            m_max[i - whole] = math::every<Extreme::Max>(samples[i], m_max[i - whole]);
        }
    }

    /// The minimum lies above the maximum if the channel had no number.
    [[nodiscard]] Range<T> ofChannel(int channel, int channels) const
    {
        Range<T> range{m_min[channel], m_max[channel]};
        for (Index i = channel; i < periodOf(channels) * lanes<T>; i += channels)
            range = {std::min(range.min, m_min[i]), std::max(range.max, m_max[i])};
        return range;
    }

private:
    static HWY_INLINE void widenBy(const T* samples, Vector<T>& min, Vector<T>& max)
    {
        const auto v = hn::LoadU(Tag<T>{}, samples);
        prefetchAhead(samples);
        if constexpr (std::is_integral_v<T>) {
            min = hn::Min(min, v);
            max = hn::Max(max, v);
        } else {
            min = hn::IfThenElse(hn::Lt(v, min), v, min);
            max = hn::IfThenElse(hn::Gt(v, max), v, max);
        }
    }

    std::array<T, 4 * lanes<T>> m_min;
    std::array<T, 4 * lanes<T>> m_max;
};

template <class T>
PerChannel<Range<T>> rangesOfPart(HostView<const T> source, const Parts& parts, Index part)
{
    LaneRanges<T> seen;
    for (PixelRun run = parts.first(part); run.pixels > 0; run = parts.next(part, run)) {
        if (!ImageSample<T> || periodOf(source.channels) == 4)
            seen.template widen<4>(source.pixel(run.x, run.y), run.pixels * source.channels);
        else
            seen.template widen<3>(source.pixel(run.x, run.y), run.pixels * source.channels);
    }
    PerChannel<Range<T>> ranges;
    for (int channel = 0; channel < source.channels; ++channel)
        ranges[channel] = seen.ofChannel(channel, source.channels);
    return ranges;
}

/// The first pixel of a part whose channel equals `value`. There must be one.
template <class T>
Point findInPart(HostView<const T> source, const Parts& parts, Index part, int channel, T value)
{
    for (PixelRun run = parts.first(part); run.pixels > 0; run = parts.next(part, run)) {
        const T* samples = source.pixel(run.x, run.y);
        const Index count = run.pixels * source.channels;
        for (Index i = findFirst(samples, 0, count, value); i < count;
             i = findFirst(samples, i + 1, count, value)) {
            if (i % source.channels == channel)
                return {run.x + i / source.channels, run.y};
        }
    }
    return {};
}

} // namespace
} // namespace deltascope::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels {

using namespace cpu;

/// The loop over all samples tracks no index. Only the part that holds an extreme is read again.
template <class T>
PerChannel<Extremes<T>> runExtremes(CpuContext& /*context*/, HostView<const T> source)
{
    const auto rangesOfPart = DELTASCOPE_DISPATCH(rangesOfPart<T>);
    const auto findInPart = DELTASCOPE_DISPATCH(findInPart<T>);
    const Parts parts(source);
    std::array<PerChannel<Range<T>>, Parts::maxCount> ranges;
    parts.inParallel([&](Index part) { ranges[part] = rangesOfPart(source, parts, part); });

    PerChannel<Extremes<T>> result;
    for (int channel = 0; channel < source.channels; ++channel) {
        math::Leader<math::Extreme::Min, T> min;
        math::Leader<math::Extreme::Max, T> max;
        for (Index part = 0; part < parts.count(); ++part) {
            const Range<T> range = ranges[part][channel];
            if (range.min <= range.max) {
                min.meet({range.min, part});
                max.meet({range.max, part});
            }
        }
        const auto locate = [&](auto leader) {
            return leader.place == leader.nowhere
                       ? Point{}
                       : findInPart(source, parts, leader.place, channel, leader.value);
        };
        const Point low = locate(min);
        const Point high = locate(max);
        result[channel] = {source.pixel(low.x, low.y)[channel], low.y * source.width + low.x,
                           source.pixel(high.x, high.y)[channel], high.y * source.width + high.x};
    }
    return result;
}

DELTASCOPE_EACH_REAL_SAMPLE(DELTASCOPE_INSTANTIATE_EXTREMES, Memory::Host)

} // namespace deltascope::kernels
#endif
