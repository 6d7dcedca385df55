#pragma once

#include "deltascope/kernels/compare.h"
#include "deltascope/kernels/extremes.h"
#include "deltascope/kernels/norms.h"
#include "kernels/math/figures.h"
#include "kernels/math/order.h"
#include "kernels/sample_lists.h"
#include "kernels/shapes.h"

// The public templates. They check their arguments and call the run...() overload for the context.
// A back end defines that overload, and then instantiates the template with a macro from below.

namespace deltascope::kernels {

template <ImageSample T, Memory M>
Figures compare(Context<M>& context, View<const T, M> reference, Input<T, M> test,
                TileFigures<M>& tiles, ChannelSet channels, Input<std::uint8_t, M> mask)
{
    requireAlike("compare", reference, test);
    requireMask("compare", mask, reference.size());
    tiles.reshape(math::tileGrid(reference.size()));
    if (reference.empty())
        return {};
    return runCompare(context, Pair<T, M>{reference, test, mask}, channels, tiles.view());
}

template <NormSample T, Memory M>
PerChannel<RelativeError> normRelInf(Context<M>& context, View<const T, M> reference,
                                     Input<T, M> test, Input<std::uint8_t, M> mask)
{
    requireAlike("normRelInf", reference, test);
    requireMask("normRelInf", mask, reference.size());
    joinRows(reference, test, mask);
    return runNorms(context, Pair<T, M>{reference, test, mask});
}

template <SignalSample T, Memory M>
double maximumError(Context<M>& context, View<const T, M> reference, Input<T, M> test)
{
    requireAlike("maximumError", reference, test);
    joinRows(reference, test);
    return runMaximumError(context, flattened(reference), flattened(test));
}

template <RealSample T, Memory M>
PerChannel<Extremes<T>> minMaxIndex(Context<M>& context, View<const T, M> source)
{
    requireAlike("minMax", source);
    requireShape(!source.empty(), "minMax", "an empty view has no extremes");
    requireShape(ImageSample<T> || source.channels == 1, "minMax",
                 "this sample type is supported in one channel only");
    joinRows(source);
    return runExtremes(context, source);
}

template <ImageSample T, Memory M>
void minEvery(Context<M>& context, Input<T, M> source, View<T, M> target, Alpha alpha)
{
    runEvery(context, checkedOperands("minEvery", source, target, target, alpha),
             math::Extreme::Min);
}

template <ImageSample T, Memory M>
void maxEvery(Context<M>& context, Input<T, M> source, View<T, M> target, Alpha alpha)
{
    runEvery(context, checkedOperands("maxEvery", source, target, target, alpha),
             math::Extreme::Max);
}

template <ImageSample T, Memory M>
void divRound(Context<M>& context, Input<T, M> dividend, Input<T, M> divisor, View<T, M> quotient,
              Scaling scaling, Alpha alpha)
{
    if (scaling.scale < -maxScale || scaling.scale > maxScale)
        throw std::invalid_argument("divRound: the scale must be from -31 to 31");
    runDivide(context, checkedOperands("divRound", dividend, divisor, quotient, alpha), scaling);
}

} // namespace deltascope::kernels

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define DELTASCOPE_INSTANTIATE_COMPARE(T, M)                                                       \
    template Figures compare(Context<M>&, View<const T, M>, View<const T, M>, TileFigures<M>&,     \
                             ChannelSet, MaskView<M>);
#define DELTASCOPE_INSTANTIATE_NORMS(T, M)                                                         \
    template PerChannel<RelativeError> normRelInf(Context<M>&, View<const T, M>, View<const T, M>, \
                                                  MaskView<M>);
#define DELTASCOPE_INSTANTIATE_MAXIMUM_ERROR(T, M)                                                 \
    template double maximumError(Context<M>&, View<const T, M>, View<const T, M>);
#define DELTASCOPE_INSTANTIATE_EXTREMES(T, M)                                                      \
    template PerChannel<Extremes<T>> minMaxIndex(Context<M>&, View<const T, M>);
#define DELTASCOPE_INSTANTIATE_ARITHMETIC(T, M)                                                    \
    template void minEvery(Context<M>&, View<const T, M>, View<T, M>, Alpha);                      \
    template void maxEvery(Context<M>&, View<const T, M>, View<T, M>, Alpha);                      \
    template void divRound(Context<M>&, View<const T, M>, View<const T, M>, View<T, M>, Scaling,   \
                           Alpha);
// NOLINTEND(bugprone-macro-parentheses)
