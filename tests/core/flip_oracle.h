#pragma once

#include "tests/core/images.h"

namespace deltascope::testing {

/// LDR-FLIP by plain loops in doubles, in row order. The painters give linear light.
[[nodiscard]] std::vector<double> plainFlip(Size size, const Painter& reference,
                                            const Painter& test, double pixelsPerDegree);

} // namespace deltascope::testing
