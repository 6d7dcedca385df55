#pragma once

#include "deltascope/kernels/classify.h"

#include <functional>

namespace deltascope::kernels::cpu {

/// Gives single pixels of a layer the state that classify() would, before any shift. It remembers
/// its last answer, so each thread needs its own.
using PixelJudge = std::function<PixelState(Point)>;

/// The layer's images must have one size.
[[nodiscard]] PixelJudge judgeOf(const AnyComparedLayer<Memory::Host>& layer);

} // namespace deltascope::kernels::cpu
