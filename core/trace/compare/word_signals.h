#pragma once

#include "core/trace/compare/resample.h"
#include "core/trace/words.h"

/// Comparing signals of words, whose samples are indices into a list that all sides share.
namespace deltascope::core {

/// One file's signal, which may hold numbers where another's holds words.
struct WordSide {
    Signal* signal = nullptr;
    std::string missingWord; ///< See Trace::missingWord.
};

/// Makes words of all sides, with one list.
void shareWords(std::span<const WordSide> sides);

/// Limits that are `wanted` in the rows where one of the curves has that word within `width` of the
/// row's position, and `otherwise` in the rest.
[[nodiscard]] ValueLimits wordsWithin(std::span<const Curve> curves, const Grid& grid, double width,
                                      const Values& wanted, const Values& otherwise);

} // namespace deltascope::core
