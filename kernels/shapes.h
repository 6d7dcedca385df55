#pragma once

#include "deltascope/kernels/arithmetic.h"
#include "deltascope/kernels/samples.h"

#include <string>

// What both back ends ask of their arguments.

namespace deltascope::kernels {

inline void requireShape(bool holds, const char* call, const char* otherwise)
{
    if (!holds)
        throw ShapeError(std::string(call) + ": " + otherwise);
}

/// Throws ShapeError unless the views are well formed and have one size and channel count.
template <class First, class... Others>
void requireAlike(const char* call, First first, Others... others)
{
    requireShape(first.width >= 0 && first.height >= 0, call, "a size is negative");
    requireShape(first.channels >= 1 && first.channels <= maxChannels, call,
                 "a view must have 1 to 4 channels");
    requireShape(((others.size() == first.size() && others.channels == first.channels) && ...),
                 call, "the views differ in size or channels");
    const auto rowsFit = [](auto view) {
        constexpr Index sampleBytes = sizeof(*view.data);
        return view.height <= 1 || view.scattered() ||
               (view.step >= view.rowBytes() && view.step % sampleBytes == 0);
    };
    requireShape((rowsFit(first) && ... && rowsFit(others)), call,
                 "a step must be a whole number of samples, and no shorter than a row");
}

template <Memory M>
void requireMask(const char* call, MaskView<M> mask, Size image)
{
    if (mask.empty())
        return;
    requireAlike(call, mask);
    requireShape(mask.size() == image && mask.channels == 1, call,
                 "the mask must have one channel and the images' size");
}

/// Makes one long row of each view if none is padded. The views have one size, or are empty.
template <class... Views>
constexpr void joinRows(Views&... views)
{
    if (((views.height <= 1 || views.step == views.rowBytes()) && ...))
        ((views.width *= views.height, views.height = 1, views.step = 0), ...);
}

/// The inputs of a comparison.
template <class T, Memory M = Memory::Host>
struct Pair {
    View<const T, M> reference;
    View<const T, M> test;
    MaskView<M> mask;
};

/// The images of an operation on each pair of samples.
template <class T, Memory M = Memory::Host>
struct Operands {
    View<const T, M> first;
    View<const T, M> second;
    View<T, M> target;
    Alpha alpha = Alpha::Compute;
};

template <class T, Memory M>
[[nodiscard]] Operands<T, M> checkedOperands(const char* call, Input<T, M> first,
                                             Input<T, M> second, View<T, M> target, Alpha alpha)
{
    requireAlike(call, first, second, target);
    requireShape(alpha == Alpha::Compute || target.channels == 4, call,
                 "alpha can be kept only in four channels");
    joinRows(first, second, target);
    return {first, second, target, alpha};
}

/// The same samples as one channel.
template <class T, Memory M>
[[nodiscard]] constexpr View<T, M> flattened(View<T, M> view)
{
    return {view.data, view.rowSamples(), view.height, 1, view.step, view.rowStarts};
}

template <int N>
using ChannelCount = std::integral_constant<int, N>;

/// Calls `function` with the channel count as a type.
template <class Function>
decltype(auto) withChannels(int channels, Function function)
{
    switch (channels) {
    case 1:
        return function(ChannelCount<1>{});
    case 2:
        return function(ChannelCount<2>{});
    case 3:
        return function(ChannelCount<3>{});
    default:
        return function(ChannelCount<4>{});
    }
}

} // namespace deltascope::kernels
