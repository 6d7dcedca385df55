#pragma once

#include "core/trace/read/read_trace.h"
#include "tests/support/loaded.h"

#include <functional>

namespace deltascope::testing {

using Numbers = std::vector<double>;

/// From words such as "abs=2 span=0:1".
[[nodiscard]] core::Options traceOptions(std::string_view words);

[[nodiscard]] core::Trace traceFrom(std::string_view content, std::string_view options = {});

/// One signal y, over an axis t unless `times` is empty.
[[nodiscard]] core::Trace traceOf(const Numbers& times, const Numbers& values);

/// With every extra, on the back end of this run.
[[nodiscard]] core::ComparedTraces comparedTraces(const core::Trace& reference,
                                                  const core::Trace& test,
                                                  std::string_view options = {});

/// Of two files' contents: "fail 2/3 max 5", or the message of the error.
[[nodiscard]] std::string verdictOf(std::string_view reference, std::string_view test,
                                    const std::string& options = {});

/// "*t[s]=0,1 y=5,6", where the star marks the axis.
[[nodiscard]] std::string summaryOf(const core::Trace& trace);

/// What `work` returns, or the message of the core::Error that it throws.
[[nodiscard]] std::string outcomeOf(const std::function<std::string()>& work);

} // namespace deltascope::testing
