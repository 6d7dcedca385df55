#pragma once

#include "core/model/result.h"

namespace deltascope::cli {

/// In capitals, and on a terminal in colour.
[[nodiscard]] std::string verdictLabel(core::Verdict verdict);

/// One pair's verdict, reasons, channels and worst regions, for a terminal.
[[nodiscard]] std::string describe(const core::PairResult& result);

} // namespace deltascope::cli
