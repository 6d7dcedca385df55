#pragma once

#include "core/image/explain/evidence.h"
#include "core/image/explain/framing.h"

namespace deltascope::core {

/// A PNG file: differing pixels by their error and excused ones in blue, over the faded reference.
/// A block shows its worst pixel. `maxError` is the reported error at the top of the colour scale.
[[nodiscard]] std::string differencePicture(const Evidence& evidence, const Framing& framing,
                                            double maxError);

} // namespace deltascope::core
