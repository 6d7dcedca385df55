#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/parallel.h"
#include "kernels/render/pane_row.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/render/pane_cpu.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace deltascope::kernels::render::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#define SHADING_INLINE HWY_INLINE

template <class T>
using Tag = hn::CappedTag<T, rowPadding>;
using Float = hn::Vec<Tag<float>>;
using Int = hn::Vec<Tag<std::int32_t>>;

template <class T>
HWY_INLINE auto splat(T value)
{
    return hn::Set(Tag<T>(), value);
}
template <class Mask, class V>
HWY_INLINE V select(Mask condition, V yes, V no)
{
    if constexpr (std::is_same_v<Mask, hn::Mask<hn::DFromV<V>>>)
        return hn::IfThenElse(condition, yes, no);
    else
        return hn::IfThenElse(hn::RebindMask(hn::DFromV<V>(), condition), yes, no);
}
template <class T>
HWY_INLINE auto lookUp(const T* table, Int index)
{
    return hn::GatherIndex(Tag<T>(), table, index);
}
template <int Bits>
HWY_INLINE Int shiftLeft(Int value)
{
    return hn::ShiftLeft<Bits>(value);
}
template <int Bits>
HWY_INLINE Int shiftRight(Int value)
{
    return hn::ShiftRight<Bits>(value);
}
HWY_INLINE Float minimum(Float a, Float b)
{
    return hn::Min(a, b);
}
HWY_INLINE Float maximum(Float a, Float b)
{
    return hn::Max(a, b);
}
HWY_INLINE Int toInt(Float value)
{
    return hn::ConvertTo(Tag<std::int32_t>(), value);
}

HWY_INLINE bool allOf(hn::Mask<Tag<float>> condition)
{
    return hn::AllTrue(Tag<float>(), condition);
}

HWY_INLINE Float toFloat(Int value)
{
    return hn::ConvertTo(Tag<float>(), value);
}

HWY_INLINE Int bitsOf(Float value)
{
    return hn::BitCast(Tag<std::int32_t>(), value);
}

#include "kernels/render/shading.h"

struct LaneSource {
    const PaneRow& row;
    Index column;

    template <class T>
    [[nodiscard]] HWY_INLINE auto lanes(const std::vector<T>& values) const
    {
        return hn::LoadU(Tag<T>(), values.data() + column);
    }
    [[nodiscard]] HWY_INLINE Float sample(int picture, int channel) const
    {
        const ColumnTaps& taps = row.taps[picture];
        const float* span = row.spans[picture].data() + channel;
        return mixed(lookUp(span, lanes(taps.first)), lookUp(span, lanes(taps.second)),
                     lanes(taps.weight));
    }
    [[nodiscard]] HWY_INLINE Float mark() const { return lanes(row.marks); }
    [[nodiscard]] HWY_INLINE Int cover() const { return lanes(row.covers); }
    [[nodiscard]] HWY_INLINE Int x() const
    {
        return hn::Iota(Tag<std::int32_t>(), static_cast<std::int32_t>(row.frameLeft + column));
    }
    [[nodiscard]] HWY_INLINE Int y() const { return splat(static_cast<std::int32_t>(row.y)); }
};

void shadeRow(const Style& style, PaneRow& row, Index width)
{
    const Tag<std::int32_t> tag;
    for (Index x = 0; x < width; x += static_cast<Index>(hn::Lanes(tag))) {
        const LaneSource source{row, x};
        const bool blank = hn::AllTrue(tag, source.cover() == splat(0)) &&
                           hn::AllTrue(Tag<float>(), source.mark() == splat(0.0F));
        hn::StoreU(blank ? colourLanes(style.background) : shade(style, source), tag,
                   row.colours.data() + x);
    }
}

#undef SHADING_INLINE

} // namespace deltascope::kernels::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace deltascope::kernels::render {

template <class T>
void draw(CpuContext& /*context*/, const Pane<T, Memory::Host>& pane, HostView<Colour> target)
{
    const std::array<ColumnTaps, 2> taps{ColumnTaps(pane, pane.pictures[0], target.width),
                                         ColumnTaps(pane, pane.pictures[1], target.width)};
    cpu::eachBand(target, [&](Index top, Index bottom) {
        PaneRow row(taps, pane.frameLeft);
        for (Index y = top; y < bottom; ++y) {
            row.load(pane, y, target.width);
            DELTASCOPE_DISPATCH(shadeRow)(pane.style, row, target.width);
            std::memcpy(target.row(y), row.colours.data(), target.rowBytes());
        }
    });
}

DELTASCOPE_EACH_IMAGE_SAMPLE(DELTASCOPE_INSTANTIATE_DRAW, Memory::Host)

} // namespace deltascope::kernels::render
#endif
