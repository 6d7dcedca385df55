#pragma once

#include "core/image/compare/aligned_pair.h"

/// What a pass needs besides equal samples: that they mean the same, and that all were read.
namespace deltascope::core {

/// Adds to the pair what two of its pages state about their samples. `name` is the page's in
/// messages, and may be empty.
void addAttributes(const Page& reference, const Page& test, const std::string& name,
                   AlignedPair& pair);

/// Adds a fault if the two pictures are equal, yet were converted from different YCbCr samples.
void addClippedChroma(AlignedPair& pair);

/// Whether the files differ in content that no reader is proven to read whole.
[[nodiscard]] bool differsInUnprovenParts(const AlignedPair& pair);

/// Throws an Error that names such content, if there is any. Call it on a pair that would pass.
void requireProof(const AlignedPair& pair);

} // namespace deltascope::core
