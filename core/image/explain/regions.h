#pragma once

#include "core/image/explain/evidence.h"
#include "core/model/result.h"

namespace deltascope::core {

inline constexpr std::size_t maxRegionsPerPage = 50;

/// Adds disjoint boxes that hold every differing pixel of a page, and sorts all worst first. The
/// more scattered the pixels are, the wider the gaps that a box bridges.
void addRegions(const Evidence& evidence, std::size_t page, std::vector<Region>& regions);

} // namespace deltascope::core
