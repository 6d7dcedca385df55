#include "core/image/read/animation.h"

#include <cmath>
#include <limits>

namespace deltascope::core {

namespace {

constexpr int rgba = 4;

/// Where the canvas is transparent the frame's samples are kept as stored, hidden colour included.
template <class T>
void blendOver(const T* frame, T* canvas)
{
    constexpr double opaque = std::numeric_limits<T>::max();
    if (frame[3] == opaque || canvas[3] == 0) {
        std::copy_n(frame, rgba, canvas);
        return;
    }
    const double above = frame[3];
    const double below = canvas[3] * (1 - above / opaque);
    for (int c = 0; c < 3; ++c)
        canvas[c] = std::lround((frame[c] * above + canvas[c] * below) / (above + below));
    canvas[3] = std::lround(above + below);
}

} // namespace

template <class T>
Animation<T>::Animation(Size size)
{
    DecodeBudget().claim(size, rgba, sizeof(T)); // The canvas is no page.
    m_canvas.reshape(size, rgba);
}

template <class T>
void Animation<T>::check(Rect frame) const
{
    if (isEmpty(frame) || intersection(frame, rectOf(m_canvas.size())) != frame)
        throwDamaged("a frame lies outside the picture");
}

template <class T>
Page Animation<T>::play(kernels::HostView<const T> frame, FramePlacement placement)
{
    const Rect area{placement.at.x, placement.at.y, frame.width, frame.height};
    check(area);
    m_budget.claim(m_canvas.size(), rgba, sizeof(T));

    kernels::CpuContext context;
    kernels::HostBuffer<T> shown(m_canvas.size(), rgba);
    copy(context, m_canvas.view(), shown.view());
    const auto target = shown.view().region(area);
    if (placement.blend) {
        for (Index y = 0; y < area.height; ++y) {
            for (Index x = 0; x < area.width; ++x)
                blendOver(frame.pixel(x, y), target.pixel(x, y));
        }
    } else {
        copy(context, frame, target);
    }

    const auto kept = m_canvas.view().region(area);
    if (placement.disposal == FramePlacement::Disposal::Keep) {
        copy(context, target, kept);
    } else if (placement.disposal == FramePlacement::Disposal::Clear) {
        for (Index y = 0; y < area.height; ++y)
            std::fill_n(kept.row(y), kept.rowSamples(), T{0});
    }
    return pageOf(Pixels(std::move(shown)),
                  sizeof(T) == 1 ? SampleType::UInt8 : SampleType::UInt16);
}

template class Animation<std::uint8_t>;
template class Animation<std::uint16_t>;

} // namespace deltascope::core
