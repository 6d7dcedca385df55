#pragma once

#include "core/trace/read/modules.h"
#include "core/trace/trace.h"

namespace deltascope::core {

/// The variables of a simulation by Dymola or OpenModelica, from the matrices of its MAT file.
/// Nothing for any other MAT file. Throws DecodeError.
[[nodiscard]] std::optional<Trace> modelicaResult(std::span<const StoredArray> arrays);

} // namespace deltascope::core
