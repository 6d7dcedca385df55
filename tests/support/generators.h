#pragma once

#include "deltascope/kernels/samples.h"
#include "tests/support/surface.h"

#include <bit>
#include <cmath>
#include <limits>

namespace deltascope::testing {

enum class Content {
    Wide,    ///< Finite values from the whole range, so that an extreme has one place.
    Small,   ///< Few values, so that ties, zeros and exact halves are everywhere.
    Special, ///< Wide, with the type's limits, zeros, NaN and Inf among them.
    Close,   ///< Special in the reference, and mostly the same in the test.
};
inline constexpr std::array contents{Content::Wide, Content::Small, Content::Special,
                                     Content::Close};

template <kernels::RealSample T>
T randomSample(Content content, Random& random)
{
    using Limits = std::numeric_limits<T>;
    const std::uint64_t bits = random();
    if (content == Content::Small)
        return static_cast<T>(static_cast<int>(bits % 9) - (Limits::is_signed ? 4 : 0));
    if (content != Content::Wide && bits % 64 == 0) {
        const std::array<T, 8> special{Limits::lowest(),
                                       Limits::max(),
                                       T{0},
                                       static_cast<T>(-T{0}),
                                       Limits::denorm_min(),
                                       Limits::quiet_NaN(),
                                       Limits::infinity(),
                                       static_cast<T>(-Limits::infinity())};
        return special[bits / 64 % special.size()];
    }
    if constexpr (Limits::is_integer)
        return static_cast<T>(static_cast<T>(random()) >> (bits >> 8) % Limits::digits);
    else
        return static_cast<T>(static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-50 /
                              static_cast<double>(std::uint64_t{1} << random() % 40));
}

template <kernels::ComplexSample T>
T randomSample(Content content, Random& random)
{
    using Part = decltype(T::re);
    return {randomSample<Part>(content, random), randomSample<Part>(content, random)};
}

template <class T>
void fillPair(kernels::HostView<T> reference, kernels::HostView<T> test, Content content,
              Random& random)
{
    const std::uint64_t oneChangeIn = content == Content::Close ? 1 + reference.rowSamples() : 1;
    for (Index y = 0; y < reference.height; ++y) {
        for (Index i = 0; i < reference.rowSamples(); ++i) {
            reference.row(y)[i] = randomSample<T>(content, random);
            const bool changes = oneChangeIn == 1 || random() % oneChangeIn == 0;
            test.row(y)[i] = changes ? randomSample<T>(content, random) : reference.row(y)[i];
        }
    }
}

/// Runs of pixels that are left out and of any other byte, short in some masks and long in others.
inline void fillMask(kernels::HostView<std::uint8_t> mask, Random& random)
{
    const std::uint64_t meanRun = random() % 2 == 0 ? 2 : 500;
    bool open = random() % 2 == 0;
    for (Index y = 0; y < mask.height; ++y) {
        for (Index x = 0; x < mask.width; ++x) {
            const std::uint64_t bits = random();
            open = open != (bits % meanRun == 0);
            mask.row(y)[x] = open ? 1 + (bits >> 32) % 255 : 0;
        }
    }
}

} // namespace deltascope::testing
