#pragma once

#include "core/trace/compare/grid.h"

namespace deltascope::core {

/// One signal in both traces, each on its own grid.
struct BothSamples {
    Samples reference;
    Samples test;
};

/// How much later than the reference the test is, by least squares over all signals; negative if it
/// is early. It is at most `most`, and at most half the reference's span. It is a whole number of
/// rows unless `between` allows others and they fit far better. Of long signals, only the liveliest
/// parts are compared.
[[nodiscard]] double sharedDelay(const Grid& reference, const Grid& test,
                                 std::span<const BothSamples> signals, double most, bool between);

} // namespace deltascope::core
