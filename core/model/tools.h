#pragma once

#include "core/base/exact.h"
#include "core/base/geometry.h"
#include "core/model/backend.h"
#include "deltascope/kernels/arithmetic.h"

/// What `stats` and `composite` share between images and traces.
namespace deltascope::core {

/// In the file's own units. NaN is skipped, and positions are the first in row order.
struct ChannelStatistics {
    std::string name;
    std::optional<std::size_t> page; ///< Only if the file has several.
    Index count = 0;
    Exact min = 0;
    Point minAt;
    Exact max = 0;
    Point maxAt;
    bool isSignal = false; ///< Of a trace: x is a row, and complex samples count by magnitude.
    /// The extremes as people write them, if the samples are dates or words. Words count by their
    /// place in the alphabetical list of them, from 0.
    std::string minText{};
    std::string maxText{};
};

struct Compositing {
    enum class Operation { Min, Max, Ratio };

    Operation operation = Operation::Min;
    kernels::Scaling scaling;        ///< For Ratio.
    Backend backend = Backend::Auto; ///< Auto means the CPU.

    /// Combines `next` into `total`.
    template <class T, Memory M>
    void apply(kernels::Context<M>& context, kernels::Input<T, M> next,
               kernels::View<T, M> total) const
    {
        if (operation == Operation::Min)
            kernels::minEvery(context, next, total);
        else if (operation == Operation::Max)
            kernels::maxEvery(context, next, total);
        else
            kernels::divRound(context, total, next, total, scaling);
    }
};

} // namespace deltascope::core
