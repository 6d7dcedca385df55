#pragma once

#include "core/trace/compare/pairing.h"

namespace deltascope::core {

/// Makes axes ascend, and notes how. One that descends is reversed. One that starts again holds
/// runs, which become signals of their own. Stamps out of order are sorted if both traces have
/// some, and an axis that goes to and fro alike in both becomes a signal. Any other is left to be
/// refused. Returns the row in its file of each of the reference's, or nothing if none has moved.
/// Throws Error.
[[nodiscard]] std::vector<Index> orderRows(Trace& reference, Trace& test, const Options& options,
                                           Sentences& notes);

} // namespace deltascope::core
