#pragma once

#include "deltascope/kernels/context.h"
#include "deltascope/kernels/samples.h"

#include <limits>

namespace deltascope::kernels {

/// Both norms are kept so that a zero reference can be explained to the user.
struct RelativeError {
    double maxError = 0;     ///< Infinite where NaN or Inf meets anything but itself.
    double maxReference = 0; ///< Largest finite |reference|.

    /// The relative infinity norm: 0 with no error, infinite for an error over a zero reference.
    [[nodiscard]] constexpr double norm() const
    {
        if (maxError == 0)
            return 0;
        return maxReference == 0 ? std::numeric_limits<double>::infinity()
                                 : maxError / maxReference;
    }

    friend constexpr bool operator==(const RelativeError&, const RelativeError&) = default;
};

template <class T>
concept NormSample = ImageSample<T> || std::same_as<T, std::int8_t>;

/// The infinity norms of (test - reference) and of the reference, over the pixels that the mask
/// lets through. Every channel comes from the one read, so a channel of interest is an index into
/// the result. The same bits on every back end. Throws ShapeError if the views do not fit together.
template <NormSample T, Memory M>
[[nodiscard]] PerChannel<RelativeError> normRelInf(Context<M>& context, View<const T, M> reference,
                                                   Input<T, M> test,
                                                   Input<std::uint8_t, M> mask = {});

/// The largest |test - reference| over all channels, or the largest modulus for complex samples;
/// 0 for empty views. Integers are subtracted exactly, and NaN or Inf against anything but itself
/// gives infinity. The same bits on every back end. Throws ShapeError if the shapes differ.
template <SignalSample T, Memory M>
[[nodiscard]] double maximumError(Context<M>& context, View<const T, M> reference,
                                  Input<T, M> test);

} // namespace deltascope::kernels
