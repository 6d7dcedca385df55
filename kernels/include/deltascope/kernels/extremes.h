#pragma once

#include "deltascope/kernels/context.h"
#include "deltascope/kernels/samples.h"

namespace deltascope::kernels {

template <class T>
struct Range {
    T min{};
    T max{};
};

/// Indices count pixels in row order: y * width + x.
template <class T>
struct Extremes {
    T min{};
    Index minIndex = 0;
    T max{};
    Index maxIndex = 0;
};

/// Each channel's extremes, and the first index of each. NaN is skipped; a channel of nothing else
/// gives NaN at index 0. Throws ShapeError for an empty view, and for several channels of a type
/// that is no ImageSample.
template <RealSample T, Memory M>
[[nodiscard]] PerChannel<Extremes<T>> minMaxIndex(Context<M>& context, View<const T, M> source);

/// minMaxIndex() without the indices.
template <RealSample T, Memory M>
[[nodiscard]] PerChannel<Range<T>> minMax(Context<M>& context, View<const T, M> source)
{
    const PerChannel<Extremes<T>> extremes = minMaxIndex(context, source);
    PerChannel<Range<T>> ranges;
    for (int channel = 0; channel < source.channels; ++channel)
        ranges[channel] = {extremes[channel].min, extremes[channel].max};
    return ranges;
}

} // namespace deltascope::kernels
