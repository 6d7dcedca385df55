#pragma once

#include "deltascope/kernels/context.h"

namespace deltascope::kernels {

/// What becomes of the last of four channels in the image that is written.
enum class Alpha {
    Compute, ///< It is a channel like the others.
    Keep,    ///< It stays as it is. Only for four channels.
};

enum class Rounding {
    NearestEven, ///< To the nearest integer, ties to the even one.
    NearestAway, ///< To the nearest integer, ties away from zero.
    TowardZero,
};

inline constexpr int maxScale = 31;

/// A quotient is multiplied by 2^-scale and then rounded, once.
struct Scaling {
    Rounding rounding = Rounding::NearestEven;
    int scale = 0; ///< From -maxScale to maxScale.
};

/// Lowers each sample of `target` to that of `source`. Of a NaN and a number, the number stays.
/// Throws ShapeError if the shapes differ.
template <ImageSample T, Memory M>
void minEvery(Context<M>& context, Input<T, M> source, View<T, M> target,
              Alpha alpha = Alpha::Compute);

/// Raises each sample of `target` to that of `source`; otherwise as minEvery().
template <ImageSample T, Memory M>
void maxEvery(Context<M>& context, Input<T, M> source, View<T, M> target,
              Alpha alpha = Alpha::Compute);

/// quotient = dividend / divisor * 2^-scale. Integers are rounded exactly and saturated: x/0
/// saturates toward the sign of x, and 0/0 is 0. Floats follow IEEE 754, and are not rounded to
/// integers. `quotient` may be either input, but may not overlap one in any other way. Throws
/// ShapeError if the shapes differ, and std::invalid_argument for a scale out of range.
template <ImageSample T, Memory M>
void divRound(Context<M>& context, Input<T, M> dividend, Input<T, M> divisor, View<T, M> quotient,
              Scaling scaling = {}, Alpha alpha = Alpha::Compute);

} // namespace deltascope::kernels
