#pragma once

#include "core/compare/result.h"

namespace deltascope::cli {

/// In capitals, and on a terminal in colour.
[[nodiscard]] std::string verdictLabel(core::Verdict verdict);

/// The extras that describe() shows.
[[nodiscard]] std::vector<core::Extra> describedExtras();

/// One pair's verdict, reasons, channels and worst regions, for a terminal.
[[nodiscard]] std::string describe(const core::PairResult& result);

} // namespace deltascope::cli
