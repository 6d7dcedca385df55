#pragma once

#include "core/trace/read/modules.h"

/// The parts of the audio module. Each throws DecodeError.
namespace deltascope::core {

[[nodiscard]] Audio decodeWav(Bytes bytes);
[[nodiscard]] Audio decodeFlac(Bytes bytes);

/// The speakers that the bits of a WAV channel mask stand for, such as "FL FR LFE".
[[nodiscard]] Attribute channelLayout(std::uint64_t mask);

[[noreturn]] void throwTooMuchAudio();

} // namespace deltascope::core
