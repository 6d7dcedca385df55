#pragma once

#include "core/compare/result.h"
#include "core/explain/evidence.h"

/// PNG pictures of a comparison. `maxError` is the reported error at the top of the colour scale.
namespace deltascope::core {

/// The whole page, scaled down if it is large. One wrong pixel still shows.
[[nodiscard]] Pictures overviewOf(const Evidence& evidence, std::size_t page, double maxError);

/// The surroundings of a region, or of its worst pixel if it is large, at full resolution.
[[nodiscard]] Pictures cropOf(const Evidence& evidence, const Region& region, double maxError);

/// Only the difference picture, at full size.
[[nodiscard]] std::string differenceOf(const Evidence& evidence, double maxError);

} // namespace deltascope::core
