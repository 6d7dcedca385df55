#pragma once

#include "deltascope/kernels/context.h"

// The limits that the memory bus sets: loops that move the same bytes as a kernel and do no more.

namespace deltascope::bench {

/// Reads both arrays on all threads. `bytes` is rounded down to whole vectors.
void readOnCpu(const std::byte* first, const std::byte* second, kernels::Index bytes);

/// Aligned device arrays; those that are null are left out.
struct Streams {
    const std::byte* first = nullptr;
    const std::byte* second = nullptr;
    std::byte* target = nullptr;
    kernels::Index bytes = 0; ///< Of each of the three.
    const std::byte* mask = nullptr;
    kernels::Index maskBytes = 0;
};

void streamOnDevice(kernels::Stream stream, const Streams& streams);

} // namespace deltascope::bench
