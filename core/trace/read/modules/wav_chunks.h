#pragma once

#include "core/base/bytes.h"
#include "core/model/attributes.h"

namespace deltascope::core {

/// What the chunks of a WAV file hold. libsndfile trusts the stated length of the samples, and
/// takes a cut file for a shorter one, so every byte is accounted for here first.
struct WavChunks {
    Index frameBytes = 0; ///< Of one sample of each channel, or of a compressed block.
    Index dataBytes = 0;
    /// Empty, or a copy of the file whose header states the true length of its samples.
    std::vector<std::uint8_t> corrected;
    std::vector<Attribute> attributes;
    std::vector<std::string> notes;
};

/// Throws DecodeError for a file that was cut short, or that holds more than can be read.
[[nodiscard]] WavChunks readWavChunks(Bytes bytes);

} // namespace deltascope::core
