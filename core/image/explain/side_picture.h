#pragma once

#include "core/image/explain/framing.h"

namespace deltascope::core {

enum class Packing { Png, Jpeg };

/// A file that shows the layer's reference or test: `side` is one of the two. Blocks are averaged,
/// and floating-point samples are taken as linear light.
[[nodiscard]] std::string sidePicture(const Layer& layer, const Pixels& side,
                                      const Framing& framing, Packing packing);

} // namespace deltascope::core
