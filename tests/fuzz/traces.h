#pragma once

#include "core/model/result.h"
#include "core/trace/trace.h"

namespace deltascope::fuzz {

/// Takes a pair through aligning, explaining, plotting and reporting.
core::Verdict verdictOf(const core::Trace& reference, const core::Trace& test,
                        const core::Options& options);

/// Whether a library, and no parser of ours, would read a file with this content.
[[nodiscard]] bool isForALibrary(std::string_view content);

} // namespace deltascope::fuzz
