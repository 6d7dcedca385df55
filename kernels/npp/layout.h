#pragma once

#include "deltascope/kernels/arithmetic.h"

namespace deltascope::npp {

/// The last column of the table of variants.
struct Layout {
    int channels = 1;
    kernels::Alpha alpha = kernels::Alpha::Compute;

    /// How many channels a call works on.
    [[nodiscard]] constexpr int computed() const
    {
        return alpha == kernels::Alpha::Keep ? channels - 1 : channels;
    }
};

inline constexpr Layout layoutC1{1};
inline constexpr Layout layoutC3{3};
inline constexpr Layout layoutC4{4};
inline constexpr Layout layoutAC4{4, kernels::Alpha::Keep};

} // namespace deltascope::npp
